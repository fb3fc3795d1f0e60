/* An experiment's design: its config joined to its workload, which gives the axes of the sweep and
 * the implementations that take part. */
#ifndef PLAN_DESIGN_H
#define PLAN_DESIGN_H

#include "config/config.h"
#include "plan/axis.h"
#include "plan/command.h"
#include "results/columns.h"
#include "results/format.h"

struct contender {
    const struct speedup_implementation *implementation;
    size_t index; /* in the workload's table */
    enum backend backend;
    bool uses[SPEEDUP_MAX_PARAMETERS]; /* the tuning parameters it is swept over */
    size_t case_count;                 /* on each problem; 0 if the config does not list it */
};

/* Holds pointers into itself, so it must not be moved. */
struct design {
    struct config config;
    const struct speedup_workload *workload;
    const char *workload_source; /* what a worker loads: a name, or a plug-in's path */
    bool is_command;
    struct command command;

    /* The workload's parameters, then `threads`. */
    struct speedup_parameter parameters[SPEEDUP_MAX_PARAMETERS];
    struct axis axes[SPEEDUP_MAX_PARAMETERS];
    size_t parameter_count;
    struct columns columns;

    struct contender contenders[SPEEDUP_MAX_IMPLEMENTATIONS]; /* follows the workload's table */
    const struct contender *listed[SPEEDUP_MAX_IMPLEMENTATIONS];
    size_t listed_count;
    const struct contender *baseline;
    const struct contender *reference; /* the first choice; a later one stands in if need be */

    size_t problem_count, cases_per_problem;
};

/* Builds the rest from `design->config`. Call design_free whatever the result. */
bool design_build(struct design *design, const struct speedup_workload *const *builtins,
                  struct speedup_error *error);

void design_free(struct design *design);

static inline size_t design_threads_index(const struct design *design)
{
    return design->parameter_count - 1;
}

#endif
