/* A workload's tables, built from a config: all of a command's, and what a build adds to a
 * plug-in's. */
#ifndef RUNNER_WORKLOAD_TABLE_H
#define RUNNER_WORKLOAD_TABLE_H

#include "config/config.h"
#include "model/schema.h"

struct workload_table {
    struct speedup_workload workload; /* points to the arrays below */
    struct speedup_parameter parameters[SPEEDUP_MAX_PARAMETERS];
    struct speedup_implementation entries[SPEEDUP_MAX_IMPLEMENTATIONS];
    const struct speedup_implementation *implementations[SPEEDUP_MAX_IMPLEMENTATIONS];
};

/* Starts a copy of a workload, with its parameters but no implementations. */
void workload_table_copy(struct workload_table *table, const struct speedup_workload *workload);

/* Starts one with the parameters in `params` and `derived`, and the roles that `tuning` gives. */
bool workload_table_infer(struct workload_table *table, const struct config *config,
                          struct speedup_error *error);

/* Adds an entry of `params` or `derived` as a parameter, of the type that its values have, unless
 * there is one of that name. */
bool workload_table_add_parameter(struct workload_table *table, const struct node *entry,
                                  bool is_tuning, struct speedup_error *error);

/* The tuning parameters, `threads` included. */
parameter_set workload_table_tuning(const struct workload_table *table);

/* Adds an implementation, and adds the parameters that it `uses` to its `tuning`. */
bool workload_table_add_implementation(struct workload_table *table,
                                       struct speedup_implementation implementation,
                                       parameter_set uses, struct arena *arena,
                                       struct speedup_error *error);

#endif
