/* A small process that terminates the running program's process group if the driver is killed
 * outright. The system could signal only the program itself, and whatever a wrapper script had
 * started would keep the CPU that a resumed run is about to measure on. */
#ifndef RUNNER_PROCESS_WATCHDOG_H
#define RUNNER_PROCESS_WATCHDOG_H

#include "base/process.h"

/* The hidden subcommand that calls watchdog_serve. */
#define WATCHDOG_COMMAND "internal-watchdog"

/* Between SIGTERM and SIGKILL. In that time a launcher ends its ranks on other nodes, and make
 * removes a half-written target. */
#define GRACE_SECONDS 5.0
#define GRACE_POLL_SECONDS 0.005

/* A zeroed one is not running. */
struct watchdog {
    struct process process;
    int pipe[2]; /* holds the group unread, so that the watchdog sleeps while a program is timed */
};

/* Names the group to end, or 0 for none. The first call starts the watchdog. */
bool watchdog_assign(struct watchdog *watchdog, pid_t group, struct speedup_error *error);

void watchdog_stop(struct watchdog *watchdog);

/* The watchdog's side: returns when the driver's end of the channel has closed. */
bool watchdog_serve(struct speedup_error *error);

#endif
