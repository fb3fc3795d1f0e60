/* Tells which problem a row of samples.csv belongs to, for code that moves rows as they are. */
#ifndef RESULTS_PROBLEM_ROWS_H
#define RESULTS_PROBLEM_ROWS_H

#include "base/csv.h"
#include "base/hash_table.h"
#include "config/config.h"
#include "model/schema.h"

/* Starts zeroed. Call problem_rows_free whatever the result of opening it. */
struct problem_rows {
    struct arena arena;
    struct schema schema;
    struct config config;
    struct hash_table problems; /* in the order met */
    struct buffer key;
};

bool problem_rows_open(const char *experiment_folder, struct problem_rows *rows,
                       struct speedup_error *error);

/* Problems are numbered from 0 as they are met. Fails for a row that ends before its repetition. */
bool problem_rows_number(struct problem_rows *rows, const struct csv_record *record, size_t *number,
                         struct speedup_error *error);

void problem_rows_free(struct problem_rows *rows);

#endif
