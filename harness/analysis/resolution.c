#include "analysis/resolution.h"

#include <math.h>
#include <stdbool.h>

/* The rounding is known, not estimated from a few batches, so its interval is the normal one. */
enum { KNOWN_DEGREES = 1000 };

double resolution_tick(const struct moments *seconds, const struct moments *resolutions)
{
    const double tick = resolutions->minimum / seconds->mean;
    return isfinite(tick) ? tick : 0;
}

/* A time is the difference of two readings, each rounded with a variance of tick^2 / 12. */
static double error_of(double tick)
{
    return tick / sqrt(6);
}

/* One sample has no interval to widen. */
static bool is_narrower(double error, double degrees, double rounding_error)
{
    return error < rounding_error &&
           student_critical(degrees) * error < student_critical(KNOWN_DEGREES) * rounding_error;
}

void resolution_widen_interval(struct moments *time, double tick)
{
    const double error = error_of(tick) * time->mean;
    if (is_narrower(time->error, (double)time->batches - 1, error)) {
        time->error = error;
        time->batches = KNOWN_DEGREES + 1;
    }
}

void resolution_widen(struct moments *time, double tick)
{
    resolution_widen_interval(time, tick);
    if (time->deviation < tick / 2 * time->mean)
        time->deviation = tick / 2 * time->mean;
}

void resolution_widen_ratio(struct ratio *ratio, double tick, double other_tick)
{
    const double error = hypot(error_of(tick), error_of(other_tick));
    if (is_narrower(ratio->log_error, ratio->degrees, error)) {
        ratio->log_error = error;
        ratio->degrees = KNOWN_DEGREES;
    }
}
