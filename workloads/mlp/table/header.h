/* Decides whether the first row of a grid names the columns, by comparing it with the others. */
#ifndef MLP_TABLE_HEADER_H
#define MLP_TABLE_HEADER_H

#include "mlp/table/grid.h"

/* Fails where the row reads both ways. */
bool header_guess(const struct grid *grid, bool *has_header, struct speedup_error *error);

#endif
