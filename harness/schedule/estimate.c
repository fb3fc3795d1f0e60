#include "schedule/estimate.h"

#include "schedule/budget.h"
#include "schedule/stop.h"

#include <math.h>

/* Long enough to tell the time per step, and short enough for hundreds of cases. */
static const double estimate_seconds = 0.01;

/* `duration` stretches only the rounds. */
struct cost {
    double rounds, before_rounds;
};

static double cases_tried(const struct design *design)
{
    double tried = 1;
    for (size_t i = 0; design->config.search.node && i < design->listed_count; i++)
        tried = fmax(tried, fmin(design->listed[i]->combinations,
                                 (double)design->config.search.evaluations));
    return tried;
}

/* How many builds a search makes for each one that its first cases need. */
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
    return fmin(most, cases_tried(design));
}

/* Of a search, only the first case has been tried. It stands for the others and the finalists. */
static void add_cost(const struct design *design, const struct forecast *forecast,
                     double build_seconds, struct cost *cost)
{
    const struct search_settings *search = &design->config.search;
    const double finalists = fmin(cases_tried(design), (double)search->finalists + 1);
    const double runs_per_try = !search->node ? 0 : design->runs_programs ? 1 : 2;
    cost->rounds += finalists * (forecast_problem(forecast) - forecast_warm_ups(forecast));
    cost->before_rounds += finalists * forecast_warm_ups(forecast) +
                           cases_tried(design) * runs_per_try * forecast_round(forecast) +
                           builds_tried(design) * build_seconds;
}

static bool estimate_problem(struct trial *trial, const struct plan *plan, size_t index,
                             struct cost *cost)
{
    struct session *session = trial->session;
    struct progress *progress = &session->progress;
    const bool ok = trial_open(trial, &plan->machine, index, source_of(trial->design));
    if (ok) {
        session->build_seconds = 0;
        progress_start_problem(progress, &trial->at);
        for (size_t i = 0; i < trial->problem.measured_count; i++)
            budget_fit(trial, &trial->cases[i], estimate_seconds,
                       trial->cases[i].planned->input->steps);
        add_cost(trial->design, &progress->forecasts[0], session->build_seconds, cost);
        progress_finish_problem(progress, &trial->at, NULL);
    }
    problem_free(&trial->problem);
    return ok && !session->is_stopped;
}

bool run_estimate(const struct plan *plan, double *seconds, double *total,
                  struct speedup_error *error)
{
    struct session session = {.progress = {.hides_time_left = true}, .error = error};
    struct stop_rule longest = {0};
    struct cost all = {0};
    bool ok = progress_add_side(&session.progress, plan, NULL, error);
    for (size_t e = 0; ok && e < plan->count; e++) {
        const struct design *design = &plan->experiments[e]->design;
        struct cost cost = {0};
        for (size_t p = plan->shard.index; ok && p < design->problem_count; p += plan->shard.count)
            ok = estimate_problem(&(struct trial){&session, design, .at = {.experiment = e}}, plan,
                                  p, &cost);
        runner_stop(design->runner);
        stop_rule_add(&longest, &design->config, false);
        seconds[e] = cost.before_rounds + cost.rounds;
        all.before_rounds += cost.before_rounds;
        all.rounds += cost.rounds;
    }
    *total = all.before_rounds + fmax(all.rounds, longest.least_seconds);
    session_close(&session);
    return ok;
}
