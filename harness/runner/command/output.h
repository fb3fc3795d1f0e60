/* Reads a repetition's time, answer and metrics from what the program wrote. */
#ifndef RUNNER_COMMAND_OUTPUT_H
#define RUNNER_COMMAND_OUTPUT_H

#include "runner/command/workspace.h"

/* Sets the status, and unless that is ok the cause. Texts go into the runner's scratch, and the
 * numbers of a whole file into `spool`, a descriptor that is opened here if it is 0. */
void output_read(struct workspace *workspace, int *spool, struct measurement *measurement);

#endif
