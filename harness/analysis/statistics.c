#include "analysis/statistics.h"

#include <math.h>
#include <stdlib.h>

struct moments moments_of(const double *values, size_t count)
{
    struct moments moments = {count, NAN, NAN, NAN, NAN, NAN, count};
    if (count == 0)
        return moments;
    /* Summing offsets keeps the mean of equal values exact, and so their deviation at 0. */
    double offsets = 0;
    for (size_t i = 0; i < count; i++) {
        offsets += values[i] - values[0];
        moments.minimum = fmin(moments.minimum, values[i]);
        moments.maximum = fmax(moments.maximum, values[i]);
    }
    moments.mean = values[0] + offsets / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - moments.mean) * (values[i] - moments.mean);
    if (count > 1)
        moments.deviation = sqrt(squares / (double)(count - 1));
    moments.error = moments.deviation / sqrt((double)count);
    return moments;
}

/* Batches may differ in size by one. */
static struct moments batch_of(const double *values, size_t count, size_t batch, size_t batches)
{
    const size_t first = batch * count / batches;
    return moments_of(values + first, (batch + 1) * count / batches - first);
}

/* Of a stretch's values, among at most MOST_MARKS that are spread evenly over the series. */
static double mean_rank(const double *values, size_t count, size_t stretch, size_t stretches)
{
    enum { MOST_MARKS = 100 };
    const size_t marks = count < MOST_MARKS ? count : MOST_MARKS;
    const size_t first = stretch * count / stretches;
    const size_t end = (stretch + 1) * count / stretches;
    size_t halves = 0;
    for (size_t i = 0; i < marks; i++) {
        const double mark = values[i * count / marks];
        for (size_t j = first; j < end; j++)
            halves += (size_t)(values[j] > mark) + (values[j] >= mark);
    }
    return (double)halves / 2 / (double)(end - first);
}

/* The correlation between neighbouring stretches, by von Neumann's ratio. It is of ranks, or one
 * slow sample would hide any drift. It is 0 unless independent values would show as much in under
 * 5% of cases. */
static double persistence(const double *values, size_t count)
{
    const size_t stretches = count < MOST_STRETCHES ? count : MOST_STRETCHES;
    double means[MOST_STRETCHES] = {0};
    double steps = 0;
    for (size_t i = 0; i < stretches; i++) {
        means[i] = mean_rank(values, count, i, stretches);
        steps += i > 0 ? (means[i] - means[i - 1]) * (means[i] - means[i - 1]) : 0;
    }
    const double n = (double)stretches;
    const double deviation = moments_of(means, stretches).deviation;
    const double correlation =
        deviation > 0 ? 1 - steps / (2 * (n - 1) * deviation * deviation) : 0;
    return correlation > 1.645 * sqrt((n - 2) / (n * n - 1)) ? correlation : 0;
}

/* A shared machine's speed wanders on every scale of time, so what correlates short stretches is
 * taken to correlate batches, and whole runs, as in fractional Gaussian noise. Each doubling of the
 * span then keeps (1 + correlation) / 2 of a mean's variance. Towards a correlation of 1 the error
 * would grow without bound, on evidence that one run cannot give. */
double series_widening(const double *values, size_t count)
{
    const double most_correlation = 0.7;
    const double correlation = count > MOST_BATCHES ? persistence(values, count) : 0;
    if (correlation == 0)
        return 1;
    /* Of a batch's variance, the run's mean keeps this, and the batches' spread shows the rest. */
    const double kept = pow((1 + fmin(correlation, most_correlation)) / 2, log2(MOST_BATCHES));
    return sqrt((MOST_BATCHES - 1) * kept / (1 - kept));
}

struct moments moments_of_batches(const double *values, size_t count)
{
    struct moments moments = moments_of(values, count);
    if (count <= MOST_BATCHES)
        return moments;
    double squares = 0;
    for (size_t i = 0; i < MOST_BATCHES; i++) {
        const struct moments batch = batch_of(values, count, i, MOST_BATCHES);
        squares += (double)batch.count * (batch.mean - moments.mean) * (batch.mean - moments.mean);
    }
    moments.batches = MOST_BATCHES;
    moments.error = sqrt(squares / (MOST_BATCHES - 1) / (double)count);
    return moments;
}

struct moments moments_of_gaps(const double *values, size_t count)
{
    struct moments moments = moments_of_batches(values, count);
    moments.error *= series_widening(values, count);
    return moments;
}

