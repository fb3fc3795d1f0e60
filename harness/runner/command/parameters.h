/* The parameter table of `workload: command`, inferred from the config's `params` and `tuning`. */
#ifndef RUNNER_COMMAND_PARAMETERS_H
#define RUNNER_COMMAND_PARAMETERS_H

#include "config/config.h"
#include "runner/command/placeholder.h"

#define COMMAND_CHECK_COLUMN "check"

bool command_read_parameters(struct config *config, struct speedup_workload *workload,
                             struct speedup_error *error);

/* Appends one, of the type that its values have. `parameters` is the workload's table. */
bool command_add_parameter(const struct node *entry, struct speedup_workload *workload,
                           struct speedup_parameter *parameters, struct speedup_error *error);

/* Names the workload's parameters, then `threads`, `seed` and `scratch`, with no values yet. */
void command_placeholders(const struct speedup_workload *workload,
                          struct placeholders *placeholders);

static inline size_t command_scratch_index(const struct speedup_workload *workload)
{
    return workload->parameter_count + 2;
}

#endif
