/* One run of a case: its build, its process, its log, and what it tells of the case's cost. */
#include "schedule/sample.h"

#include "base/file.h"
#include "runner/build/builder.h"
#include "schedule/progress.h"

#include <inttypes.h>
#include <string.h>

static int count_threaded_ranks(const struct planned_case *planned)
{
    const struct planned_implementation *implementation = planned->implementation;
    const bool has_cpus = !implementation->backend->device &&
                          !implementation_offloads(implementation->entry->name) &&
                          planned->nodes == 1 && !planned->is_oversubscribed;
    return has_cpus && planned->threads > 1 ? planned->processors / planned->threads : 0;
}

struct repetition case_repetition(const struct measured_case *measured, int64_t steps,
                                  bool is_reduced)
{
    const struct measured_problem *problem = measured->problem;
    const struct planned_case *planned = measured->planned;
    struct repetition repetition = case_plain_repetition(problem->design, planned);
    repetition.problem = problem->planned.index;
    repetition.is_reduced = is_reduced;
    repetition.steps = steps;
    repetition.threaded_ranks = count_threaded_ranks(planned);
    repetition.cutoff_seconds = measured->cutoff_seconds;
    repetition.instruments = measured->instruments;
    repetition.placement.turn = problem->round;
    noise_place(&problem->scheduler->noise, &repetition.placement);
    return repetition;
}

void case_retire(const struct measured_case *measured)
{
    const struct repetition repetition = case_repetition(measured, 0, false);
    runner_retire(measured->problem->runner, &repetition);
}

void case_fail(struct measured_case *measured, enum status status, struct buffer *reason)
{
    measured->status = status;
    measured->reason = measured_text(measured->problem, reason);
    /* A finished case may still fail while it checks another, and then needs one more row. */
    if (status_is_failure(status) && measured->is_listed)
        measured->is_finished = false;
    /* A runner that finds the mismatch itself also knows whether its worker is still sound. */
    if (status == STATUS_MISMATCH && !measured->problem->runner->operations->checks_answers)
        case_retire(measured);
    /* A search expects some of its cases to fail, and only counts them. */
    if (measured->problem->phase != PHASE_SEARCH || !measured->is_listed)
        progress_status(measured, measured->log);
}

/* For `ab --since`. A case is watched until it has given its first answer. */
static bool start_watch(const struct measured_case *measured, struct tree_watch *watch)
{
    const struct measured_problem *problem = measured->problem;
    const struct working_tree *tree =
        measured->answers ? NULL : problem->experiment->side->forbidden;
    return run_check(problem->status, tree_watch_start(watch, tree, problem->status->error));
}

static bool end_watch(const struct measured_problem *problem, struct tree_watch *watch, bool ok)
{
    const bool is_clean = tree_watch_end(watch, problem->status->error);
    problem->runner->has_refused |= !is_clean;
    return run_check(problem->status, ok && is_clean);
}

typedef bool builder_call(struct runner *runner, const struct repetition *repetition, bool keeps,
                          struct speedup_error *error);

/* The run's own time stands still meanwhile. */
static bool build_with(builder_call *call, struct measured_case *measured, bool keeps)
{
    const struct measured_problem *problem = measured->problem;
    const struct repetition repetition = case_repetition(measured, 0, false);
    if (!measured->answers)
        progress_activity(measured, "building");
    (void)scheduler_seconds(problem->scheduler);
    struct tree_watch watch;
    const bool ok = start_watch(measured, &watch) &&
                    end_watch(problem, &watch,
                              call(problem->runner, &repetition, keeps, problem->status->error));
    scheduler_end_build(problem->scheduler);
    return ok;
}

void case_request_build(struct measured_case *measured, bool keeps)
{
    const struct runner *runner = measured->problem->runner;
    if (!measured->problem->status->is_stopped && measured->status == STATUS_OK &&
        runner->builder && builder_jobs(runner) > 1)
        (void)build_with(builder_request, measured, keeps);
}

/* A GPU takes half a second to start, which can pass while the compilers work. */
static bool build_and_start(struct measured_case *measured, bool keeps)
{
    struct measured_problem *problem = measured->problem;
    struct gpu_monitor *gpu = &problem->scheduler->noise.gpu;
    struct speedup_error *error = problem->status->error;
    const struct repetition repetition = case_repetition(measured, 0, false);
    gpu_monitor_expect_worker(gpu);
    const bool ok = run_check(problem->status, runner_start(problem->runner, &repetition, error)) &&
                    build_with(builder_provide, measured, keeps);
    const bool has_started = problem->runner->starting != NULL;
    if (!ok || !run_check(problem->status,
                          runner_await_start(problem->runner, &measured->first_overhead, error)))
        return false;
    if (has_started)
        gpu_monitor_note_worker(gpu);
    return true;
}

