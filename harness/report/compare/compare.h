/* speedup compare: a section for each experiment, then the overview and the regression gate. */
#ifndef REPORT_COMPARE_COMPARE_H
#define REPORT_COMPARE_COMPARE_H

#include "analysis/comparison.h"
#include "report/document.h"

struct compare_request {
    const char *const *folders; /* at least two; the others are compared with the first */
    size_t folder_count;
    const char *out; /* created if missing */
    bool has_limit;  /* whether to look for slowdowns beyond `limit_percent` */
    double limit_percent;
    bool is_strict; /* a case of the first folder must be there, right and testable in the others */

    /* The second folder is a run of the first's configs, and is missing if none could run. */
    bool is_reproduction;
    double within_percent; /* for the speedups of an experiment without claims */
    const char *caveat;    /* a sentence to follow the verdict, or "" */
};

bool compare_folders(const struct compare_request *request, const struct report_options *options,
                     struct speedup_error *error);

/* In place of a comparison that could not begin: an overview.md that says why. */
bool compare_write_obstacle(const char *out, const char *obstacle, struct speedup_error *error);

#endif
