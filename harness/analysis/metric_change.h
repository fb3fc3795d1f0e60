/* How a metric of a case differs from that of the same case in a comparison's first folder. */
#ifndef ANALYSIS_METRIC_CHANGE_H
#define ANALYSIS_METRIC_CHANGE_H

#include "analysis/comparison.h"
#include "analysis/measure.h"

struct metric_change {
    struct estimate ratio; /* this one over the first; NaN unless both are above 0 */

    /* "better" or "worse", or without a direction "higher" or "lower"; else "inconclusive". It is
     * "" for the first folder, and where a side lacks the metric. */
    const char *verdict;

    /* By how much it is worse: the logarithm of the ratio, or without one the difference, which is
     * then judged against the magnitude of the first folder's mean. NaN without a direction. */
    double loss, error, degrees, first_magnitude;
};

/* `metric` is among the joined columns. */
bool metric_change_of(const struct comparison *comparison, const struct summary *summary,
                      int metric, struct metric_change *change, struct speedup_error *error);

/* Whether the gate judges this metric of a case: a config declares it, and it has a direction. */
bool metric_is_gated(const struct comparison *comparison, const struct summary *summary,
                     int metric);

/* The one-sided p-value for "it is more than `percent` worse"; NaN if that cannot be tested. */
double metric_change_p_worse(const struct metric_change *change, double percent);

/* Flags the pairs of which a gated metric's ratio is not yet known within `precision`. */
bool metric_change_flag_imprecise(struct comparison *comparison, struct speedup_error *error);

#endif
