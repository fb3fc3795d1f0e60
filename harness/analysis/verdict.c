#include "analysis/verdict.h"

const char *const claim_verdict_names[CLAIM_VERDICT_COUNT] = {"holds", "fails", "inconclusive",
                                                              "untested"};

#define ROUNDING 1e-12 /* relative: an exact value that equals its bound is within it */

static double lowered(double value, double factor)
{
    return value > 0 ? value / factor : value < 0 ? value * factor : 0;
}

static double raised(double value, double factor)
{
    return -lowered(-value, factor);
}

struct estimate judged_estimate(const struct judged_value *value)
{
    const struct estimate interval = contrast_interval(value->contrast);
    return (struct estimate){interval.value, lowered(interval.low, value->may_fall),
                             raised(interval.high, value->may_rise)};
}

/* How far `high` lies above `low`, as a share of the larger. Either may be infinite. */
static double margin(double high, double low)
{
    if (high == low)
        return 0;
    return isinf(high) || isinf(low) ? copysign(1, high - low)
                                     : (high - low) / fmax(fabs(high), fabs(low));
}

/* The one-sided p-value for "`high` lies above `low`", of which one is the contrast's value. */
static double chance(const struct contrast *contrast, double high, double low)
{
    if (!(margin(high, low) > ROUNDING) || isnan(contrast->error))
        return 1;
    if (contrast->error == 0 || (!contrast->is_difference && low <= 0))
        return 0;
    const double gap = contrast->is_difference ? high - low : log(high / low);
    return student_tail(gap / contrast->error, contrast->degrees);
}

void judgement_add(struct judgement *judgement, struct judged_value value)
{
    const struct contrast *contrast = &value.contrast;
    if (!isfinite(contrast->value)) {
        judgement->lacks_some = true;
        return;
    }
    const struct estimate interval = judged_estimate(&value);
    const bool has_interval = !isnan(contrast->error);
    const double low = has_interval ? interval.low : interval.value;
    const double high = has_interval ? interval.high : interval.value;
    const double inside = fmin(isinf(judgement->at_least) ? 1 : margin(low, judgement->at_least),
                               isinf(judgement->at_most) ? 1 : margin(judgement->at_most, high));
    const double outside =
        fmin(chance(contrast, judgement->at_least, raised(contrast->value, value.may_rise)),
             chance(contrast, lowered(contrast->value, value.may_fall), judgement->at_most));
    judgement->count++;
    judgement->has_doubt |= !has_interval || inside < -ROUNDING;
    if (inside < judgement->least_margin) {
        judgement->least_margin = inside;
        judgement->closest = value;
    }
    if (outside < judgement->least_chance) {
        judgement->least_chance = outside;
        judgement->furthest_out = value;
    }
}

enum claim_verdict judgement_verdict(const struct judgement *judgement)
{
    if (judgement->count == 0)
        return CLAIM_UNTESTED;
    if (judgement->least_chance < SIGNIFICANCE / 2 / (double)judgement->count)
        return CLAIM_FAILS;
    return judgement->has_doubt || judgement->lacks_some ? CLAIM_INCONCLUSIVE : CLAIM_HOLDS;
}

const struct judged_value *judgement_deciding(const struct judgement *judgement)
{
    const enum claim_verdict verdict = judgement_verdict(judgement);
    return verdict == CLAIM_UNTESTED ? NULL
           : verdict == CLAIM_FAILS  ? &judgement->furthest_out
                                     : &judgement->closest;
}
