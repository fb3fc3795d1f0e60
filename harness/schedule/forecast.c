#include "schedule/forecast.h"

#include "schedule/stop.h"

#include <math.h>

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

static double work_of(const struct problem_size *size)
{
    return size->work_per_step > 0 ? size->work_per_step : 1;
}

struct pace forecast_pace(const struct problem_size *size, double seconds_per_step,
                          double overhead_seconds)
{
    return (struct pace){true, seconds_per_step / work_of(size), overhead_seconds, 0};
}

static double least_rounds(const struct config *config)
{
    struct stop_rule rule = {0};
    stop_rule_add(&rule, config, false);
    return (double)rule.least_rounds;
}

/* A command has its `warmups`. Any other case has one, and two short runs that fit the budget and
 * check answers. */
static double warm_ups(const struct design *design)
{
    return design->runs_programs ? (double)design->config.warmups : 1;
}

static double short_runs(const struct design *design)
{
    return design->runs_programs ? 0 : 2;
}

static double case_seconds(const struct design *design, const struct problem_size *size,
                           const struct pace *pace)
{
    const struct config *config = &design->config;
    const double seconds_per_step = pace->seconds_per_work * work_of(size);
    const double budget = fmax(config->max_seconds, LEAST_BUDGET_SECONDS);
    int64_t steps = config->max_seconds > 0 && size->steps > 1
                        ? budget_steps(budget, seconds_per_step, size->steps)
                        : size->steps;
    if (steps < pace->fewest_steps)
        steps = pace->fewest_steps < size->steps ? pace->fewest_steps : size->steps;
    const double runs = least_rounds(config) + warm_ups(design);
    const double run_seconds = seconds_per_step * (double)steps;
    const double loop_seconds =
        config->energy ? ENERGY_SETTLING_SECONDS + ENERGY_RUNS_SECONDS + run_seconds : 0;
    return runs * run_seconds + least_rounds(config) * loop_seconds +
           (runs + short_runs(design)) * pace->overhead_seconds;
}

/* Of a problem in the current experiment, for the cases whose pace is known. */
static double problem_seconds(const struct forecast *forecast, size_t problem, size_t *paced_cases)
{
    const struct planned_experiment *planned = forecast->plan->experiments[forecast->experiment];
    double seconds = 0;
    for (size_t i = 0; i < planned->design.cases_per_problem; i++) {
        if (forecast->paces[i].is_known) {
            seconds +=
                case_seconds(&planned->design, &planned->sizes[problem], &forecast->paces[i]);
            ++*paced_cases;
        }
    }
    return seconds;
}

double forecast_problem(const struct forecast *forecast)
{
    size_t paced_cases = 0;
    return problem_seconds(forecast, forecast->problem, &paced_cases);
}

double forecast_round(const struct forecast *forecast)
{
    const struct design *design = &forecast->plan->experiments[forecast->experiment]->design;
    return forecast_problem(forecast) / (least_rounds(&design->config) + warm_ups(design));
}

double forecast_warm_ups(const struct forecast *forecast)
{
    const struct design *design = &forecast->plan->experiments[forecast->experiment]->design;
    return forecast_round(forecast) * warm_ups(design);
}

double forecast_seconds_left(const struct forecast *forecast, double elapsed)
{
    const struct plan *plan = forecast->plan;
    size_t paced_cases = 0;
    double seconds = fmax(elapsed, problem_seconds(forecast, forecast->problem, &paced_cases));
    for (size_t p = forecast->problem + plan->shard.count;
         p < plan->experiments[forecast->experiment]->design.problem_count; p += plan->shard.count)
        seconds += problem_seconds(forecast, p, &paced_cases);

    /* A case that has not been seen yet is taken to be an average one. */
    const double seen = (double)(paced_cases + forecast->cases_done);
    if (seen == 0)
        return -1;
    const double unseen = fmax(0, (double)forecast->total_cases - seen);
    return seconds - elapsed + unseen * (seconds + forecast->seconds_done) / seen;
}
