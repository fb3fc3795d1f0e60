/* How a metric of a case differs from that of the same case in a comparison's first folder. */
#ifndef ANALYSIS_METRIC_CHANGE_H
#define ANALYSIS_METRIC_CHANGE_H

#include "analysis/comparison.h"
#include "analysis/measure.h"

struct metric_change {
    struct estimate ratio; /* this one over the first; NaN unless both are above 0 */

    /* "better" or "worse", or without a direction "higher" or "lower"; else "inconclusive". It is
     * "" for the first folder, and where a side lacks the metric or has it in another unit. */
    const char *verdict;
};

/* `metric` is among the joined columns. */
bool metric_change_of(const struct comparison *comparison, const struct summary *summary,
                      int metric, struct metric_change *change, struct speedup_error *error);

#endif
