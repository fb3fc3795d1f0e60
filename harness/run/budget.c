#include "run/budget.h"

/* How far a run may overshoot the budget, through noise, and still be kept. */
static const double slack = 1.25;

/* A first run pays for cold caches and lazy loading. Above this, that no longer matters. */
static const double longest_cold_start = 0.1;

int64_t budget_steps(double seconds, double seconds_per_step, int64_t total)
{
    if (seconds_per_step * (double)total <= seconds)
        return total;
    const double fitting = seconds / seconds_per_step;
    int64_t decade = 1;
    while ((double)decade * 10 <= fitting)
        decade *= 10;
    return decade * ((double)decade * 5 <= fitting ? 5 : (double)decade * 2 <= fitting ? 2 : 1);
}

static bool try_steps(struct trial *trial, struct subject *subject, int64_t steps)
{
    return trial_run(trial, subject, steps, false, "warm-up") != NULL;
}

/* Fixed costs make a short run overstate the time per step, so each count is a safe next try. */
static int64_t grow_to_fit(struct trial *trial, struct subject *subject, double seconds,
                           int64_t total)
{
    int64_t steps = 1;
    bool is_confirmed = false;
    while (try_steps(trial, subject, steps) && steps < total) {
        const int64_t fitting = budget_steps(seconds, subject->seconds_per_step, total);
        const bool may_be_cold = subject->planned->contender->backend == BACKEND_CUDA ||
                                 subject->seconds_per_step < longest_cold_start;
        if (fitting <= steps && (steps > 1 || is_confirmed || !may_be_cold))
            break;
        is_confirmed = true;
        steps = fitting;
    }
    return steps;
}

void budget_fit(struct trial *trial, struct subject *subject, double seconds, int64_t total)
{
    if (seconds == 0 || total <= 1) {
        subject->steps = total;
        (void)try_steps(trial, subject, total);
        return;
    }
    subject->steps = grow_to_fit(trial, subject, seconds, total);
    /* An overshoot counts only if it happens twice, so that one hiccup cannot cut a case. */
    for (int strikes = 0; subject->steps > 1; strikes++) {
        if (subject->seconds_per_step * (double)subject->steps <= slack * seconds)
            return;
        if (strikes > 0)
            subject->steps = budget_steps(seconds, subject->seconds_per_step, subject->steps);
        if (!try_steps(trial, subject, subject->steps))
            return;
    }
}
