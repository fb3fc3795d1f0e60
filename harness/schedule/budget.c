#include "schedule/budget.h"

/* How far a run may overshoot the budget, through noise, and still be kept. */
static const double slack = 1.25;

/* A first run pays for cold caches and lazy loading. Above this, that no longer matters. */
static const double longest_cold_start = 0.1;

static bool try_steps(struct trial *trial, struct measured_case *measured, int64_t steps)
{
    return trial_run(trial, measured, steps, false, "warm-up") != NULL;
}

/* Fixed costs make a short run overstate the time per step, so each count is a safe next try. */
static int64_t grow_to_fit(struct trial *trial, struct measured_case *measured, double seconds,
                           int64_t total)
{
    int64_t steps = 1;
    bool is_confirmed = false;
    while (try_steps(trial, measured, steps) && steps < total) {
        const int64_t fitting = budget_steps(seconds, measured->seconds_per_step, total);
        const bool may_be_cold = measured->planned->implementation->backend->uses_gpu ||
                                 measured->seconds_per_step < longest_cold_start;
        if (fitting <= steps && (steps > 1 || is_confirmed || !may_be_cold))
            break;
        is_confirmed = true;
        steps = fitting;
    }
    return steps;
}

void budget_fit(struct trial *trial, struct measured_case *measured, double seconds, int64_t total)
{
    if (seconds == 0 || total <= 1) {
        measured->steps = total;
        (void)try_steps(trial, measured, total);
        return;
    }
    measured->steps = grow_to_fit(trial, measured, seconds, total);
    /* An overshoot counts only if it happens twice, so that one hiccup cannot cut a case. */
    for (int strikes = 0; measured->steps > 1; strikes++) {
        if (measured->seconds_per_step * (double)measured->steps <= slack * seconds)
            return;
        if (strikes > 0)
            measured->steps = budget_steps(seconds, measured->seconds_per_step, measured->steps);
        if (!try_steps(trial, measured, measured->steps))
            return;
    }
}
