/* Reads samples.csv back. */
#ifndef RESULTS_SAMPLES_H
#define RESULTS_SAMPLES_H

#include "results/format.h"
#include "results/stored_case.h"

#define SAMPLES_MAX_BYTES ((size_t)2 << 30)

/* Reads samples.csv and columns.csv in an experiment's folder. Without the latter, columns are
 * inferred from the header and from `config`, which may be NULL.
 * Call samples_free whatever the result. */
bool samples_read(const char *folder, const struct config *config, struct samples *samples,
                  struct speedup_error *error);

/* The same, as if the file went on with these rows. */
bool samples_read_with(const char *folder, const struct config *config, const char *rows,
                       struct samples *samples, struct speedup_error *error);

/* The same for the bytes of a file, which are used up. NULL `columns` are inferred from the
 * header. */
bool samples_parse(struct buffer *bytes, const char *name, const struct schema *schema,
                   struct samples *samples, struct speedup_error *error);

/* A metric without a `unit` is stored as printed, with the unit that followed it in NAME_unit. This
 * gives each such metric the unit of its first case. Other shards, or a resumed run, may have
 * printed another: those cases are converted, or refused. `folder` is for the message. */
bool printed_units_apply(struct samples *samples, const char *folder, struct speedup_error *error);

/* `tuning` in a stored config may have been edited since the samples were written. An import
 * follows it: its parameters get their roles, and config->baseline_values the values that the
 * config leaves open. In a measured run a change is refused. `baseline` is an implementation. */
bool tuning_apply(struct config *config, struct samples *samples, const char *baseline,
                  struct speedup_error *error);

/* NULL if there is no such case. */
const struct stored_case *samples_find(const struct samples *samples, struct case_key key);

void samples_free(struct samples *samples);

#endif
