/* The rows of an experiment's discarded.csv or profiles.csv, counted and moved as lines of text. A
 * half-written last row is left out, and so is a user's file of that name. */
#ifndef RESULTS_SIDE_FILE_H
#define RESULTS_SIDE_FILE_H

#include <speedup/workload.h>

bool side_file_count(const char *folder, const char *name, size_t *count,
                     struct speedup_error *error);

/* Writes the rows of the `sources`, one folder after another, if they have any. */
bool side_file_merge(const char *const *sources, size_t count, const char *target, const char *name,
                     struct speedup_error *error);

#endif
