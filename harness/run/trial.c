#include "run/trial.h"

#include "base/clock.h"
#include "base/file.h"
#include "results/sample_row.h"
#include "run/answer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool trial_open(struct trial *trial)
{
    struct planned_problem *problem = trial->problem;
    trial->subjects =
        arena_array(&problem->arena, problem->count, sizeof *trial->subjects, trial->error);
    for (size_t i = 0; trial->subjects && i < problem->count; i++) {
        const struct planned_case *planned = &problem->cases[i];
        trial->subjects[i] = (struct subject){
            .planned = planned,
            .status = planned->skip_reason ? STATUS_SKIPPED : STATUS_OK,
            .reason = planned->skip_reason,
            .steps = -1,
            .is_finished = i >= problem->measured_count,
        };
    }
    return trial->subjects != NULL;
}

/* Moves text into the problem's arena; stops the trial if it cannot. */
static const char *keep_text(struct trial *trial, struct buffer *text)
{
    const char *kept = arena_take(&trial->problem->arena, text, trial->error);
    trial->is_stopped = trial->is_stopped || !kept;
    return kept ? kept : "";
}

/* Each run replaces the case's log, and a failure is its last run. */
static void write_log(struct trial *trial, struct subject *subject, bool even_if_empty)
{
    struct buffer log = {0};
    problem_name(trial->design, trial->problem, &log);
    buffer_add_char(&log, ' ');
    case_name(trial->design, subject->planned, &log);
    buffer_add_char(&log, '\n');
    const size_t heading_length = log.length;
    executor_format_log(trial->executor, &log);

    if (trial->folder && (even_if_empty || log.length > heading_length)) {
        struct arena *scratch = &trial->executor->scratch;
        if (!subject->log)
            subject->log = arena_format(&trial->problem->arena, trial->error,
                                        RESULTS_LOG_FOLDER "/problem-%zu-case-%td.log",
                                        trial->problem->index + 1, subject - trial->subjects + 1);
        const char *folder = path_join(scratch, trial->folder, RESULTS_LOG_FOLDER, trial->error);
        const char *path =
            subject->log ? path_join(scratch, trial->folder, subject->log, trial->error) : NULL;
        trial->is_stopped = !(folder && path && folder_create(folder, trial->error) &&
                              file_write(path, &log, trial->error));
    }
    buffer_free(&log);
}

static void set_status(struct trial *trial, struct subject *subject, enum status status,
                       struct buffer *reason)
{
    subject->status = status;
    subject->reason = keep_text(trial, reason);
    /* A case that an earlier run finished may yet fail as a witness, and then owes a row. */
    if (status_is_failure(status) && subject < trial->subjects + trial->problem->measured_count)
        subject->is_finished = false;
    if (status == STATUS_MISMATCH)
        executor_distrust(trial->executor, subject->planned);
    if (status == STATUS_SKIPPED)
        progress_skip(trial->progress, subject->planned, subject->reason);
    else
        progress_failure(trial->progress, subject->planned, status, subject->reason, trial->folder,
                         subject->log);
}

static void add_results(const char *results, struct buffer *text)
{
    if (*results)
        buffer_format(text, " (%s)", results);
}

static void add_step(const struct trial *trial, int64_t steps, bool is_reduced, struct buffer *text)
{
    const char *step_name = trial->design->columns.step_name;
    if (*step_name)
        buffer_format(text, " at %s %" PRId64, step_name, steps);
    if (is_reduced)
        buffer_add(text, " of a smaller problem");
}

void trial_reject(struct trial *trial, struct subject *subject, const struct known_answer *given,
                  const struct known_answer *expected, const char *source)
{
    struct buffer reason = {0};
    buffer_add(&reason, "its answer");
    add_results(given->results, &reason);
    buffer_format(&reason, " differs from that of %s", source);
    add_results(expected->results, &reason);
    add_step(trial, given->steps, given->is_reduced, &reason);

    const double distance = answer_distance(&given->answer, &expected->answer);
    if (isnan(distance))
        buffer_add(&reason, ": it is not a finite number");
    else if (isfinite(distance))
        buffer_format(&reason, " by %.3g, where %g is allowed", distance,
                      trial->design->workload->tolerance);
    set_status(trial, subject, STATUS_MISMATCH, &reason);
}

const struct known_answer *subject_recall(const struct subject *subject, int64_t steps,
                                          bool is_reduced)
{
    const struct known_answer *known = subject->answers;
    while (known && (known->steps != steps || known->is_reduced != is_reduced))
        known = known->next;
    return known;
}

