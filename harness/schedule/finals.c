/* Takes and records the samples that a search asks for, and hands its finalists to the rounds. */
#include "schedule/progress.h"
#include "schedule/series.h"
#include "search/search.h"

static bool measure(struct measured_case *measured, double cutoff_seconds,
                    struct evaluation *evaluation)
{
    struct measured_problem *problem = measured->problem;
    const struct design *design = problem->design;
    struct taken_sample sample;
    measured->is_finished = false;
    measured->cutoff_seconds = cutoff_seconds;
    measured->steps = measured->planned->input->steps;
    if (problem->runner->operations->has_workers && !problem->runner->operations->warms_up)
        case_fit_budget(measured, design->config.max_seconds, measured->steps);
    const bool has_sample = sample_take(measured, SAMPLE_SEARCH, measured->steps, &sample);
    measured->cutoff_seconds = 0;
    if (has_sample) {
        evaluation->value =
            measurement_metric(&sample.measurement, (size_t)design->objective.metric);
        evaluation->wall_seconds = sample.measurement.metrics[COLUMN_WALL_SECONDS];
        evaluation->energy_reason = sample.energy_reason;
        if (!recording_hold(measured, &sample))
            return false;
        verify_cases(problem);
    }
    return recording_add(measured, NULL) && recording_sync(problem->experiment);
}

static void announce(struct measured_case *measured)
{
    const struct measured_experiment *experiment = measured->problem->experiment;
    if (!recording_find(measured, recording_admitted(experiment)->stored.searched))
        case_request_build(measured, false);
}

static bool evaluate(struct measured_case *measured, double cutoff_seconds,
                     struct evaluation *evaluation)
{
    const struct measured_experiment *experiment = measured->problem->experiment;
    const struct stored_case *stored =
        recording_resume(measured, recording_admitted(experiment)->stored.searched);
    if (!stored && !measure(measured, cutoff_seconds, evaluation))
        return false;
    if (stored && stored->sample_count > 0) {
        evaluation->value = stored->samples->metrics[experiment->design->objective.metric];
        evaluation->wall_seconds = stored->samples->metrics[COLUMN_WALL_SECONDS];
    }
    evaluation->is_resumed = stored != NULL;
    measured->own_rounds = ALL_ROUNDS; /* a late failure is still the search's */
    measured->is_finished = true;
    return true;
}

/* A case may have failed after its turn, while it checked another. */
static bool record_late_failures(const struct search *search)
{
    for (size_t i = 0; i < search->problem->planned.measured_count; i++)
        if (search->evaluations[i].is_tried && !search->problem->cases[i].is_finished &&
            !recording_add(&search->problem->cases[i], NULL))
            return false;
    return true;
}

static void pass_on_failures(struct measured_problem *finals, const struct finalists *finalists)
{
    for (size_t i = 0; i < finalists->count; i++) {
        const struct search_failure *failure = &finalists->failures[i];
        if (!failure->reason)
            continue;
        struct buffer reason = {0};
        buffer_add(&reason, failure->reason);
        finals->cases[i].status = failure->status;
        finals->cases[i].reason = measured_text(finals, &reason);
        if (status_is_failure(failure->status))
            progress_status(&finals->cases[i], failure->log);
    }
}

bool finals_open(struct measured_problem *finals, struct measured_experiment *experiment,
                 size_t index)
{
    static const struct search_operations operations = {measured_problem_add_case, announce,
                                                        evaluate, progress_search};
    const struct design *design = experiment->design;
    struct measured_problem searched;
    struct search search;
    struct finalists finalists;
    const bool ok =
        measured_problem_open(&searched, experiment, index, PHASE_SEARCH, search_source(design)) &&
        recording_open(experiment) && search_run(&search, &searched, &operations) &&
        record_late_failures(&search) && search_choose_finalists(&search, &finalists) &&
        measured_problem_open(finals, experiment, index, PHASE_MEASURE,
                              source_picks(finalists.picks, finalists.count));
    if (ok)
        pass_on_failures(finals, &finalists);
    /* Where a worker keeps nothing of a case, the first round can save starting another. */
    if (!design->runner->operations->warms_up)
        runner_stop(design->runner);
    problem_free(&searched.planned);
    return ok;
}
