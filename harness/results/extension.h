/* Gets an experiment's folder ready for another sitting. Each file is replaced whole, in an order
 * that can be cut short anywhere and begun again. */
#ifndef RESULTS_EXTENSION_H
#define RESULTS_EXTENSION_H

#include "results/samples.h"

/* Fails unless samples with the earlier columns mean the same under these. */
bool extension_check_columns(const struct schema *earlier, const struct schema *schema,
                             struct speedup_error *error);

/* Gives the folder's rows the columns of `schema`. The new ones are empty. */
bool extension_widen(const char *folder, const struct schema *schema, struct speedup_error *error);

/* Then moves the rows of failed and skipped cases to discarded.csv, and forgets the builds that
 * gave no sample. `earlier` is what the folder held. */
bool extension_discard_failures(const char *folder, const struct schema *schema,
                                const struct samples *earlier, struct speedup_error *error);

#endif
