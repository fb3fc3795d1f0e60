/* One point of the sweep, with its cases and whether this machine can run each. */
#ifndef PLAN_PROBLEM_H
#define PLAN_PROBLEM_H

#include "machine/machine.h"
#include "plan/source.h"

/* What the cases that must give one answer share. A problem has one, or in weak scaling one for
 * each size. */
struct problem_input {
    size_t number;
    int64_t steps;
    double work_per_step;
};

struct planned_case {
    const struct problem_input *input;
    const struct planned_implementation *implementation;
    struct speedup_value *asked;    /* as the config gave them: what a worker is sent */
    struct speedup_value *recorded; /* as the workload completed them: what results hold */
    int threads;
    struct placement placement;
    int processors; /* what efficiency divides by; 0 if unknown */
    int nodes;
    bool is_baseline, is_oversubscribed;
    double host_bytes;

    const char *skip_reason; /* NULL if it can run */
    bool lacks_memory;
};

static inline bool planned_case_is_empty(const struct planned_case *planned)
{
    return !planned->implementation;
}

struct planned_problem {
    struct arena arena;
    size_t index;
    struct problem_input *inputs;
    size_t input_count;
    const char *note, *warning; /* from the workload; "" if none */

    /* First the cases to measure, by input and implementation; `where` may have left none. Then,
     * for each input, one for each implementation that the config leaves out but that may check
     * answers. */
    struct planned_case *cases;
    size_t measured_count, count;
    size_t *left_out; /* by each condition; NULL if there are none */
};

static inline void problem_free(struct planned_problem *problem)
{
    arena_free(&problem->arena);
    *problem = (struct planned_problem){0};
}

#endif
