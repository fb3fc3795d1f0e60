#include "schedule/budget.h"

#include <math.h>

/* How far a run may overshoot the budget, through noise, and still be kept. */
static const double slack = 1.25;

/* A first run pays for cold caches and lazy loading. Above this, that no longer matters. */
static const double longest_cold_start = 0.1;

/* The limit of a scaled time over the true one. The manual promises 10%; the rest is for noise. */
static const double most_bias = 1.05;

/* A run of this many times one step's time dilutes any fixed cost enough. The limit ends the search
 * for a plug-in whose reported time does not grow with its steps. */
static const double most_growth = 50;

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

struct step_search {
    const struct budget *budget;
    bool has_failed;
    int64_t latest_steps;
    struct budget_run latest;
    struct budget_run single; /* the quickest run of one step */
};

static bool try_steps(struct step_search *search, int64_t steps, int64_t fallback)
{
    const struct budget *budget = search->budget;
    search->latest_steps = steps;
    search->has_failed = !budget->run(budget->context, steps, fallback, &search->latest);
    if (!search->has_failed && steps == 1 && search->latest.seconds < search->single.seconds)
        search->single = search->latest;
    return !search->has_failed;
}

/* The first of 1, 2, 5, 10, ... that is at least `steps`, or else `total`. */
static int64_t round_up(int64_t steps, int64_t total)
{
    int64_t count = 1;
    for (int place = 0; count < steps; place++) {
        if (count > total / 2 || count > INT64_MAX / 3)
            return total;
        count = place % 3 == 1 ? count / 2 * 5 : count * 2;
    }
    return count < total ? count : total;
}

/* ---- What fits ------------------------------------------------------------------------------- */

static int64_t declared_fewest(const struct step_search *search)
{
    const struct budget *budget = search->budget;
    return budget->is_timed ? round_up(search->latest.fewest_steps, budget->total) : 1;
}

/* How many steps fit, up to `most`, at the pace of the latest run. */
static int64_t fitting_steps(const struct step_search *search, int64_t most)
{
    const double seconds_per_step = search->latest.wall_seconds / (double)search->latest_steps;
    const double seconds = fmax(search->budget->seconds, LEAST_BUDGET_SECONDS);
    const int64_t fitting = budget_steps(seconds, seconds_per_step, most);
    return fitting > declared_fewest(search) ? fitting : declared_fewest(search);
}

/* Fixed costs make a short run overstate the time per step, so each count is a safe next try. */
static void grow_to_fit(struct step_search *search)
{
    const struct budget *budget = search->budget;
    int64_t steps = 1;
    bool is_confirmed = false;
    while (try_steps(search, steps, 0) && steps < budget->total) {
        const int64_t fitting = fitting_steps(search, budget->total);
        const bool may_be_cold =
            budget->starts_slowly || search->latest.wall_seconds < longest_cold_start;
        if (fitting <= steps && (steps > 1 || is_confirmed || !may_be_cold))
            break;
        is_confirmed = true;
        steps = fitting;
    }
}

static bool overshoots(const struct step_search *search)
{
    const int64_t steps = search->latest_steps;
    return !search->has_failed && search->latest.wall_seconds > slack * search->budget->seconds &&
           fitting_steps(search, steps) < steps;
}

/* An overshoot counts only if it happens twice, so that one hiccup cannot cut a case. */
static void shrink_to_fit(struct step_search *search)
{
    if (overshoots(search))
        (void)try_steps(search, search->latest_steps, 0);
    while (overshoots(search))
        (void)try_steps(search, fitting_steps(search, search->latest_steps), 0);
}

/* ---- What scales, where the implementation does not say -------------------------------------- */

struct timed_steps {
    int64_t steps;
    struct budget_run run;
};

/* A line through the times of one step and of more gives a fixed cost and a cost per step. What is
 * paid once for each block of steps shows as fixed too, which errs on the long side. */
static bool scales(const struct step_search *search, const struct timed_steps *longer,
                   int64_t steps)
{
    const double single = search->single.seconds;
    const double per_step = fmax(0, longer->run.seconds - single) / (double)(longer->steps - 1);
    const double fixed = single - per_step;
    return per_step + fixed / (double)steps <=
           most_bias * (per_step + fixed / (double)search->budget->total);
}

/* Runs the next round count, if there is time for it. */
static bool lengthen(struct step_search *search, struct timed_steps *longer, int64_t fallback)
{
    const struct budget *budget = search->budget;
    const int64_t steps = round_up(longer->steps + 1, budget->total);
    const double expected = longer->run.wall_seconds * (double)steps / (double)longer->steps;
    if (longer->run.wall_seconds >
            most_growth * fmax(budget->seconds, search->single.wall_seconds) ||
        (budget->timeout > 0 && expected > budget->timeout / 2) ||
        !try_steps(search, steps, fallback))
        return false;
    *longer = (struct timed_steps){steps, search->latest};
    return true;
}

static int64_t grow_to_scale(struct step_search *search)
{
    int64_t steps = search->latest_steps;
    struct timed_steps longer = {steps, search->latest};
    if (steps == 1 && !lengthen(search, &longer, steps))
        return steps;
    while (steps < search->budget->total && !scales(search, &longer, steps)) {
        /* Noise only adds time, and in the single step it would pass for a fixed cost. */
        if (!try_steps(search, 1, 0) || scales(search, &longer, steps) ||
            (longer.steps == steps && !lengthen(search, &longer, steps)))
            break;
        steps = longer.steps;
    }
    return steps;
}

struct budget_choice budget_choose(const struct budget *budget)
{
    struct step_search search = {.budget = budget, .single.seconds = INFINITY};
    if (budget->seconds == 0 || budget->total <= 1) {
        (void)try_steps(&search, budget->total, 0);
        return (struct budget_choice){budget->total, 0};
    }
    grow_to_fit(&search);
    shrink_to_fit(&search);
    const int64_t fitting = search.latest_steps;
    if (search.has_failed || !budget->is_timed)
        return (struct budget_choice){fitting, 0};
    if (search.latest.fewest_steps > 0 || fitting == budget->total)
        return (struct budget_choice){fitting, declared_fewest(&search)};

    const int64_t steps = grow_to_scale(&search);
    if (search.latest_steps != steps)
        (void)try_steps(&search, steps, 0);
    return (struct budget_choice){steps, steps > fitting ? steps : 0};
}
