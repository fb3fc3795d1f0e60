/* What each column is for, from the lists of names and numbers that the user gave. */
#ifndef MLP_TABLE_ROLES_H
#define MLP_TABLE_ROLES_H

#include "mlp/table/grid.h"
#include "mlp/table/options.h"

struct role {
    bool is_ignored, is_target;
    bool has_labels; /* whatever its cells look like */
};

/* Whether the options call a column by a name in the first row, which is then a header. */
bool roles_use_names(const struct grid *grid, const struct mlp_table_options *options);

/* Fills a zeroed role for each column: one target, and at least one input. */
bool roles_assign(const struct grid *grid, const struct mlp_table_options *options,
                  struct role *roles, struct speedup_error *error);

#endif
