/* Ends what a program leaves running outside its process group, as after setsid. Meanwhile this
 * process is a subreaper, so the program's orphans become its children. */
#ifndef RUNNER_PROCESS_ORPHANS_H
#define RUNNER_PROCESS_ORPHANS_H

#include "base/buffer.h"

#include <sys/types.h>

struct orphans {
    struct buffer earlier;    /* our children from before, as " 12 34 " */
    struct buffer terminated; /* likewise, those that have had SIGTERM */
    bool is_watching;
    char name[16]; /* of one that had to be ended, or "" */
};

/* From here to orphans_end, start nothing but the program. */
bool orphans_watch(struct orphans *orphans, struct speedup_error *error);

/* Waits for those that have ended, as init would have. If it `terminates`, each other one outside
 * the program's group gets SIGTERM, once. Returns whether there were any: one that has just ended
 * counts, since its children are now ours. */
bool orphans_reap(struct orphans *orphans, pid_t program, bool terminates);

/* Kills the rest, after the program has been finished, together with its `group`. */
bool orphans_end(struct orphans *orphans, pid_t group, struct speedup_error *error);

#endif
