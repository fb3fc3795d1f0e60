/* summary.csv and compare.csv, which have a row per case. */
#ifndef REPORT_CASE_CSV_H
#define REPORT_CASE_CSV_H

#include "analysis/comparison.h"

void summary_csv_format(const struct experiment *experiment, struct buffer *text);

/* A row for each shared case and folder, of all experiments. */
bool compare_csv_format(const struct comparison *comparisons, size_t count, struct buffer *text,
                        struct speedup_error *error);

#endif
