/* Means, and ratios of means with their uncertainty.
 *
 * A ratio is judged by its logarithm, whose variance is the sum of the two means' squared relative
 * errors (the delta method), against Student's t with Welch's degrees of freedom. Unlike a
 * bootstrap, this keeps its coverage at five samples. */
#ifndef ANALYSIS_STATISTICS_H
#define ANALYSIS_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

/* One minus the confidence of every interval. */
#define SIGNIFICANCE 0.05

/* What does not exist is NaN: everything for no values, the deviation for one. */
struct moments {
    size_t count;
    double mean, deviation, minimum, maximum;
    double error;   /* the standard error of the mean */
    size_t batches; /* how many independent values that rests on */
};

/* Of independent values. */
struct moments moments_of(const double *values, size_t count);

enum { MOST_BATCHES = 10, MOST_STRETCHES = 40 };

/* Of values in order of time. A machine stays fast or slow for seconds, so neighbours agree more
 * than independent values would; the error comes from the means of consecutive batches instead. */
struct moments moments_of_batches(const double *values, size_t count);

/* What that error must be multiplied by, where even the batches are not independent; else 1. */
double series_widening(const double *values, size_t count);

/* Of batches, and so widened. For the gaps within adjacent pairs, which met the same load. */
struct moments moments_of_gaps(const double *values, size_t count);

/* Whether the values pile up at one end, as when other work delays some of them. How many it delays
 * can hold for a whole run and differ in the next, which no number of samples would show. */
bool series_has_delays(const double *values, size_t count);

/* Gives the least relative error of such values' mean, from their distances to it. Starts zeroed.
 */
struct delays {
    double squares;
    size_t count;
};

void delays_add(struct delays *delays, double relative_distance);
double delays_error(const struct delays *delays);

/* Of one case's samples: as of gaps, with at least the error of their delays. */
struct moments moments_of_series(const double *values, size_t count);

/* Sorts the values. */
double median_of(double *values, size_t count);

/* The probability that Student's t exceeds `t`. */
double student_tail(double t, double degrees);

/* The t that is exceeded with probability SIGNIFICANCE / 2. */
double student_critical(double degrees);

struct ratio {
    double value;
    double log_error; /* standard error of log(value); NaN if either side has one sample */
    double degrees;
};

/* Of two independent sets of positive values. The value is NaN unless both means are above 0. */
struct ratio ratio_of(const struct moments *numerator, const struct moments *denominator);

/* The geometric mean of the ratios of pairs, from their logarithms in order of time. */
struct ratio ratio_of_pairs(const double *log_ratios, size_t count);

/* A weighted geometric mean of independent ratios, taken one at a time. A zeroed one is empty. */
struct geometric_mean {
    double weights, logs, variance;
    double variance_spread; /* the denominator of Welch and Satterthwaite's degrees of freedom */
};

void geometric_mean_add(struct geometric_mean *mean, struct ratio ratio, double weight);
struct ratio geometric_mean_of(const struct geometric_mean *mean);

/* The 95% interval runs from value / factor to value * factor. */
double ratio_interval_factor(struct ratio ratio);

/* The one-sided p-value for "the true ratio is above `threshold`"; NaN if it cannot be tested. */
double ratio_p_above(struct ratio ratio, double threshold);

#endif
