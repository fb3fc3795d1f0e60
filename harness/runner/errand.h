/* Calls a function that can be neither bounded nor interrupted, as regexec, in a copy of this
 * process that can. */
#ifndef RUNNER_ERRAND_H
#define RUNNER_ERRAND_H

#include "runner/child.h"

typedef void errand(void *data, size_t size);

/* If *event is CHILD_ENDED, `data` is as the function left it, and its pointers to what existed
 * before the call hold. `seconds` is as for child_wait. Fails if the function crashes. */
bool errand_run(errand *function, void *data, size_t size, double seconds, enum child_event *event,
                struct speedup_error *error);

#endif
