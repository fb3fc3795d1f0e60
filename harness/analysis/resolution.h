/* A clock that ticks coarsely can give the same time again and again. Repeating does not average
 * its rounding away, so the samples' spread alone would promise too much.
 *
 * Each `tick` here is a share of the mean time, and 0 where it is not known. */
#ifndef ANALYSIS_RESOLUTION_H
#define ANALYSIS_RESOLUTION_H

#include "analysis/statistics.h"

/* A time with a larger tick is too short for its clock. */
#define COARSEST_TICK 0.05

/* From the samples' times and resolutions. A clock is as fine as the finest of its readings. */
double resolution_tick(const struct moments *seconds, const struct moments *resolutions);

/* Makes the interval of a time no narrower than its rounding. */
void resolution_widen_interval(struct moments *time, double tick);

/* The same, and its deviation too. */
void resolution_widen(struct moments *time, double tick);

/* Likewise for a ratio of two times. */
void resolution_widen_ratio(struct ratio *ratio, double tick, double other_tick);

#endif
