/* Whether two answers are the same. */
#ifndef SCHEDULE_ANSWER_H
#define SCHEDULE_ANSWER_H

#include "runner/repetition.h"

/* Both are 0 for equal answers, NaN if either holds a NaN, and infinite for answers that are not
 * numbers and differ. */
struct distance {
    double norm;    /* |given - expected| / |expected| in the 2-norm */
    double largest; /* the same in the maximum norm */
    size_t largest_at;
};

struct distance answer_distance(const struct answer *given, const struct answer *expected);

static inline bool distance_is_allowed(struct distance distance,
                                       const struct speedup_workload *workload)
{
    /* NaN fails both. */
    return distance.norm <= workload->tolerance &&
           (workload->largest_error == 0 || distance.largest <= workload->largest_error);
}

#endif
