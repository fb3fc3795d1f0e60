/* The rows of a samples.csv as lines of text, each with the problem that it belongs to. This is for
 * code that moves rows between files without changing them. */
#ifndef RESULTS_PROBLEM_ROWS_H
#define RESULTS_PROBLEM_ROWS_H

#include "results/stored_case.h"

struct problem_row {
    const char *text;
    size_t length;       /* without the line end */
    size_t problem;      /* from 0, in the order met */
    uint64_t repetition; /* 0 if the cell is empty */
    bool is_searched;
};

/* Starts zeroed. Call problem_rows_free whatever the result of opening it. */
struct problem_rows {
    struct arena arena;
    struct schema schema;
    parameter_set problem_parameters;
    struct hash_table problems;
    int positions[COLUMN_COUNT]; /* in the latest file; -1 for a column that it lacks */
    struct buffer items;         /* a problem_row for each row of every file so far */
};

bool problem_rows_open(const char *experiment_folder, struct problem_rows *rows,
                       struct speedup_error *error);

/* Adds the rows of a file's text, which must outlive them. `path` is for messages. */
bool problem_rows_add(struct problem_rows *rows, const char *text, const char *path,
                      struct speedup_error *error);

static inline struct problem_row *problem_rows_items(const struct problem_rows *rows, size_t *count)
{
    *count = rows->items.length / sizeof(struct problem_row);
    return (struct problem_row *)(void *)rows->items.data;
}

void problem_rows_free(struct problem_rows *rows);

#endif
