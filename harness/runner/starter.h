/* Starts a program so that its peak memory is its own. The system counts a process's peak from
 * before exec, so a child of the driver would never seem smaller than the driver. This program is
 * therefore executed anew, and clones itself, still small, into another child of the driver. */
#ifndef RUNNER_STARTER_H
#define RUNNER_STARTER_H

#include "base/process.h"

/* The hidden subcommand that calls starter_serve. */
#define STARTER_COMMAND "internal-starter"

/* As process_start, for a program without a channel, which may outlive us. */
bool starter_start(const struct process_options *options, struct process *process,
                   struct speedup_error *error);

/* The starter's side. `words` are changes to the environment, "", and the program's arguments. */
bool starter_serve(const char *const *words, struct speedup_error *error);

#endif
