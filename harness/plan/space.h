/* The cases of one problem: each combination of an implementation's tuning values that `where`
 * allows. */
#ifndef PLAN_SPACE_H
#define PLAN_SPACE_H

#include "plan/design.h"

/* One combination, as the config gives its values and as expressions see them. */
struct candidate {
    const struct speedup_value
        *values[SPEEDUP_MAX_PARAMETERS]; /* in the design's lists; NULL if unused */
    struct combination combination;
    int threads;
};

/* Sets the chosen parameters to their `index`th combination; the last varies fastest. */
void space_select(const struct design *design, parameter_set chosen, size_t index,
                  struct candidate *candidate);

/* Computes the rest from `values`. *rejection is the condition that rules it out, or NULL. */
bool space_try(const struct design *design, const struct machine *machine,
               const struct planned_implementation *implementation, struct candidate *candidate,
               const struct formula **rejection, struct speedup_error *error);

/* The values of a candidate that was not ruled out, one for each parameter, derived ones included.
 */
bool space_values(const struct design *design, const struct planned_implementation *implementation,
                  const struct candidate *candidate, struct arena *arena,
                  struct speedup_value *values, struct speedup_error *error);

#endif
