/* Ends what a program leaves running outside its process group, as after setsid. While a watch
 * lasts, the system makes us the parent of the program's orphans, so they are our new children. */
#ifndef RUNNER_STRAYS_H
#define RUNNER_STRAYS_H

#include "base/buffer.h"

#include <sys/types.h>

struct strays {
    struct buffer earlier; /* our children from before, as " 12 34 " */
    bool is_watching;
    char name[16]; /* of one that had to be ended, or "" */
};

/* From here to strays_end, start nothing but the program. */
bool strays_watch(struct strays *strays, struct speedup_error *error);

/* Waits for those that have ended by themselves, as init would have. */
void strays_collect(const struct strays *strays, pid_t program);

/* After the program has been finished, together with its `group`. */
bool strays_end(struct strays *strays, pid_t group, struct speedup_error *error);

#endif
