#include "analysis/statistics.h"

#include "base/number.h"
#include "results/legacy.h"

struct moments moments_of(const double *values, size_t count)
{
    struct moments moments = NO_MOMENTS;
    moments.count = moments.batches = count;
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

/* Neighbours in time agree more than independent values would, so the error of their mean comes
 * from the means of consecutive batches. */
static double error_of_batches(const double *values, size_t count, double mean, size_t batches)
{
    double squares = 0;
    for (size_t i = 0; i < batches; i++) {
        const size_t first = i * count / batches;
        const size_t end = (i + 1) * count / batches; /* batches may differ in size by one */
        const struct moments batch = moments_of(values + first, end - first);
        squares += (double)batch.count * (batch.mean - mean) * (batch.mean - mean);
    }
    return sqrt(squares / (double)(batches - 1) / (double)count);
}

struct moments moments_of_gaps(const double *values, size_t count, bool is_watched)
{
    struct moments moments = moments_of(values, count);
    if (count <= MOST_BATCHES)
        return moments;
    moments.batches = MOST_BATCHES;
    moments.batch_error = error_of_batches(values, count, moments.mean, MOST_BATCHES);
    moments.error = moments.batch_error * (is_watched ? 1 : legacy_drift_factor(values, count));
    return moments;
}

/* Whether the values pile up at one end. From the 5th to the 25th percentile, normal values span a
 * deviation and uniform ones 0.7. Undisturbed times lie far closer, as do the highest rates. */
static bool has_delays(const double *values, size_t count)
{
    enum { FEWEST = 40, MOST_PICKED = 400 };
    const double widest_pile = 0.4;
    if (count < FEWEST)
        return false;
    const size_t picked = count < MOST_PICKED ? count : MOST_PICKED;
    double sorted[MOST_PICKED];
    for (size_t i = 0; i < picked; i++)
        sorted[i] = values[i * count / picked];
    number_sort(sorted, picked);
    const double *last = &sorted[picked - 1];
    const double pile = fmin(sorted[picked / 4] - sorted[picked / 20],
                             *(last - picked / 20) - *(last - picked / 4));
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

struct moments moments_of_series(const double *values, size_t count, bool is_watched)
{
    struct moments moments = moments_of_gaps(values, count, is_watched);
    /* A drift of the machine cancels in a gap, but not here, and longer batches show more of it. */
    if (is_watched && count > MOST_BATCHES) {
        moments.batches = MOST_BATCHES / 2;
        moments.error = error_of_batches(values, count, moments.mean, moments.batches);
    }
    moments.has_delays = isnormal(moments.mean) && has_delays(values, count);
    if (!moments.has_delays)
        return moments;
    struct delays delays = {0};
    for (size_t i = 0; i < count; i++)
        delays_add(&delays, values[i] / moments.mean - 1);
    moments.error = fmax(moments.error, delays_error(&delays) * fabs(moments.mean));
    return moments;
}

double median_of(double *values, size_t count)
{
    if (count == 0)
        return NAN;
    number_sort(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void moments_allow_for_rounding(struct moments *moments, double tick)
{
    /* The rounding is known, not estimated from a few batches, so it gets a normal interval. */
    enum { KNOWN_DEGREES = 1000 };
    /* A time is the difference of two readings, each rounded with a variance of tick^2 / 12. */
    const double error = tick / sqrt(6);
    if (moments->error < error &&
        moments_margin(moments) < student_critical(KNOWN_DEGREES) * error) {
        moments->error = error;
        moments->batches = KNOWN_DEGREES + 1;
    }
}

struct moments moments_scaled(struct moments moments, double factor)
{
    moments.mean *= factor;
    moments.deviation *= factor;
    moments.minimum *= factor;
    moments.maximum *= factor;
    moments.error *= factor;
    moments.batch_error *= factor;
    return moments;
}

double moments_margin(const struct moments *moments)
{
    return moments->batches < 2 ? NAN
                                : student_critical((double)(moments->batches - 1)) * moments->error;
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
