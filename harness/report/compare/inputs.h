/* The folders of a comparison, read, labelled, and with their experiments joined. */
#ifndef REPORT_COMPARE_INPUTS_H
#define REPORT_COMPARE_INPUTS_H

#include "analysis/comparison.h"
#include "analysis/join.h"
#include "report/document.h"

struct compare_request {
    const char *const *folders; /* at least two; the others are compared with the first */
    size_t folder_count;
    const char *out; /* created if missing */
    bool has_limit;  /* whether to look for slowdowns beyond `limit_percent` */
    double limit_percent;
    bool is_strict; /* a case of the first folder must be there, right and testable in the others */
};

struct compare_inputs {
    size_t folder_count;
    struct provenance machines[COMPARISON_MAX_FOLDERS];
    const char *labels[COMPARISON_MAX_FOLDERS]; /* no two are equal */

    /* Of all folders, one after another. */
    struct stored_experiment **experiments;
    struct join_entry *entries;
    size_t experiment_count;

    struct comparison *comparisons;
    size_t comparison_count;
    bool shares_a_case; /* that is ok in two folders */
    struct arena arena;
};

/* Without a gate, fails if the folders have no case in common. Call compare_inputs_free whatever
 * the result. */
bool compare_inputs_read(const struct compare_request *request, struct document *document,
                         struct compare_inputs *inputs, struct speedup_error *error);

void compare_inputs_free(struct compare_inputs *inputs);

#endif
