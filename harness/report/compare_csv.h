/* compare.csv: a row for each shared case and folder, of all experiments. */
#ifndef REPORT_COMPARE_CSV_H
#define REPORT_COMPARE_CSV_H

#include "report/compare_inputs.h"

bool compare_csv_format(const struct compare_inputs *inputs, struct buffer *text,
                        struct speedup_error *error);

#endif
