/* An earlier revision of a config's git repository, in a worktree that lasts for one run. */
#ifndef CLI_REVISION_H
#define CLI_REVISION_H

#include "results/lock.h"
#include "schedule/working_tree.h"

/* A zeroed one has no worktree. */
struct revision {
    struct arena arena;
    struct working_tree tree; /* without a checkout until there is one */
    const char *name;         /* as the user gave it */
    const char *commit;       /* in full */
    const char *todays_config;
    const char *within; /* the config's path from the top of the repository */

    /* Once it is checked out. */
    const char *config;
    bool has_todays_config; /* as the revision has none */
    const char *marker;     /* a file that tells the checkout from a folder of the user's */
    struct folder_lock lock;
};

/* Changes nothing. Fails unless `name` is a commit. */
bool revision_find(struct revision *revision, const char *config, const char *name,
                   struct speedup_error *error);

/* With its submodules, into a hidden folder of `out`. Its path is the same when a run is resumed,
 * as compilers write it into programs, and what a killed run left there is replaced. */
bool revision_check_out(struct revision *revision, const char *out, struct speedup_error *error);

/* Removes the worktree, if there is one. */
void revision_remove(struct revision *revision);

void revision_free(struct revision *revision);

#endif
