/* The runner of `workload: command`, which starts the user's program for each repetition. */
#ifndef RUNNER_COMMAND_COMMAND_H
#define RUNNER_COMMAND_COMMAND_H

#include "runner/operations.h"

extern const struct runner_operations command_operations;

#endif
