/* An experiment's design: its config joined to its workload, which gives the values to sweep and
 * the implementations that take part. */
#ifndef PLAN_DESIGN_H
#define PLAN_DESIGN_H

#include "model/backend.h"
#include "runner/runner.h"

struct planned_implementation {
    const struct speedup_implementation *entry; /* in the workload's table */
    size_t index;                               /* of that entry */
    const struct backend *backend;
    bool uses[SPEEDUP_MAX_PARAMETERS]; /* the tuning parameters it is swept over */
    size_t case_count;                 /* on each problem; 0 if the config does not list it */
};

/* Holds pointers into itself, so it must not be moved. */
struct design {
    struct config config;
    struct runner *runner;
    const struct speedup_workload *workload; /* the runner's */

    /* The workload's parameters, then `threads`. */
    struct speedup_parameter parameters[SPEEDUP_MAX_PARAMETERS];
    struct value_list lists[SPEEDUP_MAX_PARAMETERS];
    size_t parameter_count;
    struct columns columns;

    struct planned_implementation
        implementations[SPEEDUP_MAX_IMPLEMENTATIONS]; /* follows the workload's table */
    const struct planned_implementation *listed[SPEEDUP_MAX_IMPLEMENTATIONS];
    size_t listed_count;
    const struct planned_implementation *baseline;
    const struct planned_implementation
        *reference; /* the first choice; a later one stands in if need be */

    size_t problem_count, cases_per_problem;
};

/* Builds the rest from `design->config`. Call design_free whatever the result. */
bool design_build(struct design *design, const struct speedup_workload *const *builtins,
                  struct speedup_error *error);

/* Adds a line, "warning: ...", for each likely mistake. */
void design_add_warnings(const struct design *design, struct buffer *lines);

void design_free(struct design *design);

static inline size_t design_threads_index(const struct design *design)
{
    return design->parameter_count - 1;
}

#endif
