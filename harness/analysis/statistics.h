/* The mean of a series of values and its standard error, and Student's t. */
#ifndef ANALYSIS_STATISTICS_H
#define ANALYSIS_STATISTICS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* One minus the confidence of every interval. */
#define SIGNIFICANCE 0.05

/* A value with its bounds; NaN where they do not apply. */
struct estimate {
    double value, low, high;
};

/* What does not exist is NaN: everything for no values, the deviation for one. */
struct moments {
    size_t count;
    double mean, deviation, minimum, maximum;
    double error;   /* the standard error of the mean */
    size_t batches; /* how many independent values that rests on */

    /* Only for values in order of time. */
    double batch_error; /* `error` before any widening; NaN for MOST_BATCHES values or fewer */
    bool has_delays;    /* see series_has_delays */
};

#define NO_MOMENTS                                \
    {                                             \
        0, NAN, NAN, NAN, NAN, NAN, 0, NAN, false \
    }

/* Of independent values. */
struct moments moments_of(const double *values, size_t count);

enum { MOST_BATCHES = 10, MOST_STRETCHES = 40 };

/* A machine stays fast or slow for seconds, so neighbours in time agree more than independent
 * values would. The error of such a series therefore comes from the means of consecutive batches.
 * This is what that error must be multiplied by where even the batches are correlated; else 1. */
double series_widening(const double *values, size_t count);

/* With the error of the batches, widened. For the gaps within adjacent pairs, in order of time. */
struct moments moments_of_gaps(const double *values, size_t count);

/* Whether the values pile up at one end, as when other work delays some of them. How many it delays
 * can hold for a whole run and differ in the next, which no number of samples would show. */
bool series_has_delays(const double *values, size_t count);

/* Sums up how far such values lie from their mean, which gives a floor for the mean's relative
 * error. A zeroed one is empty. */
struct delays {
    double squares;
    size_t count;
};

void delays_add(struct delays *delays, double relative_distance);
double delays_error(const struct delays *delays);

/* For one case's samples: like moments_of_gaps, but with that floor if they have delays. */
struct moments moments_of_series(const double *values, size_t count);

/* A clock that ticks coarsely can give the same time again and again, and repeating does not
 * average that rounding away. Makes the interval no narrower than the rounding by one `tick`. */
void moments_allow_for_rounding(struct moments *moments, double tick);

/* The same values in another unit. */
struct moments moments_scaled(struct moments moments, double factor);

/* Half the width of the mean's 95% interval; NaN for fewer than two values. */
double moments_margin(const struct moments *moments);

/* Sorts the values. */
double median_of(double *values, size_t count);

/* The probability that Student's t exceeds `t`. */
double student_tail(double t, double degrees);

/* The t that is exceeded with probability SIGNIFICANCE / 2. */
double student_critical(double degrees);

#endif