static const char *name_results(struct trial *trial)
{
    const struct columns *columns = &trial->design->columns;
    struct buffer text = {0};
    for (size_t i = 0; i < columns->output_count; i++) {
        const struct speedup_value *value = &trial->latest.outputs[i];
        if (columns->outputs[i].role != COLUMN_RESULT || !value->is_set)
            continue;
        buffer_format(&text, "%s%s ", text.length ? ", " : "", columns->outputs[i].name);
        if (columns->outputs[i].type == SPEEDUP_REAL)
            buffer_format(&text, "%.9g", value->real);
        else
            value_format(columns->outputs[i].type, value, &text);
    }
    return keep_text(trial, &text);
}

static const struct known_answer *remember(struct trial *trial, struct subject *subject,
                                           const struct job *job)
{
    struct known_answer given = {job->steps, job->is_reduced, trial->latest.answer, "",
                                 subject->answers};
    const struct known_answer *earlier = subject_recall(subject, job->steps, job->is_reduced);
    if (earlier &&
        answers_agree(&given.answer, &earlier->answer, trial->design->workload->tolerance))
        return earlier;
    given.results = name_results(trial);
    if (earlier) {
        trial_reject(trial, subject, &given, earlier, "its own earlier run");
        return NULL;
    }

    struct arena *arena = &trial->problem->arena;
    struct known_answer *kept = arena_array(arena, 1, sizeof *kept, trial->error);
    double *numbers = arena_array(arena, given.answer.count, sizeof *numbers, trial->error);
    if (!kept || !numbers) {
        trial->is_stopped = true;
        return NULL;
    }
    if (given.answer.count > 0)
        memcpy(numbers, given.answer.numbers, given.answer.count * sizeof *numbers);
    *kept = given;
    kept->answer.numbers = numbers;
    subject->answers = kept;
    return kept;
}

/* An answer that holds NaN equals nothing, so it must not become what others are held to. */
static void refuse_non_finite(struct measurement *measurement)
{
    if (measurement->status == STATUS_OK &&
        isnan(answer_distance(&measurement->answer, &measurement->answer))) {
        measurement->status = STATUS_MISMATCH;
        speedup_set_error(&measurement->cause, NULL, false, "its answer is NaN or infinite");
    }
}

static bool has_any_answer(const struct trial *trial, const struct job *job)
{
    for (size_t i = 0; i < trial->problem->count; i++)
        if (trial->subjects[i].status == STATUS_OK &&
            subject_recall(&trial->subjects[i], job->steps, job->is_reduced))
            return true;
    return false;
}

static void note_failure(struct trial *trial, struct subject *subject, const struct job *job)
{
    const enum status status = trial->latest.status;
    /* A smaller problem may diverge by its nature, unless another case has an answer to it. */
    if (status == STATUS_DIVERGED && job->is_reduced && !has_any_answer(trial, job))
        return;
    /* What happens beyond its own steps says nothing about the case that was asked for. */
    if (subject->steps >= 0 && job->steps > subject->steps && !job->is_reduced &&
        (status == STATUS_TIMEOUT || status == STATUS_DIVERGED)) {
        subject->cannot_witness = true;
        return;
    }
    struct buffer reason = {0};
    buffer_add(&reason, trial->latest.cause.message);
    if (job->is_reduced) {
        buffer_add_char(&reason, ',');
        add_step(trial, job->steps, true, &reason);
    }
    set_status(trial, subject, status, &reason);
}

const struct known_answer *trial_run(struct trial *trial, struct subject *subject, int64_t steps,
                                     bool is_reduced, const char *activity)
{
    if (trial->is_stopped || subject->status != STATUS_OK)
        return NULL;
    const struct job job = {trial->problem, subject->planned, steps, is_reduced};
    struct measurement *measurement = &trial->latest;
    progress_activity(trial->progress, subject->planned, activity);

    const int64_t start = clock_nanoseconds();
    trial->is_stopped = !executor_run(trial->executor, &job, measurement, trial->error);
    const double elapsed = clock_seconds_since(start);
    if (trial->is_stopped)
        return NULL;
    refuse_non_finite(measurement);
    write_log(trial, subject, trial->design->is_command && measurement->status != STATUS_OK);
    if (measurement->status != STATUS_OK)
        note_failure(trial, subject, &job);
    if (measurement->status != STATUS_OK || trial->is_stopped)
        return NULL;

    if (!is_reduced) {
        subject->seconds_per_step = measurement->run_seconds / fmax(1, (double)steps);
        subject->warm_while_lost = trial->executor->workers_lost;
        progress_learn(trial->progress, subject->planned, subject->seconds_per_step,
                       elapsed - measurement->run_seconds);
    }
    return remember(trial, subject, &job);
}
