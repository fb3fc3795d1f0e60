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

/* The same for the bytes of a file, which are used up. NULL `columns` are inferred from the
 * header. */
bool samples_parse(struct buffer *bytes, const char *name, const struct schema *schema,
                   struct samples *samples, struct speedup_error *error);

/* NULL if there is no such case. */
const struct stored_case *samples_find(const struct samples *samples, struct case_key key);

void samples_free(struct samples *samples);

#endif
