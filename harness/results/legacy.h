/* All that only the result folders of earlier releases need. Each function fills in or converts
 * what such a folder lacks, so that no other code knows of them. The files on the disk stay as they
 * are. */
#ifndef RESULTS_LEGACY_H
#define RESULTS_LEGACY_H

#include "results/stored_case.h"

/* Version 0.1.0 stored published.csv byte for byte, and took it for UTF-16 or Windows-1252 where it
 * was not UTF-8. This converts it to UTF-8. `name` is for messages. */
bool legacy_decode_published(struct buffer *bytes, const char *name, struct speedup_error *error);

/* The same for the other small tables, in which labels, commands, units and names of files stood as
 * they were given, and were read as Windows-1252. */
bool legacy_decode(struct buffer *bytes, const char *name, struct speedup_error *error);

/* Samples without `full_steps`: a case that the budget cut gets the steps of an uncut case of its
 * problem, or else the parameter that is named after the step, which the built-in workloads have.
 */
bool legacy_fill_full_steps(struct samples *samples, const struct config *config,
                            struct speedup_error *error);

/* A command's parameter 3.10 was stored as 3.1, and only the config's `values` for it tell which
 * it was. Returns the config's spelling of such a cell, and any other cell as it is. */
const char *legacy_restore_zeros(const struct node *values, const char *cell);

/* Whether a samples.csv, whose columns have these positions, was measured one problem after another
 * and not in rounds. */
bool legacy_lacks_rounds(const int positions[COLUMN_COUNT]);

/* The cause of a sample that names none. The flag `disturbed` without a size stood for steal. */
enum cause legacy_cause(unsigned flags, double disturbance);

/* ---- Intervals --------------------------------------------------------------------------------
 *
 * Samples without a `disturbance` may hold the machine's other work unseen. The error of their
 * mean, which comes from the means of ten batches, is widened where that work drifts. */

/* Whether a case's samples have a `disturbance`. */
bool legacy_is_watched(const struct stored_case *stored);

/* What the error must be multiplied by where even the batches are correlated; else 1. */
double legacy_drift_factor(const double *values, size_t count);

/* The difference between two cases' values in a round, each as a share of its mean. */
typedef double legacy_gap(const void *context, size_t round);

/* The same factor for the ratio of those cases. */
double legacy_drift_of_gaps(legacy_gap *gap, const void *context, size_t rounds);

#endif
