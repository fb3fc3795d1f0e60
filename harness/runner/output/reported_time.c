#include "runner/output/value.h"

/* A program's clock may run this much faster than ours, as one that assumes a frequency does. */
static const double clock_slack = 1.01;

/* The tick of times() and of many Fortran clocks. The next coarser one in use is a second. */
static const double coarse_tick = 0.01;

/* A clock with a finer tick resolves any time that is long enough to measure. */
static const double fine_tick = 1e-6;

/* Zeros at the end may be a format's padding, as in 0.020000 from a clock that counts hundredths.
 * A fine clock gives them only by chance, and a case has the finest resolution of its samples. */
static double resolution_of(const struct duration *duration, double wall_seconds)
{
    if (duration->last_nonzero_digit < fine_tick)
        return duration->last_digit;
    const bool may_count_seconds =
        duration->last_nonzero_digit >= 1 && wall_seconds > fmax(0.5, duration->seconds - 1);
    return fmax(duration->last_digit,
                may_count_seconds ? 1 : fmin(duration->last_nonzero_digit, coarse_tick));
}

bool reported_time_record(const struct duration *duration, struct measurement *measurement)
{
    if (!(duration->seconds >= 1e-15 && duration->seconds <= 1e15))
        return SPEEDUP_FAIL(&measurement->cause,
                            "the time must be a number of seconds above 0, not %g",
                            duration->seconds);

    const double wall_seconds = measurement->metrics[COLUMN_WALL_SECONDS];
    double resolution = resolution_of(duration, wall_seconds);
    if (duration->seconds - resolution > clock_slack * wall_seconds) {
        measurement->flags |= FLAG_EXCEEDS_WALL_TIME;
        resolution = duration->last_digit; /* no clock's ticks explain such a time */
    }
    measurement->metrics[COLUMN_SECONDS] = duration->seconds;
    measurement->metrics[COLUMN_RESOLUTION_SECONDS] = fmin(fmax(resolution, 1e-30), 1e15);
    return true;
}

const char *reported_time_likely_cause(const struct measurement *measurement,
                                       const struct duration *duration, int threads,
                                       bool has_other_matches)
{
    const double ratio = (duration->seconds - measurement->metrics[COLUMN_RESOLUTION_SECONDS]) /
                         measurement->metrics[COLUMN_WALL_SECONDS];
    if (threads > 1 && ratio <= clock_slack * threads)
        return "it is probably CPU time summed over the threads, as clock() gives";
    if (has_other_matches)
        return "several lines match, and 'take' may pick another quantity, or add times that "
               "overlap";
    if (!duration->has_unit && ratio > 16)
        return "it is probably in another unit than seconds, or another quantity";
    return "it may be CPU time summed over threads or processes, as clock() gives, or simulated";
}
