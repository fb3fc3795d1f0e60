/* The figure files that a report has written. They are listed in its folder with their checksums,
 * so that the next report can remove those that it no longer writes, and no file of the user's. */
#ifndef REPORT_FIGURE_RECORD_H
#define REPORT_FIGURE_RECORD_H

#include "base/hash_table.h"

/* A zeroed record is empty. */
struct figure_record {
    struct hash_table paths;
};

/* A file that this report has made or kept. */
bool record_add(struct figure_record *record, const char *path, struct speedup_error *error);

struct record_outcome {
    size_t removed;
    bool is_damaged; /* the earlier list, so nothing was removed */
};

/* Removes the files of the earlier list that are not in this one and have not changed since, then
 * replaces the list. Every path added must start with `folder`. */
bool record_replace(const struct figure_record *record, const char *folder,
                    struct record_outcome *outcome, struct speedup_error *error);

void record_free(struct figure_record *record);

#endif
