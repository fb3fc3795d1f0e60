/* Whether two answers are the same. */
#ifndef SCHEDULE_ANSWER_H
#define SCHEDULE_ANSWER_H

#include "runner/repetition.h"

/* |given - expected| / |expected| in the 2-norm: 0 if equal, NaN if either holds a NaN, and
 * infinite for answers that are not numbers and differ. */
double answer_distance(const struct answer *given, const struct answer *expected);

static inline bool answers_agree(const struct answer *given, const struct answer *expected,
                                 double tolerance)
{
    return answer_distance(given, expected) <= tolerance; /* which NaN fails */
}

#endif
