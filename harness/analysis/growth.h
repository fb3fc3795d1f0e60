/* Why the same work takes longer on several processors than on one. */
#ifndef ANALYSIS_GROWTH_H
#define ANALYSIS_GROWTH_H

#include "analysis/profile_rounds.h"

/* In wall seconds. The rest of a growth is contention. */
struct growth_excess {
    double overhead;   /* what frequent calls to the runtime cost the work between them */
    double extra_work; /* if `slowdown` is NaN, that includes contention */
};

/* Divides the `growth` of the work, given its `slowdown` in copies side by side. A region that the
 * copies ran too is judged by its own slowdown, so that one region's contention does not excuse
 * another's false sharing. Sets the sites' `extra_work`, and moves their overhead out of their
 * work. */
struct growth_excess growth_divide(double growth, double slowdown, struct site_losses sites);

#endif
