/* How many of a report's cases were disturbed, by how much, and by what. */
#ifndef ANALYSIS_DISTURBANCE_TALLY_H
#define ANALYSIS_DISTURBANCE_TALLY_H

#include "analysis/summary.h"

/* A zeroed one is empty. It outlives its cases. Free its `sizes`, which remember a failure. */
struct disturbance_tally {
    size_t cases, disturbed;
    struct buffer sizes;        /* a double for each disturbed case whose size is known */
    double delays[CAUSE_COUNT]; /* the sum over those cases' samples that name each cause */
};

/* Only a case that is ok counts. */
void disturbance_tally_add(struct disturbance_tally *tally, const struct summary *summary);

struct disturbance_extent {
    enum cause cause; /* of the most delay */
    bool has_other_causes;
    double median, largest; /* NaN if no size is known */
};

struct disturbance_extent disturbance_tally_extent(struct disturbance_tally *tally);

#endif
