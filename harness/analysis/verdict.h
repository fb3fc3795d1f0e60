/* Judges values against bounds, however many there are.
 *
 * They hold if every 95% interval lies within the bounds. That needs no correction, since one value
 * at its bound is enough to keep the chance low. They fail if one lies outside at a level that all
 * share (Bonferroni), since any of them could stray there by chance. */
#ifndef ANALYSIS_VERDICT_H
#define ANALYSIS_VERDICT_H

#include "analysis/contrast.h"

enum claim_verdict {
    CLAIM_HOLDS,
    CLAIM_FAILS,
    CLAIM_INCONCLUSIVE,
    CLAIM_UNTESTED,
    CLAIM_VERDICT_COUNT
};

extern const char *const claim_verdict_names[CLAIM_VERDICT_COUNT];

struct judged_value {
    struct contrast contrast;
    double may_fall, may_rise; /* factors from 1 up, by which a quiet machine might have moved it */
    const struct summary *of, *over; /* where it comes from; not used here */
};

struct judgement {
    double at_least, at_most;
    size_t count;
    bool lacks_some; /* a value that should count could not be had */
    bool has_doubt;  /* some interval is not within the bounds */
    struct judged_value closest, furthest_out;
    double least_margin, least_chance; /* of those two */
};

static inline struct judgement judgement_of(double at_least, double at_most)
{
    return (struct judgement){at_least, at_most, .least_margin = INFINITY, .least_chance = 1};
}

/* One that is NaN is lacking. */
void judgement_add(struct judgement *judgement, struct judged_value value);

enum claim_verdict judgement_verdict(const struct judgement *judgement);

/* The value that decides the verdict; NULL if there is none. */
const struct judged_value *judgement_deciding(const struct judgement *judgement);

/* With its interval, widened for a disturbance. */
struct estimate judged_estimate(const struct judged_value *value);

#endif
