/* The old side of `ab --since` must not use today's code, or both sides would run it. A path, a
 * link, a search path, a Makefile or `pip install -e` may each lead there, so instead of reading
 * those, the working tree is watched for the files that are opened while the old side works. */
#ifndef SCHEDULE_WORKING_TREE_H
#define SCHEDULE_WORKING_TREE_H

#include "base/hash_table.h"

/* All paths are absolute and without links. The checkout of the revision may lie within the top. */
struct working_tree {
    const char *top, *checkout;
    struct hash_table listed; /* the files that git does not ignore, and their folders */
};

/* `name` is from the top. */
bool working_tree_list(struct working_tree *tree, const char *name, struct speedup_error *error);

struct tree_watch {
    const struct working_tree *tree;
    int descriptor;
    const char **folders; /* by inotify's number for each, less 1 */
    size_t folder_count;
    struct arena arena;
};

/* Both do nothing if `tree` is NULL. After a start that succeeded, call tree_watch_end, which fails
 * if a file of today's code was opened meanwhile, and names the first. */
bool tree_watch_start(struct tree_watch *watch, const struct working_tree *tree,
                      struct speedup_error *error);
bool tree_watch_end(struct tree_watch *watch, struct speedup_error *error);

#endif
