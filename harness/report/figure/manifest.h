/* A report lists the figure files that it has written, with their checksums, in its folder. So the
 * next report can remove those that it does not write, and no file of the user's. */
#ifndef REPORT_FIGURE_MANIFEST_H
#define REPORT_FIGURE_MANIFEST_H

#include "base/hash_table.h"

struct manifest_outcome {
    size_t removed;
    bool is_damaged; /* the earlier list, so nothing was removed */
};

/* Removes the files of the earlier list that are not among `paths` and have not changed since, then
 * replaces the list. Every path must start with `folder`. */
bool manifest_replace(const struct hash_table *paths, const char *folder,
                      struct manifest_outcome *outcome, struct speedup_error *error);

#endif
