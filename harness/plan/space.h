/* The cases of one problem: each combination of an implementation's tuning values that `where`
 * allows. */
#ifndef PLAN_SPACE_H
#define PLAN_SPACE_H

#include "plan/design.h"

/* One combination, as the config gives its values and as expressions see them. */
struct candidate {
    const struct speedup_value *values[SPEEDUP_MAX_PARAMETERS]; /* NULL if unused */
    struct combination combination;
    int threads;
};

/* One combination, by the index of each tuning value in its list. */
struct pick {
    const struct planned_implementation *implementation;
    uint32_t levels[SPEEDUP_MAX_PARAMETERS];
};

/* One implementation on one problem. */
struct space {
    const struct design *design;
    const struct machine *machine;
    const struct planned_implementation *implementation;
    size_t problem_combination;
    parameter_set axes;         /* the tuning parameters that have several values for it */
    struct candidate candidate; /* the latest that was tried; at first, the first of each value */
    size_t *left_out;           /* optional: counts what each condition rules out */
};

void space_open(struct space *space, const struct design *design, const struct machine *machine,
                size_t problem, const struct planned_implementation *implementation);

/* Moves to the next combination of `axes`; the last varies fastest. False after the last one. */
bool space_advance(const struct space *space, parameter_set axes, struct pick *pick);

/* Makes the pick the candidate. *rejection is the condition that rules it out, or NULL. */
bool space_try(struct space *space, const struct pick *pick, const struct formula **rejection,
               struct speedup_error *error);

#endif
