/* An experiment's design: its config joined to its workload, which gives the values to sweep and
 * the implementations that take part. */
#ifndef PLAN_DESIGN_H
#define PLAN_DESIGN_H

#include "model/backend.h"
#include "plan/formulas.h"
#include "results/snapshot.h"
#include "runner/runner.h"

struct planned_implementation {
    const struct speedup_implementation *entry; /* in the workload's table */
    size_t index;                               /* of that entry */
    const struct backend *backend;
    parameter_set uses;               /* the tuning parameters that it is swept over or given */
    struct formula processors, nodes; /* expression.node is NULL if the config has none */
    bool is_listed;
    double combinations; /* of its tuning values, before `where` */
};

struct problem_size {
    int64_t steps;
    double work_per_step;
    size_t runnable_cases;
    size_t combination; /* of the problem parameters */
    uint64_t digest;    /* of their values */
};

/* Holds pointers into itself, so it must not be moved. */
struct design {
    struct config config;
    struct runner *runner;
    const struct speedup_workload *workload; /* the runner's */

    /* The workload's parameters, then `threads`, then other names that are derived. */
    struct speedup_parameter parameters[SPEEDUP_MAX_PARAMETERS];
    const char *names[SPEEDUP_MAX_PARAMETERS];
    struct value_list lists[SPEEDUP_MAX_PARAMETERS];
    size_t parameter_count;
    struct schema schema;
    struct objective objective; /* of a search */
    struct formulas formulas;
    parameter_set problem_set; /* those that are swept and change the answer */
    parameter_set size_set;    /* those that change it and are derived from tuning ones */
    parameter_set untyped_set; /* derived ones, whose type follows from their values */

    /* All of the workload's, in its order; then those to measure, in the config's. */
    struct planned_implementation implementations[SPEEDUP_MAX_IMPLEMENTATIONS];
    const struct planned_implementation *listed[SPEEDUP_MAX_IMPLEMENTATIONS];
    size_t listed_count;
    const struct planned_implementation *baseline;
    const struct speedup_value *baseline_values[SPEEDUP_MAX_PARAMETERS]; /* in `lists`, or NULL */
    const struct planned_implementation *reference; /* if it cannot run, a later one stands in */

    /* plan_survey fills in these, and drops the problems that `where` leaves without a case. */
    size_t problem_count;
    struct problem_size *sizes; /* one for each problem, of every shard */
    size_t *left_out;           /* how many combinations each condition rules out */
    size_t cases_per_problem;   /* the most */
    int most_nodes;
};

/* Reads a config as config_parse does, and joins it to its workload. It carries over what the
 * result folder `extended` has of the experiment, unless that is NULL. Call design_free whatever
 * the result. */
bool design_open(struct design *design, const char *text, const char *path, size_t document,
                 const struct words *overrides, const char *extended,
                 const struct speedup_workload *const *builtins, struct speedup_error *error);

/* Adds the files that describe the design in its result folder. */
bool design_record(const struct design *design, struct snapshot *snapshot,
                   struct speedup_error *error);

/* Adds a line, "warning: ...", for each likely mistake. */
void design_add_warnings(const struct design *design, struct buffer *lines);

/* How many combinations the values of some parameters have, before `where`. */
double design_combinations(const struct design *design, parameter_set set);

/* NULL if the machine has what the implementation computes on. */
const char *design_why_no_device(const struct design *design,
                                 const struct planned_implementation *implementation,
                                 const struct machine *machine);

void design_free(struct design *design);

/* How many implementations run by default. The others run only where the config names them. */
static inline size_t design_default_count(const struct design *design)
{
    return design->workload->implementation_count - design->workload->optional_implementations;
}

static inline size_t design_threads_index(const struct design *design)
{
    return design->workload->parameter_count;
}

#endif
