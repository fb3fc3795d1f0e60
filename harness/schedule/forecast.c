#include "schedule/forecast.h"

#include "schedule/budget.h"
#include "schedule/stop.h"

#include <math.h>
#include <string.h>

static double work_of(const struct problem_size *size)
{
    return size->work_per_step > 0 ? size->work_per_step : 1;
}

bool forecast_open(struct forecast *forecast, const struct plan *plan, struct arena *arena,
                   struct speedup_error *error)
{
    *forecast = (struct forecast){.plan = plan, .design = plan->designs[0]};
    size_t most_cases = 1;
    for (size_t e = 0; e < plan->count; e++) {
        const struct design *design = plan->designs[e];
        if (design->cases_per_problem > most_cases)
            most_cases = design->cases_per_problem;
        for (size_t p = plan->shard.index; p < design->problem_count; p += plan->shard.count)
            forecast->total_cases += design->sizes[p].runnable_cases;
    }
    forecast->paces = arena_array(arena, most_cases, sizeof *forecast->paces, error);
    return forecast->paces != NULL;
}

void forecast_start_problem(struct forecast *forecast, size_t experiment,
                            const struct planned_problem *problem)
{
    const struct design *design = forecast->plan->designs[experiment];
    if (forecast->design != design)
        memset(forecast->paces, 0, design->cases_per_problem * sizeof *forecast->paces);
    forecast->design = design;
    forecast->problem = problem->index;
    forecast->is_learning = true;
    for (size_t i = 0; i < problem->measured_count; i++)
        if (problem->cases[i].skip_reason)
            forecast->paces[i].is_known = false;
}

void forecast_learn(struct forecast *forecast, const struct measured_case *measured)
{
    const struct measured_problem *problem = measured->problem;
    if (!forecast->is_learning || !measured->is_listed || measured->status != STATUS_OK)
        return;
    /* A worker pays the first overhead again in every round, before the sample's own. */
    forecast->paces[measured - problem->cases] = (struct pace){
        true,
        measured->seconds_per_step / work_of(&forecast->design->sizes[problem->planned.index]),
        measured->first_overhead + measured->least_overhead, measured->fewest_steps,
        case_cpus(measured->planned)};
}

static double least_rounds(const struct config *config)
{
    struct stop_rule rule = {0};
    stop_rule_add(&rule, config, false);
    return (double)rule.least_rounds;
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
    const double runs = least_rounds(config) + (double)warm_up_count(design);
    /* A worker also has two short runs, which fit the budget and check answers. */
    const double short_runs = design->runner->operations->has_workers ? 2 : 0;
    const double run_seconds = seconds_per_step * (double)steps;
    const double loop_seconds =
        config->energy ? ENERGY_SETTLING_SECONDS + ENERGY_RUNS_SECONDS + run_seconds : 0;
    return runs * run_seconds + least_rounds(config) * loop_seconds +
           (runs + short_runs) * pace->overhead_seconds;
}

/* Of a problem in the current experiment, for the cases whose pace is known. */
static double problem_seconds(const struct forecast *forecast, size_t problem, size_t *paced_cases)
{
    const struct design *design = forecast->design;
    double seconds = 0;
    for (size_t i = 0; i < design->cases_per_problem; i++) {
        if (forecast->paces[i].is_known) {
            seconds += case_seconds(design, &design->sizes[problem], &forecast->paces[i]);
            ++*paced_cases;
        }
    }
    return seconds;
}

/* A round of `explain` runs each case, and for each one on several CPUs copies of a serial one,
 * which is taken to be the slowest. This is its cost in usual rounds. */
static double explaining_share(const struct forecast *forecast)
{
    const struct design *design = forecast->design;
    double all = 0;
    double slowest_serial = 0;
    size_t wide = 0;
    for (const struct pace *each = forecast->paces;
         each < forecast->paces + design->cases_per_problem; each++) {
        if (!each->is_known)
            continue;
        const double seconds = case_seconds(design, &design->sizes[forecast->problem], each);
        all += seconds;
        slowest_serial = fmax(slowest_serial, each->cpus == 1 ? seconds : 0);
        wide += each->cpus > 1;
    }
    return all > 0 ? 1 + (double)wide * slowest_serial / all : 0;
}

struct problem_forecast forecast_finish_problem(struct forecast *forecast)
{
    const struct design *design = forecast->design;
    size_t paced_cases = 0;
    const double seconds = problem_seconds(forecast, forecast->problem, &paced_cases);
    const double warm_ups = (double)warm_up_count(design);
    const double round = seconds / (least_rounds(&design->config) + warm_ups);
    forecast->seconds_done += seconds;
    forecast->cases_done += forecast->design->sizes[forecast->problem].runnable_cases;
    forecast->is_learning = false;
    const double explaining = design->config.explain ? (double)explain_rounds(&design->config) *
                                                           round * explaining_share(forecast)
                                                     : 0;
    return (struct problem_forecast){seconds, round, round * warm_ups, explaining};
}

double forecast_seconds_left(const struct forecast *forecast, double elapsed)
{
    const struct plan *plan = forecast->plan;
    size_t paced_cases = 0;
    double seconds = fmax(elapsed, problem_seconds(forecast, forecast->problem, &paced_cases));
    for (size_t p = forecast->problem + plan->shard.count; p < forecast->design->problem_count;
         p += plan->shard.count)
        seconds += problem_seconds(forecast, p, &paced_cases);

    /* A case that has not been seen yet is taken to be an average one. */
    const double seen = (double)(paced_cases + forecast->cases_done);
    if (seen == 0)
        return -1;
    const double unseen = fmax(0, (double)forecast->total_cases - seen);
    return seconds - elapsed + unseen * (seconds + forecast->seconds_done) / seen;
}
