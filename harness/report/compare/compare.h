/* speedup compare: a section for each experiment, then the overview and the regression gate. */
#ifndef REPORT_COMPARE_COMPARE_H
#define REPORT_COMPARE_COMPARE_H

#include "report/compare/inputs.h"

bool compare_folders(const struct compare_request *request, const struct report_options *options,
                     struct speedup_error *error);

/* In place of a comparison that could not begin: an overview.md that says why. */
bool compare_write_obstacle(const char *out, const char *obstacle, struct speedup_error *error);

#endif
