/* One build: a recipe with values for the parameters that it names. */
#ifndef RUNNER_BUILD_BUILD_H
#define RUNNER_BUILD_BUILD_H

#include "results/builds.h"
#include "runner/operations.h"

struct build {
    const struct node *recipe;
    struct stored_build record;
    const char *log;    /* relative to the experiment's folder */
    const char *folder; /* {build} */
    const char *cause;  /* why its cases cannot run, or NULL */

    struct buffer output; /* until the log has been written */
    uint64_t outside;     /* the checksum of its products that lie outside its folder */

    /* The builder's. */
    bool is_made, is_kept, is_recorded;
    uint64_t last_use, checked_after;
};

/* In both, `placeholders` has values for what the recipe names, and no {build} yet. */

/* Runs the recipe in an empty folder, and fills in the rest, in `arena`. False only if the driver
 * cannot go on, or was interrupted. */
bool build_make(const struct runner *runner, struct arena *arena, struct placeholders placeholders,
                struct build *build, struct speedup_error *error);

/* Sets its `cause` if its products have changed since. */
bool build_look_for_damage(const struct runner *runner, struct placeholders placeholders,
                           struct build *build, struct speedup_error *error);

#endif
