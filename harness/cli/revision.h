/* An earlier revision of a config's git repository, in a worktree that lasts for one run. */
#ifndef CLI_REVISION_H
#define CLI_REVISION_H

#include "base/arena.h"
#include "results/lock.h"

/* A zeroed one has no worktree. */
struct revision {
    struct arena arena;
    const char *home;   /* the config's folder today */
    const char *commit; /* in full */
    const char *within; /* the config's path from the top of the repository */

    const char *tree, *config; /* once it is checked out */
    struct folder_lock lock;
};

/* Changes nothing. Fails unless `name` is a commit that has the config. */
bool revision_find(struct revision *revision, const char *config, const char *name,
                   struct speedup_error *error);

/* Into a hidden folder of `out`. Its path is the same when a run is resumed, as compilers write it
 * into programs, and what a killed run left there is replaced. */
bool revision_check_out(struct revision *revision, const char *out, struct speedup_error *error);

/* Removes the worktree, if there is one. */
void revision_remove(struct revision *revision);

void revision_free(struct revision *revision);

#endif
