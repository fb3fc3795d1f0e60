/* Calls a function in forked copies of this process, which end with it. */
#ifndef RUNNER_PROCESS_FORKS_H
#define RUNNER_PROCESS_FORKS_H

#include "runner/process/child.h"

/* Zeroed memory that later forks share with us; NULL if there is none. */
void *forks_share(size_t size, struct speedup_error *error);
void forks_unshare(void *shared, size_t size);

typedef void fork_function(void *context, size_t index);

/* What becomes of the others if one crashes. */
enum fork_bond { FORKS_STOP_TOGETHER, FORKS_INDEPENDENT };

/* Runs `count` at once, and waits for all. What they print is dropped. They are asked to stop as by
 * signals.h. That is a failure after Ctrl-C, but not after a crash. */
bool forks_run(fork_function *function, void *context, size_t count, enum fork_bond bond,
               struct speedup_error *error);

/* For a function that cannot be interrupted, such as regexec: its fork is killed after `seconds`.
 * It gets `data` and `size`; if *event is CHILD_ENDED, `data` is as it left it. Fails if it
 * crashes. */
bool fork_call(void (*function)(void *data, size_t size), void *data, size_t size, double seconds,
               enum child_event *event, struct speedup_error *error);

#endif
