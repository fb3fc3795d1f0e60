/* Ends what a program leaves running outside its process group, as after setsid. While a watch
 * lasts, the system makes us the parent of the program's orphans, so they are our new children. */
#ifndef RUNNER_STRAYS_H
#define RUNNER_STRAYS_H

#include "base/buffer.h"

#include <sys/types.h>

struct strays {
    struct buffer earlier;    /* our children from before, as " 12 34 " */
    struct buffer terminated; /* likewise, those that have had SIGTERM */
    bool is_watching;
    char name[16]; /* of one that had to be ended, or "" */
};

/* From here to strays_end, start nothing but the program. */
bool strays_watch(struct strays *strays, struct speedup_error *error);

/* Waits for those that have ended by themselves, as init would have. */
void strays_collect(struct strays *strays, pid_t program);

/* The same, and sends SIGTERM to each that is outside the program's group, once. Returns whether
 * any is still running. */
bool strays_terminate(struct strays *strays, pid_t program);

/* Kills the rest, after the program has been finished, together with its `group`. */
bool strays_end(struct strays *strays, pid_t group, struct speedup_error *error);

#endif
