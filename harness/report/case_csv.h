/* summary.csv and compare.csv, which have a row per case. */
#ifndef REPORT_CASE_CSV_H
#define REPORT_CASE_CSV_H

#include "analysis/comparison.h"

void summary_csv_format(const struct experiment *experiment, struct buffer *text);

/* Its parts, for a file with only some of the cases. */
void summary_csv_add_header(const struct schema *schema, struct buffer *text);
void summary_csv_add_row(const struct experiment *experiment, const struct summary *summary,
                         struct buffer *text);

/* A row for each shared case and folder, of all experiments. */
bool compare_csv_format(const struct comparison *comparisons, size_t count, struct buffer *text,
                        struct speedup_error *error);

#endif
