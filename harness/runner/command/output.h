/* Reads a repetition's time and answer from what the program printed. */
#ifndef RUNNER_COMMAND_OUTPUT_H
#define RUNNER_COMMAND_OUTPUT_H

#include "runner/command/programs.h"
#include "runner/operations.h"

/* On failure the measurement's `cause` is set. Texts and numbers go into the runner's scratch. */
bool output_read(struct runner *runner, const struct command *command,
                 struct measurement *measurement);

#endif
