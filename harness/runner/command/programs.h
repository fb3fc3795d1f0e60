/* Reads the programs of `workload: command` from the config. */
#ifndef RUNNER_COMMAND_PROGRAMS_H
#define RUNNER_COMMAND_PROGRAMS_H

#include "runner/command/program.h"

/* Everything lives in the config's arena. */
bool command_read(struct config *config, struct command *command, struct speedup_error *error);

/* Fails if no implementation's program is there. command_read checks only those given by a path,
 * since the PATH may be another where the cases are run. */
bool command_require_program(const struct config *config, const struct command *command,
                             struct speedup_error *error);

#endif
