/* Finds a case to check another against. Cases are kept by implementation and their answers by step
 * count, so a search takes the same time however many cases the problem has. */
#ifndef SCHEDULE_WITNESSES_H
#define SCHEDULE_WITNESSES_H

#include "schedule/measured_case.h"

struct witnesses {
    struct roster *rosters; /* by the implementation's place in the workload's table */

    struct arena *arena;
};

bool witnesses_open(struct witnesses *witnesses, const struct design *design, struct arena *arena,
                    struct speedup_error *error);

/* An implementation's cases must be neighbours in memory, and be added in that order. */
void witnesses_add_case(struct witnesses *witnesses, struct measured_case *measured);

/* Call these when a case has given a new answer, and when it has a new time per step. */
bool witnesses_add_answer(struct witnesses *witnesses, struct known_answer *answer,
                          struct speedup_error *error);
void witnesses_note_speed(struct witnesses *witnesses, struct measured_case *measured);

/* Each gives one of an implementation's cases that can still witness, or NULL: the first; the next
 * that has never run; the quickest; and one whose answer is known. */
struct measured_case *witnesses_first(struct witnesses *witnesses, size_t implementation);
struct measured_case *witnesses_next_untried(struct witnesses *witnesses, size_t implementation);
struct measured_case *witnesses_quickest(struct witnesses *witnesses, size_t implementation);
struct measured_case *witnesses_with_answer(struct witnesses *witnesses, size_t implementation,
                                            int64_t steps, bool is_reduced);

#endif
