/* Experiments from several folders, joined into one whose cases carry their folder's label. A
 * case's baseline is the same case in the first folder, so that its speedup is the comparison's
 * ratio, and every table and figure works on it unchanged. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/experiment.h"

enum { COMPARISON_MAX_FOLDERS = 64 };

/* Where a part has one of the joined columns. */
struct column_source {
    int dimension; /* or COLUMN_NONE */
    double factor; /* to the joined column's unit */
};

/* Refers to itself and to its parts, so none of them may move. A zeroed one has no parts. */
struct comparison {
    const struct experiment *parts[COMPARISON_MAX_FOLDERS]; /* by folder; NULL where it has none */

    struct experiment joined; /* every case of every part */
    struct schema schema;     /* the first part's, then those that only others have */
    const struct column_source *sources[COMPARISON_MAX_FOLDERS]; /* by folder, then dimension */
    struct groups matches;   /* each is one case in all the folders that have it */
    struct selection shared; /* the cases that ran well in two folders or more */
};

/* With `parts` filled in. `labels` has one for each folder, and no two are equal. */
bool comparison_join(struct comparison *comparison, const char *const *labels, size_t folder_count,
                     struct speedup_error *error);

/* The folder and the experiment from which one of the joined cases comes. */
size_t comparison_folder(const struct comparison *comparison, const struct summary *summary);

static inline const struct experiment *comparison_part(const struct comparison *comparison,
                                                       const struct summary *summary)
{
    return comparison->parts[comparison_folder(comparison, summary)];
}

/* A folder's case among one of the matches, or NULL. */
const struct summary *comparison_in_folder(const struct selection *match, const char *label);

/* "faster", "slower" or "inconclusive"; "" for a case of the first folder or without a ratio. */
const char *comparison_verdict(const struct summary *summary);

/* Whether the case can be tested against the first folder's. */
bool comparison_is_testable(const struct summary *summary);

/* The p-value below which one of so many tests finds a regression: one side of the 95% interval,
 * shared among them (Bonferroni). */
static inline double regression_level(size_t tests)
{
    return SIGNIFICANCE / 2 / (double)tests;
}

/* Whether it is significantly more than `percent` slower, when that is one of many tests. */
bool comparison_is_regression(const struct summary *summary, double percent, size_t tests);

void comparison_free(struct comparison *comparison);

#endif
