/* summary.csv, best.csv and compare.csv, which have a row per case. */
#ifndef REPORT_CASE_CSV_H
#define REPORT_CASE_CSV_H

#include "analysis/comparison.h"

/* Writes the columns of summary.csv for some of an experiment's cases, as the file `name`. */
bool summary_csv_write(const struct experiment *experiment, struct selection cases,
                       const char *folder, const char *name, struct speedup_error *error);

/* A row for each shared case and folder, of all experiments. */
bool compare_csv_write(const struct comparison *comparisons, size_t count, const char *folder,
                       struct speedup_error *error);

#endif
