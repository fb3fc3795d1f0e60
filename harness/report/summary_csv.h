/* summary.csv: a row per case, with every statistic. */
#ifndef REPORT_SUMMARY_CSV_H
#define REPORT_SUMMARY_CSV_H

#include "analysis/experiment.h"

void summary_csv_format(const struct experiment *experiment, struct buffer *text);

/* Adds a statistic to a CSV row, to ten digits: more would only show how a library rounds. */
void summary_csv_add_real(struct buffer *row, double value);

/* Adds a recorded cell, guarding only text against being taken for a formula. */
void summary_csv_add_cell(struct buffer *row, const char *cell);

#endif
