#include "runner/build/builder.h"
#include "schedule/progress.h"
#include "schedule/sample.h"
#include "schedule/stop.h"

/* Long enough to tell the time per step, and short enough for hundreds of cases. */
static const double estimate_seconds = 0.01;

/* `duration` stretches only the rounds. */
struct cost {
    double rounds, beside_rounds;
};

/* By one implementation's search; 1 without a search. */
static double cases_tried(const struct design *design)
{
    double tried = 1;
    for (size_t i = 0; design->config.search.node && i < design->listed_count; i++)
        tried = fmax(tried, fmin(design->listed[i]->combinations,
                                 (double)design->config.search.evaluations));
    return tried;
}

/* How many builds in a row a search makes for each one that its first cases need. */
static double builds_tried(const struct design *design)
{
    double most = 1;
    for (size_t i = 0; i < design->listed_count; i++) {
        const parameter_set built =
            runner_build_parameters(design->runner, design->listed[i]->index);
        double builds = 1;
        for (size_t p = 0; p < design->parameter_count; p++)
            if (design->parameters[p].role == SPEEDUP_TUNING && parameter_set_has(built, p))
                builds *= (double)design->lists[p].count;
        most = fmax(most, builds);
    }
    return ceil(fmin(most, cases_tried(design)) / (double)builder_jobs(design->runner));
}

/* Of a search, only the first case has been tried. It stands for the others and the finalists. */
static void add_cost(const struct design *design, struct problem_forecast forecast,
                     double build_seconds, struct cost *cost)
{
    const struct search_settings *search = &design->config.search;
    const double finalists = fmin(cases_tried(design), (double)search->finalists + 1);
    const double runs_per_try = !search->node ? 0 : design->runner->operations->has_workers ? 2 : 1;
    cost->rounds += finalists * (forecast.total - forecast.warm_ups);
    cost->beside_rounds += finalists * (forecast.warm_ups + forecast.explaining) +
                           cases_tried(design) * runs_per_try * forecast.round +
                           builds_tried(design) * build_seconds;
}

static bool estimate_problem(struct measured_experiment *experiment, size_t index,
                             struct cost *cost)
{
    struct scheduler *scheduler = experiment->scheduler;
    const double earlier_builds = scheduler->build_seconds;
    struct measured_problem problem;
    const bool ok = measured_problem_open(&problem, experiment, index, PHASE_MEASURE,
                                          source_of(experiment->design));
    if (ok) {
        measured_problem_start(&problem);
        for (size_t i = 0; i < problem.planned.measured_count; i++)
            case_request_build(&problem.cases[i], false);
        for (size_t i = 0; i < problem.planned.measured_count; i++)
            case_fit_budget(&problem.cases[i], estimate_seconds,
                            problem.cases[i].planned->input->steps);
        add_cost(experiment->design, forecast_finish_problem(experiment->forecast),
                 scheduler->build_seconds - earlier_builds, cost);
    }
    problem_free(&problem.planned);
    return run_check(&scheduler->status, ok);
}

bool run_estimate(const struct plan *plan, const struct run_clock *clock, double *seconds,
                  double *total, struct speedup_error *error)
{
    struct scheduler scheduler;
    struct run_side side = {.plan = plan};
    struct stop_rule longest = {0};
    struct cost all = {0};
    bool ok =
        scheduler_open(&scheduler, &side, 1, clock, error) && progress_open(&scheduler, false);
    for (size_t e = 0; ok && e < plan->count; e++) {
        struct measured_experiment experiment = scheduler_experiment(&scheduler, 0, e);
        const struct design *design = experiment.design;
        struct cost cost = {0};
        for (size_t p = plan->shard.index; ok && p < design->problem_count; p += plan->shard.count)
            ok = estimate_problem(&experiment, p, &cost);
        runner_stop(design->runner);
        stop_rule_add(&longest, &design->config, false);
        seconds[e] = cost.beside_rounds + cost.rounds;
        all.beside_rounds += cost.beside_rounds;
        all.rounds += cost.rounds;
    }
    *total = all.beside_rounds + fmax(all.rounds, longest.least_seconds);
    progress_close(&scheduler);
    scheduler_close(&scheduler);
    return ok;
}
