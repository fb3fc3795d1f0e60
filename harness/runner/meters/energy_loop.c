#include "runner/meters/energy_loop.h"

#include "base/clock.h"

#include <math.h>

/* In a lap this long, the initial rise of power is negligible, so even the first lap counts. */
static const double long_lap_seconds = 10;

/* Set-up that takes less than this share of the loop's time is not measured separately. */
static const double negligible_share = 0.02;

struct laps laps_begin(void)
{
    const int64_t now = clock_nanoseconds();
    return (struct laps){.period = {now, now}};
}

bool laps_continue(struct laps *laps, double run_seconds, double wanted_seconds)
{
    laps->period.end = clock_nanoseconds();
    laps->count++;
    laps->run_seconds += run_seconds;
    const double seconds = period_seconds(laps->period);
    if (laps->is_settled)
        return seconds < wanted_seconds;
    if (seconds >= long_lap_seconds)
        return false;
    if (seconds >= ENERGY_SETTLING_SECONDS)
        *laps = (struct laps){{laps->period.end, laps->period.end}, .is_settled = true};
    return true;
}

static double share_of_runs(const struct energy_loop *loop)
{
    return loop->runs.run_seconds / period_seconds(loop->runs.period);
}

bool energy_loop_needs_resets(const struct energy_loop *loop)
{
    const double share = share_of_runs(loop);
    return share >= ENERGY_LEAST_SHARE && share < 1 - negligible_share;
}

bool energy_loop_run_watts(const struct energy_loop *loop, double runs_watts, double gap_watts,
                           double *watts, struct speedup_error *error)
{
    const double share = share_of_runs(loop);
    if (!(share >= ENERGY_LEAST_SHARE))
        return SPEEDUP_FAIL(error,
                            "the runs took under %g%% of the loop, too little to tell from the "
                            "set-up between them; give each run more steps",
                            100 * ENERGY_LEAST_SHARE);
    *watts = isnan(gap_watts) ? runs_watts : (runs_watts - (1 - share) * gap_watts) / share;
    return *watts > 0 ||
           SPEEDUP_FAIL(error, "the set-up between the runs accounts for all that was counted; "
                               "give each run more steps");
}

double energy_loop_longest_seconds(double lap_seconds)
{
    /* Each of the four stages ends with a whole lap. */
    return 2 * ENERGY_SETTLING_SECONDS + ENERGY_RUNS_SECONDS + ENERGY_RESETS_SECONDS +
           4 * lap_seconds;
}
