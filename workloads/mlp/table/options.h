/* What the user says about a table, where the reader would otherwise guess. */
#ifndef MLP_TABLE_OPTIONS_H
#define MLP_TABLE_OPTIONS_H

#include <stddef.h>

enum mlp_header { MLP_HEADER_GUESS, MLP_HEADER_PRESENT, MLP_HEADER_ABSENT };

/* Zero gives the defaults. */
struct mlp_table_options {
    const char *target;          /* a column's name, or its number from 1 */
    const char *ignore, *labels; /* lists of those, with commas */
    enum mlp_header header;
    size_t id_columns; /* leading columns to ignore as well */
    size_t row_limit;  /* keeps only the first complete rows */
};

#endif
