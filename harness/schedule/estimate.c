#include "schedule/estimate.h"

#include "schedule/budget.h"
#include "schedule/stop.h"

#include <math.h>

/* Long enough to tell the time per step, and short enough for hundreds of cases. */
static const double estimate_seconds = 0.01;

/* What a search and its finalists cost, in units of measuring its first case. */
static double search_factor(const struct design *design)
{
    const struct search_settings *search = &design->config.search;
    if (!search->node)
        return 1;
    double tried = 1;
    for (size_t i = 0; i < design->listed_count; i++)
        tried = fmax(tried, fmin(design->listed[i]->combinations, (double)search->evaluations));
    const double runs_each = design->runner->operations->runs_programs ? 1 : 2;
    return fmin(tried, (double)search->finalists + 1) +
           tried * runs_each / (double)(design->config.repeats + 1);
}

static bool estimate_problem(struct trial *trial, const struct plan *plan, size_t index,
                             double *seconds)
{
    struct progress *progress = &trial->session->progress;
    const bool ok = trial_open(trial, &plan->machine, index, source_of(trial->design));
    if (ok) {
        progress_start_problem(progress, &trial->at);
        for (size_t i = 0; i < trial->problem.measured_count; i++)
            budget_fit(trial, &trial->cases[i], estimate_seconds,
                       trial->cases[i].planned->input->steps);
        *seconds += forecast_problem(&progress->forecasts[0]) * search_factor(trial->design);
        progress_finish_problem(progress, &trial->at, NULL);
    }
    problem_free(&trial->problem);
    return ok && !trial->session->is_stopped;
}

bool run_estimate(const struct plan *plan, double *seconds, double *total,
                  struct speedup_error *error)
{
    struct session session = {.progress = {.hides_time_left = true}, .error = error};
    struct stop_rule longest = {0};
    bool ok = progress_add_side(&session.progress, plan, NULL, error);
    *total = 0;
    for (size_t e = 0; ok && e < plan->count; e++) {
        const struct design *design = &plan->experiments[e]->design;
        for (size_t p = plan->shard.index; ok && p < design->problem_count; p += plan->shard.count)
            ok = estimate_problem(&(struct trial){&session, design, .at = {.experiment = e}}, plan,
                                  p, &seconds[e]);
        runner_stop(design->runner);
        stop_rule_add(&longest, &design->config, false);
        *total += seconds[e];
    }
    *total = fmax(*total, longest.least_seconds);
    session_close(&session);
    return ok;
}
