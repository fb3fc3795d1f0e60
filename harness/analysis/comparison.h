/* Experiments from several folders, joined into one whose cases carry their folder's label. A
 * case's baseline is the same case in the first folder, so that its speedup is the comparison's
 * ratio, and every table and figure works on it unchanged. */
#ifndef ANALYSIS_COMPARISON_H
#define ANALYSIS_COMPARISON_H

#include "analysis/contrast.h"
#include "analysis/stored.h"
#include "config/extractor.h"

enum { COMPARISON_MAX_FOLDERS = 64 };

/* The cases that have one case_key. */
struct case_match {
    const struct summary **cases;  /* by folder; NULL where a folder lacks the case */
    const struct summary *example; /* the first of them */
    size_t ok_count;
};

/* Refers to itself and to its parts, so none of them may move. */
struct comparison {
    const struct stored_experiment *parts[COMPARISON_MAX_FOLDERS]; /* by folder; some may be NULL */
    const char *const *labels;
    size_t folder_count;

    struct experiment joined; /* its summaries are those of the parts, one part after another */
    struct schema schema;     /* the first part's columns, then those that only others have */
    /* The same cases, each against the baselines of its own folder. The label is a problem axis. */
    struct experiment own;
    struct case_match *matches; /* in the order of the joined cases */
    size_t match_count;
    struct selection shared; /* the cases that are ok in two folders or more */

    struct mismatch *mismatches;
    size_t mismatch_count, certain_mismatches;
};

/* `parts` and `labels` have an entry for each folder. A part is NULL where the folder lacks the
 * experiment, and no two labels are equal. Call comparison_free whatever the result. */
bool comparison_join(struct comparison *comparison, const struct stored_experiment *const *parts,
                     const char *const *labels, size_t folder_count, struct speedup_error *error);

/* A joined case as `own` has it. NULL stays NULL. */
static inline const struct summary *comparison_own(const struct comparison *comparison,
                                                   const struct summary *summary)
{
    return summary ? &comparison->own.summaries[summary - comparison->joined.summaries] : NULL;
}

/* Whether two cases of `own` have speedups over the same case, each in its folder. */
bool comparison_shares_baseline(const struct comparison *comparison, const struct summary *a,
                                const struct summary *b);

/* The time, checks and metrics that the config of a joined case declares for it. */
void comparison_extractors(const struct comparison *comparison, const struct summary *summary,
                           struct extractors *extractors);

/* How a metric differs from that of the same case in the first folder, whose own cases have no
 * change. The change in time is given as a speedup. */
struct contrast comparison_change(const struct comparison *comparison,
                                  const struct summary *summary, int column);

/* The verdict on that change, as files spell it; "" if there is none. */
const char *comparison_verdict(const struct comparison *comparison, const struct summary *summary,
                               int column);

/* Whether the time has changed by a ratio that has an interval. */
bool comparison_is_testable(const struct comparison *comparison, const struct summary *summary);

/* Whether the gate and `precision` apply to this metric of a case. They do to the time, and to a
 * metric with a direction that the configs of both folders declare. */
bool comparison_is_gated(const struct comparison *comparison, const struct summary *summary,
                         int column);

/* The change in such a metric, if the case is testable. */
struct contrast comparison_gated_change(const struct comparison *comparison,
                                        const struct summary *summary, int column);

/* Two folders that give different answers to one problem. */
struct mismatch {
    enum {
        MISMATCH_IN_COLUMN, /* a result column differs beyond its tolerance */
        MISMATCH_IN_RUN,    /* `ab` found the whole answers to differ; see the reason of `other` */
        MISMATCH_POSSIBLE,  /* whole files that are not identical, and that no folder keeps */
    } kind;
    const struct summary *first, *other;
    int column; /* of the result, or COLUMN_NONE */
};

/* In mismatch.c: fills in `mismatches`, with at most one for each problem and step count. */
bool comparison_check_answers(struct comparison *comparison, struct speedup_error *error);

void comparison_free(struct comparison *comparison);

#endif
