/* An experiment's design: its config joined to its workload, which gives the values to sweep and
 * the implementations that take part. */
#ifndef PLAN_DESIGN_H
#define PLAN_DESIGN_H

#include "model/backend.h"
#include "plan/formulas.h"
#include "runner/runner.h"

struct planned_implementation {
    const struct speedup_implementation *entry; /* in the workload's table */
    size_t index;                               /* of that entry */
    const struct backend *backend;
    parameter_set uses; /* the tuning parameters that it is swept over or given */
    struct formula processors,
        nodes; /* their expression's node is NULL unless the config has them */
    bool is_listed;
    double combinations; /* of its tuning values, before `where` */
};

/* Holds pointers into itself, so it must not be moved. */
struct design {
    struct config config;
    struct runner *runner;
    const struct speedup_workload *workload; /* the runner's, as is the next */
    bool runs_programs;

    /* The workload's parameters, then `threads`, then other names that are derived. */
    struct speedup_parameter parameters[SPEEDUP_MAX_PARAMETERS];
    struct value_list lists[SPEEDUP_MAX_PARAMETERS];
    size_t parameter_count;
    struct schema schema;
    struct objective objective; /* of a search */
    struct formulas formulas;
    parameter_set problem_set;   /* those that are swept and change the answer */
    parameter_set size_set;      /* those that change it and are derived from tuning ones */
    parameter_set expressed_set; /* those that some expression needs */
    parameter_set untyped_set;   /* derived ones, whose type follows from their values */

    struct planned_implementation
        implementations[SPEEDUP_MAX_IMPLEMENTATIONS]; /* follows the workload's table */
    const struct planned_implementation *listed[SPEEDUP_MAX_IMPLEMENTATIONS];
    size_t listed_count;
    const struct planned_implementation *baseline;
    const struct speedup_value
        *baseline_values[SPEEDUP_MAX_PARAMETERS]; /* in `lists`; NULL for any */
    const struct planned_implementation
        *reference; /* the first choice; a later one stands in if need be */

    /* Before the survey, every combination of the problem parameters is a problem. */
    size_t problem_count;
    size_t *problem_combinations; /* after it, those that have cases; NULL if all do */
    size_t cases_per_problem;     /* the most */
};

/* Points at the parameter that the workload named, else at the first that the config sets. False.
 */
bool design_blame(const struct design *design, struct speedup_error *error);

/* Adds a line, "warning: ...", for each likely mistake. */
void design_add_warnings(const struct design *design, struct buffer *lines);

/* Widens the type of a derived parameter to hold one of its values. */
void design_admit_value(struct design *design, size_t parameter, const struct speedup_value *value);

/* NULL if the machine has what the implementation computes on. */
const char *design_why_no_device(const struct design *design,
                                 const struct planned_implementation *implementation,
                                 const struct machine *machine);

void design_free(struct design *design);

/* Of the implementations; those after them run only where the config names them. */
static inline size_t design_default_count(const struct design *design)
{
    return design->workload->implementation_count - design->workload->optional_implementations;
}

static inline size_t design_threads_index(const struct design *design)
{
    return design->workload->parameter_count;
}

#endif
