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
    unsigned widenings; /* those that its ratios need */
};

#define NO_MOMENTS                            \
    {                                         \
        0, NAN, NAN, NAN, NAN, NAN, 0, NAN, 0 \
    }

/* Of independent values. */
struct moments moments_of(const double *values, size_t count);

enum { MOST_BATCHES = 10 };

/* Of values in order of time. Neighbours agree more than independent values would, so the error
 * comes from the means of consecutive batches. `widenings` are those of results/legacy.h. */
struct moments moments_of_series(const double *values, size_t count, unsigned widenings);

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
