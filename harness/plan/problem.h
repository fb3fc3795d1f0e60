/* One point of the sweep, with its cases and whether this machine can run each. */
#ifndef PLAN_PROBLEM_H
#define PLAN_PROBLEM_H

#include "machine/machine.h"
#include "plan/design.h"

struct planned_case {
    const struct planned_implementation *implementation;
    struct speedup_value *asked;    /* as the config gave them: what a worker is sent */
    struct speedup_value *recorded; /* as the workload completed them: what results hold */
    int threads;
    struct placement placement;
    int processors; /* what efficiency divides by; 0 if unknown */
    bool is_oversubscribed;
    double host_bytes;

    const char *skip_reason; /* NULL if it can run */
    bool lacks_memory;
};

struct planned_problem {
    struct arena arena;
    size_t index;
    int64_t steps;
    double work_per_step;
    const char *note, *warning; /* from the workload; "" if none */

    /* First the cases to measure. Then one for each implementation that the config leaves out but
     * that may serve to check answers. */
    struct planned_case *cases;
    size_t measured_count, count;
};

/* Errors name the config's line. Call problem_free whatever the result. */
bool problem_plan(const struct design *design, const struct machine *machine, size_t index,
                  struct planned_problem *problem, struct speedup_error *error);

void problem_free(struct planned_problem *problem);

/* Add a name for people: "size=64 radius=2", and "openmp/tuned threads=4". */
void problem_name(const struct design *design, const struct planned_problem *problem,
                  struct buffer *name);
void case_name(const struct design *design, const struct planned_case *planned,
               struct buffer *name);

#endif
