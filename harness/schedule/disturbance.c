#include "schedule/disturbance.h"

#include <math.h>

static const double ordinary_share = 0.05;

/* Linux counts in hundredths of a second, so one tick proves nothing. With the upper limit, a
 * disturbance counts for up to a second of work after its end, which bridges the gaps within it. */
static const double alarming_seconds = 0.015, most_excess_seconds = 0.065;

static const double patience_in_durations = 4;

/* Page's cumulative sum, which notices heavy stealing at once and light stealing in time. */
bool disturbance_observe(struct steal_spell *disturbance, struct cpu_seconds reading)
{
    if (disturbance->has_reading) {
        const double stolen = reading.stolen - disturbance->latest.stolen;
        const double worked = reading.worked - disturbance->latest.worked;
        const double excess = disturbance->excess + stolen - ordinary_share * (stolen + worked);
        disturbance->excess = fmin(fmax(excess, 0), most_excess_seconds);
    }
    disturbance->has_reading = true;
    disturbance->latest = reading;
    return disturbance->excess > alarming_seconds;
}

bool disturbance_pay(struct steal_spell *disturbance, double sample_seconds, double duration)
{
    if (disturbance->seconds_discarded + sample_seconds >= patience_in_durations * duration)
        return false;
    disturbance->seconds_discarded += sample_seconds;
    return true;
}