bool case_build(struct measured_case *measured, bool keeps)
{
    const struct measured_problem *problem = measured->problem;
    struct scheduler *scheduler = problem->scheduler;
    struct runner *runner = problem->runner;
    if (scheduler->status.is_stopped || measured->status != STATUS_OK)
        return false;
    if (!runner->builder)
        return true;
    const bool ok = builder_has_requests(runner) ? build_and_start(measured, keeps)
                                                 : build_with(builder_provide, measured, keeps);
    if (!ok || !runner->build || !runner->build->cause)
        return ok;

    struct buffer reason = {0};
    buffer_add(&reason, runner->build->cause);
    measured->log = problem->experiment->folder ? runner->build->log : NULL;
    case_fail(measured, STATUS_ERROR, &reason);
    return false;
}

/* Each run that prints something replaces the case's log, so that of a failure stays. */
static bool write_log(struct measured_case *measured, bool even_if_empty)
{
    struct measured_problem *problem = measured->problem;
    struct speedup_error *error = problem->status->error;
    const char *folder = problem->experiment->folder;
    const int64_t sitting = folder ? problem->experiment->side->admission->sitting : 1;
    struct buffer log = {0};
    problem_name(problem->design, &problem->planned, &log);
    buffer_add_char(&log, ' ');
    case_name(problem->design, measured->planned, &log);
    buffer_add_char(&log, '\n');
    const size_t heading_length = log.length;
    runner_format_log(problem->runner, &log);

    bool ok = true;
    if (folder && (even_if_empty || log.length > heading_length)) {
        if (!measured->log)
            measured->log = arena_format(
                &problem->planned.arena, error, RESULTS_LOG_FOLDER "/%sproblem-%zu-%s-%td.log",
                sitting > 1 ? path_format("sitting-%" PRId64 "-", sitting).text : "",
                problem->planned.index + 1, problem->phase == PHASE_SEARCH ? "search" : "case",
                measured - problem->cases + 1);
        ok = measured->log && folder_create(path_in(folder, RESULTS_LOG_FOLDER).text, error) &&
             file_write_in(folder, measured->log, &log, error);
    }
    buffer_free(&log);
    return ok;
}

static void note_cost(struct measured_case *measured, int64_t steps, double wall_seconds,
                      double elapsed)
{
    const struct runner *runner = measured->problem->runner;
    const double overhead = fmax(0, elapsed - wall_seconds);
    const bool is_first = measured->seconds_per_step == 0;
    if (is_first && runner->operations->has_workers)
        measured->first_overhead += overhead;
    if (is_first || overhead < measured->least_overhead)
        measured->least_overhead = overhead;
    measured->seconds_per_step = wall_seconds / fmax(1, (double)steps);
    measured->workers_lost = runner->workers_lost;
    forecast_learn(measured->problem->experiment->forecast, measured);
}

/* A new worker's context on the GPU must not be taken for another user's. */
static bool run_and_note_worker(const struct measured_case *measured,
                                const struct repetition *repetition,
                                struct measurement *measurement)
{
    struct runner *runner = measured->problem->runner;
    struct gpu_monitor *gpu = &measured->problem->scheduler->noise.gpu;
    const bool may_come =
        runner->operations->has_workers &&
        runner_may_use_device(runner, measured->planned->implementation->backend) &&
        (measured->seconds_per_step == 0 || measured->workers_lost != runner->workers_lost);
    if (may_come)
        gpu_monitor_expect_worker(gpu);
    const bool ok = runner_run(runner, repetition, measurement, measured->problem->status->error);
    if (may_come)
        gpu_monitor_note_worker(gpu);
    return ok;
}

bool case_run(struct measured_case *measured, const struct repetition *repetition,
              const char *activity, struct taken_sample *sample)
{
    struct measured_problem *problem = measured->problem;
    struct scheduler *scheduler = problem->scheduler;
    struct runner *runner = problem->runner;
    struct measurement *measurement = &sample->measurement;
    struct tree_watch watch;
    if (!case_build(measured, false))
        return false;
    progress_activity(measured, activity);
    if (!start_watch(measured, &watch))
        return false;
    sample->started = scheduler_seconds(scheduler);
    sample->energy_reason = NULL;
    const bool has_run = run_and_note_worker(measured, repetition, measurement);
    const double elapsed =
        scheduler_seconds(scheduler) - sample->started - measurement->settled_seconds;
    if (!end_watch(problem, &watch, has_run))
        return false;

    progress_warnings(measured, buffer_text(&runner->warnings));
    answer_refuse_nan(measurement);
    const bool has_failed = measurement->status != STATUS_OK;
    /* The instruments may be at fault, so only a wrong answer fails the case. */
    if (has_failed && repetition->instruments && measurement->status != STATUS_MISMATCH)
        return false;
    if (!has_failed && !repetition->is_reduced && !repetition->is_looped)
        note_cost(measured, repetition->steps, measurement->metrics[COLUMN_WALL_SECONDS], elapsed);
    /* A command's log also shows that it printed nothing before it failed. */
    return run_check(problem->status,
                     write_log(measured, has_failed && !runner->operations->has_workers)) &&
           verify_run(measured, repetition, measurement) && !problem->status->is_stopped;
}
