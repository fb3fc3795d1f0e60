/* A small process that terminates the running program's process group if the driver is killed
 * outright. The system could signal only the program itself, and whatever a wrapper script had
 * started would keep the CPU that a resumed run is about to measure on. */
#ifndef RUNNER_COMMAND_GUARDIAN_H
#define RUNNER_COMMAND_GUARDIAN_H

#include "base/process.h"

/* The hidden subcommand that calls guardian_serve. */
#define GUARDIAN_COMMAND "internal-guardian"

/* A zeroed one is not running. */
struct guardian {
    struct process process;
    int pipe[2]; /* holds the latest group, unread, so the guardian sleeps while a program is timed
                  */
};

/* Names the group to end, or 0 for none. The first call starts the guardian. */
bool guardian_assign(struct guardian *guardian, pid_t group, struct speedup_error *error);

void guardian_dismiss(struct guardian *guardian);

/* The guardian's side: returns when the driver's end of the channel has closed. */
bool guardian_serve(struct speedup_error *error);

#endif
