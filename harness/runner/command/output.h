/* Reads a repetition's time and answer from what the program printed. */
#ifndef RUNNER_COMMAND_OUTPUT_H
#define RUNNER_COMMAND_OUTPUT_H

#include "runner/command/programs.h"
#include "runner/operations.h"

/* Sets the status, and unless that is ok the cause. Texts and numbers go into the runner's scratch.
 */
void output_read(struct runner *runner, const struct command *command,
                 const struct repetition *repetition, struct measurement *measurement);

#endif