static int compare_reals(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median_of(double *values, size_t count)
{
    if (count == 0)
        return NAN;
    qsort(values, count, sizeof *values, compare_reals);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* From the 5th to the 25th percentile, normal values span a deviation and uniform ones 0.7.
 * Undisturbed times lie far closer, as do the highest rates. */
bool series_has_delays(const double *values, size_t count)
{
    enum { MOST_MARKS = 400 };
    const double widest_pile = 0.4;
    if (count < MOST_STRETCHES)
        return false;
    const size_t marks = count < MOST_MARKS ? count : MOST_MARKS;
    double sorted[MOST_MARKS];
    for (size_t i = 0; i < marks; i++)
        sorted[i] = values[i * count / marks];
    qsort(sorted, marks, sizeof *sorted, compare_reals);
    const double *last = &sorted[marks - 1];
    const double pile =
        fmin(sorted[marks / 4] - sorted[marks / 20], *(last - marks / 20) - *(last - marks / 4));
    return pile < widest_pile * moments_of(values, count).deviation;
}

/* A neighbour on the core at most doubles a time. What lies farther out is a rare stall, whose
 * effect on the mean the batches show. */
void delays_add(struct delays *delays, double relative_distance)
{
    delays->squares += fmin(relative_distance * relative_distance, 1);
    delays->count++;
}

double delays_error(const struct delays *delays)
{
    const double most_independent = 16;
    return sqrt(delays->squares / (double)delays->count / most_independent);
}

struct moments moments_of_series(const double *values, size_t count)
{
    struct moments moments = moments_of_gaps(values, count);
    if (!isnormal(moments.mean) || !series_has_delays(values, count))
        return moments;
    struct delays delays = {0};
    for (size_t i = 0; i < count; i++)
        delays_add(&delays, values[i] / moments.mean - 1);
    moments.error = fmax(moments.error, delays_error(&delays) * fabs(moments.mean));
    return moments;
}

static double log_beta(double a, double b)
{
    return lgamma(a) + lgamma(b) - lgamma(a + b);
}

/* The regularised incomplete beta function, by the continued fraction of DLMF 8.17.22. */
static double incomplete_beta(double x, double a, double b)
{
    if (x <= 0)
        return 0;
    if (x > (a + 1) / (a + b + 2))
        return 1 - incomplete_beta(1 - x, b, a);

    double fraction = 1;
    double upper = 1; /* Lentz's ratios of successive numerators and denominators */
    double lower = 0;
    for (int term = 1; term < 10000; term++) {
        const double m = floor(term / 2.0);
        const double factor = term % 2 ? -(a + m) * (a + b + m) : m * (b - m);
        const double coefficient = factor * x / ((a + term - 1) * (a + term));
        upper = 1 + coefficient / upper;
        lower = 1 / (1 + coefficient * lower);
        fraction *= upper * lower;
        if (fabs(upper * lower - 1) < 1e-14)
            break;
    }
    return exp(a * log(x) + b * log1p(-x) - log_beta(a, b)) / (a * fraction);
}

double student_tail(double t, double degrees)
{
    if (isnan(t) || isnan(degrees))
        return NAN;
    const double tail = incomplete_beta(degrees / (degrees + t * t), degrees / 2, 0.5) / 2;
    return t > 0 ? tail : 1 - tail;
}

double student_critical(double degrees)
{
    /* Fisher's expansion starts just below the root, from where Newton's steps cannot overshoot. */
    double t = 1.959963 + (2.37227 + (2.8224 + 2.555 / degrees) / degrees) / degrees;
    const double scale = exp(-log_beta(degrees / 2, 0.5)) / sqrt(degrees);
    for (double step = t; fabs(step) > 1e-6 * t;) {
        const double density = scale * pow(1 + t * t / degrees, -(degrees + 1) / 2);
        step = (student_tail(t, degrees) - SIGNIFICANCE / 2) / density;
        t += step;
    }
    return t;
}

static double squared_relative_error(const struct moments *moments)
{
    const double relative = moments->error / moments->mean;
    return relative * relative;
}

struct ratio ratio_of(const struct moments *numerator, const struct moments *denominator)
{
    if (!(numerator->mean > 0 && denominator->mean > 0))
        return (struct ratio){NAN, NAN, NAN};
    const double a = squared_relative_error(numerator);
    const double b = squared_relative_error(denominator);
    const double share = a + b > 0 ? a / (a + b) : 0.5;
    return (struct ratio){
        .value = numerator->mean / denominator->mean,
        .log_error = sqrt(a + b),
        .degrees = 1 / (share * share / (double)(numerator->batches - 1) +
                        (1 - share) * (1 - share) / (double)(denominator->batches - 1)),
    };
}

struct ratio ratio_of_pairs(const double *log_ratios, size_t count)
{
    const struct moments logs = moments_of_gaps(log_ratios, count);
    return (struct ratio){exp(logs.mean), logs.error, (double)logs.batches - 1};
}

void geometric_mean_add(struct geometric_mean *mean, struct ratio ratio, double weight)
{
    const double variance = weight * weight * ratio.log_error * ratio.log_error;
    mean->weights += weight;
    mean->logs += weight * log(ratio.value);
    mean->variance += variance;
    mean->variance_spread += variance * variance / ratio.degrees;
}

struct ratio geometric_mean_of(const struct geometric_mean *mean)
{
    return (struct ratio){
        .value = exp(mean->logs / mean->weights),
        .log_error = sqrt(mean->variance) / mean->weights,
        .degrees =
            mean->variance_spread > 0 ? mean->variance * mean->variance / mean->variance_spread : 1,
    };
}

double ratio_interval_factor(struct ratio ratio)
{
    return isnan(ratio.log_error) ? NAN : exp(student_critical(ratio.degrees) * ratio.log_error);
}

double ratio_p_above(struct ratio ratio, double threshold)
{
    const double excess = log(ratio.value / threshold);
    if (ratio.log_error == 0)
        return excess > 0 ? 0 : 1;
    return student_tail(excess / ratio.log_error, ratio.degrees);
}
