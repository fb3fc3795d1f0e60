/* summary.csv: a row per case, with every statistic. */
#ifndef REPORT_SUMMARY_CSV_H
#define REPORT_SUMMARY_CSV_H

#include "analysis/experiment.h"

void summary_csv_format(const struct experiment *experiment, struct buffer *text);

#endif
