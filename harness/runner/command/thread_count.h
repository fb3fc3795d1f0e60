/* Refuses a program whose own OpenMP variables would give it another thread count than the
 * `threads` that its samples are recorded with. */
#ifndef RUNNER_COMMAND_THREAD_COUNT_H
#define RUNNER_COMMAND_THREAD_COUNT_H

#include "runner/command/program.h"
#include "runner/operations.h"

bool thread_count_check(const struct runner *runner, const struct command *command, size_t index,
                        struct speedup_error *error);

#endif
