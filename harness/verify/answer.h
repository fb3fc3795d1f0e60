/* Whether two answers are the same. */
#ifndef VERIFY_ANSWER_H
#define VERIFY_ANSWER_H

#include "runner/repetition.h"

/* Both are 0 for equal answers, NaN if either holds a NaN, and infinite for answers that are not
 * numbers and differ. */
struct distance {
    double norm;    /* |given - expected| / |expected| in the 2-norm */
    double largest; /* the same in the maximum norm */
    size_t largest_at;
};

struct distance answer_distance(const struct answer *given, const struct answer *expected);

/* Rounding errors spread over all numbers, and the largest stays within a few times their mean. */
static inline double largest_error_allowed(const struct speedup_workload *workload)
{
    return workload->largest_error > 0 ? workload->largest_error : 10 * workload->tolerance;
}

static inline bool distance_is_allowed(struct distance distance,
                                       const struct speedup_workload *workload)
{
    /* NaN fails both. */
    return distance.norm <= workload->tolerance &&
           distance.largest <= largest_error_allowed(workload);
}

#endif
