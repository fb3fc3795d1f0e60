/* The cells of a table, column by column, before anything is known about their meaning.
 * A cell is a double: its number, or a NaN that carries the code of its word. */
#ifndef MLP_TABLE_GRID_H
#define MLP_TABLE_GRID_H

#include "base/buffer.h"
#include "base/hash_table.h"
#include "mlp/table/column_name.h"
#include "mlp/table/layout.h"

#include <math.h>
#include <string.h>

/* The first words of every grid are those that stand for a missing value. */
enum { WORD_EMPTY, WORD_QUESTION_MARK, WORD_NA, MISSING_WORD_COUNT };

/* How the numbers of a column use the full stop, or the comma. */
struct mark_use {
    size_t first_line; /* 0 if none has it */
    bool is_decimal;   /* in some number it cannot be a thousands separator */
};

struct grid_column {
    size_t number;     /* from 1 */
    const char *first; /* the text of the first row's cell */
    double *cells;

    struct mark_use point, comma;
    bool has_unmarked_number;
};

struct grid {
    const char *name;
    struct layout layout;
    bool has_header; /* the first row has been taken out, and `first` names each column */
    struct grid_column *columns;
    size_t column_count;
    size_t *lines; /* of each row */
    size_t row_count, row_capacity;
    struct hash_table words;
    struct arena arena;
};

static inline bool cell_is_word(double cell)
{
    return isnan(cell);
}

static inline uint64_t cell_bits(double cell)
{
    uint64_t bits = 0;
    memcpy(&bits, &cell, sizeof bits);
    return bits;
}

static inline uint32_t cell_word(double cell)
{
    return (uint32_t)cell_bits(cell);
}

static inline bool cell_is_missing(double cell)
{
    return cell_is_word(cell) && cell_word(cell) < MISSING_WORD_COUNT;
}

/* Blanks out any title in the normalised `text`. Call grid_free whatever the outcome. */
bool grid_read(struct buffer *text, const char *name, struct grid *grid,
               struct speedup_error *error);

/* Keeps the rows for which `is_kept` is true. */
void grid_keep_rows(struct grid *grid, const bool *is_kept);

struct column_name grid_column_name(const struct grid *grid, const struct grid_column *column);

/* Puts "file:line: column 3 (name): " in front of the message. */
void grid_locate(const struct grid *grid, size_t line, const struct grid_column *column,
                 struct speedup_error *error);

#define GRID_FAIL(grid, line, column, error, ...)                                                \
    (speedup_set_error(error, NULL, false, __VA_ARGS__), grid_locate(grid, line, column, error), \
     false)

/* A user's text made fit for a one-line message. */
struct excerpt {
    char text[56];
};
struct excerpt excerpt_of(const char *text);

void grid_free(struct grid *grid);

#endif
