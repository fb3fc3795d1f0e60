/* The header and rows of samples.csv, as text. */
#ifndef RESULTS_SAMPLE_ROW_H
#define RESULTS_SAMPLE_ROW_H

#include "results/columns.h"
#include "results/format.h"

/* A case has a row for each finished repetition. The first failure ends it, with one more row;
 * a case that is skipped, or that fails before it is timed, has that one row alone. */
struct sample_row {
    const char *experiment, *workload, *implementation;
    const struct speedup_value *parameters; /* one per parameter column */
    uint64_t seed;
    int64_t repetition;                           /* from 1; 0 leaves the cell empty */
    int64_t steps;                                /* below 0 leaves the cell empty */
    double seconds, setup_seconds, work_per_step; /* NaN leaves the cell empty */
    int processors;                               /* 0 leaves the cell empty */
    enum status status;
    const char *reason;
    unsigned flags;
    const char *checked_against; /* NULL leaves this cell and the next empty */
    int64_t checked_steps;
    const struct speedup_value *outputs; /* one per output column, or NULL */
};

void sample_header_format(const struct columns *columns, struct buffer *text);

/* A row is always one line, so a torn write can be told by its missing line end. */
void sample_row_format(const struct columns *columns, const struct sample_row *row,
                       struct buffer *text);

/* What sample_row_format does to its text, from `start` on: line breaks become spaces, and bytes
 * that are not UTF-8 become question marks. */
void sample_flatten(struct buffer *text, size_t start);

/* Adds a value as its cell spells it, without quoting; nothing if it is unset. */
void value_format(enum speedup_type type, const struct speedup_value *value, struct buffer *text);

#endif
