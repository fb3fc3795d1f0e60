/* Tells a column of labels from a column of numbers with a mistake in it. */
#ifndef MLP_TABLE_LABELS_H
#define MLP_TABLE_LABELS_H

#include "mlp/table/grid.h"

/* Whether a word among numbers occurs often enough to be a label, like 5more in 2, 3, 4, 5more. */
bool label_is_common(size_t occurrences, size_t rows);

/* For a column with no missing cell. Fails at a word that seems to be meant as a number. */
bool labels_detect(const struct grid *grid, const struct grid_column *column, bool *has_labels,
                   struct speedup_error *error);

/* Describes the first two labels that differ only in case, spaces or a final full stop, if any. */
bool labels_find_lookalikes(const struct grid *grid, const struct grid_column *column,
                            struct speedup_error *warning, struct speedup_error *error);

/* Replaces the cells by the codes 0, 1, 2, ... in order of first appearance. */
bool labels_encode(double *cells, size_t count, struct speedup_error *error);

#endif
