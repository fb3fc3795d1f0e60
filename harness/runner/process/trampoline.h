/* Starts a program so that its peak memory is its own. The system counts a process's peak from
 * before exec, so a child of the driver would never seem smaller than the driver. The trampoline is
 * a fresh, small copy of this program. It clones itself into a child of the driver, which execs. */
#ifndef RUNNER_PROCESS_TRAMPOLINE_H
#define RUNNER_PROCESS_TRAMPOLINE_H

#include "runner/process/watchdog.h"

/* The hidden subcommand that calls trampoline_serve. */
#define TRAMPOLINE_COMMAND "internal-trampoline"

/* As process_start, for a program without a channel. If we die, the watchdog ends it. */
bool trampoline_start(const struct process_options *options, struct watchdog *watchdog,
                      struct process *process, struct speedup_error *error);

/* The trampoline's side. `words` are changes to the environment, "", and then the arguments. */
bool trampoline_serve(const char *const *words, struct speedup_error *error);

#endif
