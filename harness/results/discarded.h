/* An experiment's discarded.csv, once it is written. Its rows are in no statistic, so they are only
 * counted and moved. A half-written last row is left out, and so is a user's file of that name. */
#ifndef RESULTS_DISCARDED_H
#define RESULTS_DISCARDED_H

#include <speedup/workload.h>

bool discarded_count(const char *folder, size_t *count, struct speedup_error *error);

/* Writes the rows of the `sources`, one folder after another, if they have any. */
bool discarded_merge(const char *const *sources, size_t count, const char *target,
                     struct speedup_error *error);

#endif
