/* Tells today's code, in a repository's working tree, from its data and from an earlier revision.
 */
#ifndef PLAN_WORKING_TREE_H
#define PLAN_WORKING_TREE_H

#include "base/arena.h"

/* Both are absolute and without links. The checkout of the revision may lie within the top. */
struct working_tree {
    const char *top, *checkout;
};

/* Sets *found to a file of today's code that `path` is or holds, or to NULL. `path` is absolute and
 * without links. A file counts if it `is_script`, or looks like code. A folder counts if it holds
 * code that has changed since the revision, or has been compiled. */
bool working_tree_find_code(const struct working_tree *tree, const char *path, bool is_script,
                            struct arena *arena, const char **found, struct speedup_error *error);

/* Whether a file starts with #!. */
bool file_has_interpreter(const char *path);

#endif
