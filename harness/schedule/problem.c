/* Sets up a problem's cases for measuring, and lets the budget and verification run them. */
#include "schedule/sample.h"

#include "schedule/budget.h"
#include "schedule/progress.h"

static bool run_for_budget(void *context, int64_t steps, int64_t fallback, struct budget_run *run)
{
    struct measured_case *measured = context;
    struct taken_sample sample;
    measured->steps = fallback > 0 ? fallback : steps;
    if (!sample_take(measured, SAMPLE_WARM_UP, steps, &sample))
        return false;
    const double *metrics = sample.measurement.metrics;
    *run = (struct budget_run){metrics[COLUMN_WALL_SECONDS], metrics[COLUMN_SECONDS],
                               sample.measurement.fewest_steps};
    return true;
}

void case_fit_budget(struct measured_case *measured, double seconds, int64_t total)
{
    const struct budget_choice choice = budget_choose(&(struct budget){
        .seconds = seconds,
        .timeout = measured->problem->design->config.timeout,
        .total = total,
        .is_timed = measured->is_listed,
        .starts_slowly = measured->planned->implementation->backend->device != NULL,
        .run = run_for_budget,
        .context = measured,
    });
    measured->steps = choice.steps;
    measured->fewest_steps = choice.fewest_steps;
    forecast_learn(measured->problem->experiment->forecast, measured);
}

static void run_for_check(struct measured_case *measured, int64_t steps, bool is_reduced)
{
    (void)sample_take(measured, is_reduced ? SAMPLE_CHECK_REDUCED : SAMPLE_CHECK, steps, NULL);
}

static void fit_for_check(struct measured_case *measured, int64_t most)
{
    case_fit_budget(measured, measured->problem->design->config.max_seconds, most);
}

void measured_problem_add_case(struct measured_problem *problem, size_t place)
{
    const struct planned_case *planned = &problem->planned.cases[place];
    const bool is_empty = planned_case_is_empty(planned);
    problem->cases[place] = (struct measured_case){
        .planned = planned,
        .problem = problem,
        .status = is_empty || planned->skip_reason ? STATUS_SKIPPED : STATUS_OK,
        .reason = planned->skip_reason,
        .steps = -1,
        .own_rounds = ALL_ROUNDS,
        .rounds = ALL_ROUNDS,
        .is_listed = place < problem->planned.measured_count,
        .is_finished = problem->phase == PHASE_SEARCH || place >= problem->planned.measured_count,
    };
    if (!is_empty)
        verify_add_case(&problem->cases[place]);
}

bool measured_problem_open(struct measured_problem *problem, struct measured_experiment *experiment,
                           size_t index, enum phase phase, struct case_source source)
{
    static const struct verify_operations operations = {run_for_check, fit_for_check, case_fail};
    struct scheduler *scheduler = experiment->scheduler;
    const struct design *design = experiment->design;
    *problem = (struct measured_problem){design,
                                         design->runner,
                                         &scheduler->status,
                                         .scheduler = scheduler,
                                         .experiment = experiment,
                                         .phase = phase};
    if (!problem_plan(design, design->runner->machine, index, source, &problem->planned,
                      scheduler->status.error) ||
        !verify_open(problem, &operations, &scheduler->answers))
        return false;
    problem->cases = measured_array(problem, problem->planned.count, sizeof *problem->cases);
    for (size_t i = 0; problem->cases && i < problem->planned.count; i++)
        measured_problem_add_case(problem, i);
    return problem->cases != NULL;
}

void measured_problem_start(const struct measured_problem *problem)
{
    forecast_start_problem(problem->experiment->forecast, problem->experiment->index,
                           &problem->planned);
    progress_start_problem(problem);
}
