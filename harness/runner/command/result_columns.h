/* The columns that a command's checks and metrics fill. */
#ifndef RUNNER_COMMAND_RESULT_COLUMNS_H
#define RUNNER_COMMAND_RESULT_COLUMNS_H

#include "runner/command/program.h"

/* Fills in the command's `outputs`, and gives each reading its column. Checks
 * that are compared between programs pair off in order. */
bool result_columns_assign(struct config *config, struct command *command,
                           struct speedup_error *error);

#endif
