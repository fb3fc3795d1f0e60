#include "schedule/trial.h"

#include "base/clock.h"
#include "base/file.h"
#include "model/cell.h"
#include "plan/problem.h"
#include "results/format.h"
#include "runner/build/builder.h"
#include "runner/signals.h"
#include "verify/answer.h"
#include "verify/answer_parts.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Parts of a reason, by which trial_is_dissent knows it again when a run is resumed. */
#define DIFFERS_FROM " differs from that of "
#define ITS_OWN "its own "

double session_seconds(struct session *session)
{
    const int64_t now = clock_nanoseconds();
    if (session->last_reading != 0 && session->resumptions == signals_resumptions())
        session->seconds += (double)(now - session->last_reading) / 1e9;
    session->last_reading = now;
    session->resumptions = signals_resumptions();
    return session->seconds;
}

void session_close(struct session *session)
{
    progress_close(&session->progress);
    answer_store_free(&session->answers);
}

struct measured_case *trial_enter(struct trial *trial, size_t place)
{
    const struct planned_case *planned = &trial->problem.cases[place];
    struct measured_case *measured = &trial->cases[place];
    const bool is_empty = planned_case_is_empty(planned);
    *measured = (struct measured_case){
        .planned = planned,
        .status = is_empty || planned->skip_reason ? STATUS_SKIPPED : STATUS_OK,
        .reason = planned->skip_reason,
        .steps = -1,
        .is_finished = trial->phase == PHASE_SEARCH || place >= trial->problem.measured_count,
    };
    if (!is_empty)
        witnesses_add_case(trial_witnesses(trial, measured), measured);
    return measured;
}

bool trial_open(struct trial *trial, const struct machine *machine, size_t index,
                struct case_source source)
{
    struct planned_problem *problem = &trial->problem;
    trial->at.problem = problem;
    if (!problem_plan(trial->design, machine, index, source, problem, trial->session->error))
        return false;
    struct speedup_error *error = trial->session->error;
    trial->cases = arena_array(&problem->arena, problem->count, sizeof *trial->cases, error);
    trial->witnesses =
        arena_array(&problem->arena, problem->input_count, sizeof *trial->witnesses, error);
    bool ok = trial->cases && trial->witnesses;
    for (size_t i = 0; ok && i < problem->input_count; i++)
        ok = witnesses_open(&trial->witnesses[i], trial->design, &problem->arena, error);
    for (size_t i = 0; ok && i < problem->count; i++)
        (void)trial_enter(trial, i);
    return ok;
}

/* The first choice, else the plainest after it, else the plainest before it. Users' programs come
 * in no such order, so none can stand in for theirs. */
struct measured_case *trial_reference(const struct trial *trial,
                                      const struct measured_case *measured)
{
    const size_t count = trial->design->workload->implementation_count;
    const size_t choices = trial->design->runner->operations->runs_programs ? 1 : count;
    struct measured_case *found = NULL;
    for (size_t i = 0; !found && i < choices; i++)
        found = witnesses_first(trial_witnesses(trial, measured),
                                (trial->design->reference->index + i) % count);
    return found;
}

/* Moves text into the problem's arena; stops the trial if it cannot. */
static const char *keep_text(struct trial *trial, struct buffer *text)
{
    const char *kept = arena_take(&trial->problem.arena, text, trial->session->error);
    trial->session->is_stopped = trial->session->is_stopped || !kept;
    return kept ? kept : "";
}

/* Each run replaces the case's log, and a failure is its last run. */
static void write_log(struct trial *trial, struct measured_case *measured, bool even_if_empty)
{
    struct buffer log = {0};
    problem_name(trial->design, &trial->problem, &log);
    buffer_add_char(&log, ' ');
    case_name(trial->design, measured->planned, &log);
    buffer_add_char(&log, '\n');
    const size_t heading_length = log.length;
    runner_format_log(trial->design->runner, &log);

    if (trial->folder && (even_if_empty || log.length > heading_length)) {
        struct arena *scratch = &trial->design->runner->scratch;
        if (!measured->log)
            measured->log = arena_format(
                &trial->problem.arena, trial->session->error,
                RESULTS_LOG_FOLDER "/problem-%zu-%s-%td.log", trial->problem.index + 1,
                trial->phase == PHASE_SEARCH ? "search" : "case", measured - trial->cases + 1);
        const char *folder =
            path_join(scratch, trial->folder, RESULTS_LOG_FOLDER, trial->session->error);
        const char *path =
            measured->log ? path_join(scratch, trial->folder, measured->log, trial->session->error)
                          : NULL;
        trial->session->is_stopped |=
            !(folder && path && folder_create(folder, trial->session->error) &&
              file_write(path, &log, trial->session->error));
    }
    buffer_free(&log);
}

static struct repetition repetition_of(const struct trial *trial,
                                       const struct planned_case *planned, int64_t steps,
                                       bool is_reduced)
{
    struct repetition repetition = {
        .implementation = planned->implementation->index,
        .problem = trial->problem.index,
        .input = planned->input->number,
        .is_reduced = is_reduced,
        .steps = steps,
        .threads = planned->threads,
        .placement = planned->placement,
        .host_bytes = planned->host_bytes,
    };
    repetition.placement.turn = trial->round;
    memcpy(repetition.values, planned->asked,
           trial->design->parameter_count * sizeof *repetition.values);
    return repetition;
}

void trial_retire(const struct trial *trial, const struct planned_case *planned)
{
    struct runner *runner = trial->design->runner;
    const struct repetition repetition = repetition_of(trial, planned, 0, false);
    if (runner->operations->retire)
        runner->operations->retire(runner, &repetition);
}

static void set_status(struct trial *trial, struct measured_case *measured, enum status status,
                       struct buffer *reason)
{
    measured->status = status;
    measured->reason = keep_text(trial, reason);
    /* A case that an earlier run finished may yet fail as a witness, which takes one more row. */
    if (status_is_failure(status) && measured < trial->cases + trial->problem.measured_count)
        measured->is_finished = false;
    if (status == STATUS_MISMATCH)
        trial_retire(trial, measured->planned);
    /* A search expects some of its cases to fail, and only counts them. */
    if (trial->phase == PHASE_SEARCH && measured < trial->cases + trial->problem.measured_count)
        return;
    if (status == STATUS_SKIPPED)
        progress_skip(&trial->session->progress, measured->planned, measured->reason);
    else
        progress_failure(&trial->session->progress, &trial->at, measured->planned, status,
                         measured->reason, trial->folder, measured->log);
}

static void add_results(const char *results, struct buffer *text)
{
    if (*results)
        buffer_format(text, " (%s)", results);
}

static void add_step(const struct trial *trial, int64_t steps, bool is_reduced, struct buffer *text)
{
    const char *step_name = trial->design->schema.step_name;
    if (*step_name)
        buffer_format(text, " at %s %" PRId64, step_name, steps);
    if (is_reduced)
        buffer_add(text, " of a smaller problem");
}

static struct distance distance_between(struct trial *trial, const struct known_answer *given,
                                        const struct known_answer *expected)
{
    struct session *session = trial->session;
    struct distance distance = {0};
    session->is_stopped |= !answer_store_distance(&session->answers, &given->kept, &expected->kept,
                                                  &distance, session->error);
    return distance;
}

static struct discrepancy discrepancy_between(struct trial *trial, const struct known_answer *given,
                                              const struct known_answer *expected)
{
    struct discrepancy found;
    trial->session->is_stopped |=
        !parts_compare(&given->kept.answer, &expected->kept.answer, &found, trial->session->error);
    return found;
}

bool trial_agree(struct trial *trial, const struct known_answer *given,
                 const struct known_answer *expected)
{
    if (given->kept.answer.kind == ANSWER_PARTS)
        return !discrepancy_between(trial, given, expected).part;
    return distance_is_allowed(distance_between(trial, given, expected), trial->design->workload);
}

void trial_describe_difference(struct trial *trial, const struct known_answer *given,
                               const struct known_answer *expected, const char *source,
                               struct buffer *reason)
{
    buffer_add(reason, "its answer");
    add_results(given->results, reason);
    buffer_format(reason, DIFFERS_FROM "%s", source);
    add_results(expected->results, reason);
    add_step(trial, given->steps, given->is_reduced, reason);

    const struct speedup_workload *workload = trial->design->workload;
    const struct distance distance = distance_between(trial, given, expected);
    if (given->kept.answer.kind == ANSWER_PARTS) {
        const struct discrepancy found = discrepancy_between(trial, given, expected);
        discrepancy_describe(&found, reason);
    } else if (isnan(distance.norm))
        buffer_add(reason, ": it is not a finite number");
    else if (isfinite(distance.norm) && distance.norm > workload->tolerance)
        buffer_format(reason, " by %.3g, where %g is allowed", distance.norm, workload->tolerance);
    else if (isfinite(distance.norm))
        buffer_format(reason, " by %.3g in the number at index %zu, where %g is allowed",
                      distance.largest, distance.largest_at, largest_error_allowed(workload));
}

void trial_reject(struct trial *trial, struct measured_case *measured,
                  const struct known_answer *given, const struct known_answer *expected,
                  const char *source)
{
    struct buffer reason = {0};
    trial_describe_difference(trial, given, expected, source, &reason);
    set_status(trial, measured, STATUS_MISMATCH, &reason);
}

bool trial_is_dissent(const char *reason)
{
    return strstr(reason, DIFFERS_FROM) && !strstr(reason, DIFFERS_FROM ITS_OWN);
}

static const char *name_results(struct trial *trial)
{
    const struct schema *schema = &trial->design->schema;
    struct buffer text = {0};
    for (size_t i = 0; i < schema->output_count; i++) {
        const struct speedup_value *value = &trial->session->latest.outputs[i];
        if (schema->outputs[i].role != ROLE_RESULT || schema->outputs[i].is_spelling ||
            !value->is_set)
            continue;
        buffer_format(&text, "%s%s ", text.length ? ", " : "", schema->outputs[i].name);
        if (trial->design->runner->operations->runs_programs && value->text)
            buffer_add(&text, value->text); /* as printed */
        else if (schema->outputs[i].type == SPEEDUP_REAL)
            buffer_format(&text, "%.9g", value->real);
        else
            value_format(schema->outputs[i].type, value, &text);
    }
    return keep_text(trial, &text);
}

static const struct known_answer *remember(struct trial *trial, struct measured_case *measured,
                                           const struct repetition *repetition)
{
    struct known_answer given = {repetition->steps,
                                 repetition->is_reduced,
                                 answer_borrow(&trial->session->latest.answer),
                                 trial->session->latest.metrics[COLUMN_WALL_SECONDS],
                                 "",
                                 measured->answers,
                                 measured,
                                 NULL};
    const struct known_answer *earlier =
        measured_recall(measured, repetition->steps, repetition->is_reduced);
    if (earlier && trial_agree(trial, &given, earlier))
        return earlier;
    given.results = name_results(trial);
    if (earlier) {
        const bool was_reloaded =
            repetition->is_looped && !trial->design->runner->operations->runs_programs;
        trial_reject(trial, measured, &given, earlier,
                     was_reloaded ? ITS_OWN
                         "run before the energy loop, in which `load` must undo each run"
                                  : ITS_OWN "earlier run");
        return NULL;
    }

    struct session *session = trial->session;
    struct arena *arena = &trial->problem.arena;
    struct known_answer *known = arena_array(arena, 1, sizeof *known, session->error);
    if (known)
        *known = given;
    session->is_stopped |=
        !known || !answer_store_keep(&session->answers, arena, &known->kept, session->error) ||
        !witnesses_add_answer(trial_witnesses(trial, measured), known, session->error);
    if (session->is_stopped)
        return NULL;
    measured->answers = known;
    return known;
}

/* An answer that holds NaN equals nothing, so it must not become what others are held to. */
static void refuse_non_finite(struct measurement *measurement)
{
    if (measurement->status == STATUS_OK &&
        isnan(answer_distance(&measurement->answer, &measurement->answer).norm)) {
        measurement->status = STATUS_MISMATCH;
        speedup_set_error(&measurement->cause, NULL, false, "its answer is NaN or infinite");
    }
}

static bool has_any_answer(struct trial *trial, const struct measured_case *measured,
                           const struct repetition *repetition)
{
    for (size_t i = 0; i < trial->design->workload->implementation_count; i++)
        if (witnesses_with_answer(trial_witnesses(trial, measured), i, repetition->steps,
                                  repetition->is_reduced))
            return true;
    return false;
}

static void note_failure(struct trial *trial, struct measured_case *measured,
                         const struct repetition *repetition)
{
    const enum status status = trial->session->latest.status;
    /* A smaller problem may diverge by its nature, unless another case has an answer to it. */
    if (status == STATUS_DIVERGED && repetition->is_reduced &&
        !has_any_answer(trial, measured, repetition))
        return;
    /* What happens beyond its own steps says nothing about the case that was asked for. */
    if (measured->steps >= 0 && repetition->steps > measured->steps && !repetition->is_reduced &&
        (status == STATUS_TIMEOUT || status == STATUS_DIVERGED)) {
        measured->cannot_witness = true;
        return;
    }
    struct buffer reason = {0};
    buffer_add(&reason, trial->session->latest.cause.message);
    if (repetition->is_reduced) {
        buffer_add_char(&reason, ',');
        add_step(trial, repetition->steps, true, &reason);
    }
    set_status(trial, measured, status, &reason);
}

static bool start_watch(struct trial *trial, struct tree_watch *watch, bool is_due)
{
    struct session *session = trial->session;
    session->is_stopped |=
        !tree_watch_start(watch, is_due ? trial->forbidden : NULL, session->error);
    return !session->is_stopped;
}

static void end_watch(struct trial *trial, struct tree_watch *watch)
{
    if (!tree_watch_end(watch, trial->session->error))
        trial->session->is_stopped = trial->design->runner->has_refused = true;
}

bool trial_build(struct trial *trial, struct measured_case *measured, bool keeps)
{
    struct session *session = trial->session;
    struct runner *runner = trial->design->runner;
    if (session->is_stopped || measured->status != STATUS_OK)
        return false;
    if (!runner->builder)
        return true;
    const struct repetition repetition = repetition_of(trial, measured->planned, 0, false);
    if (!measured->answers)
        progress_activity(&session->progress, &trial->at, measured->planned, "building");
    (void)session_seconds(session);
    struct tree_watch watch;
    if (!start_watch(trial, &watch, !measured->answers))
        return false;
    session->is_stopped = !builder_provide(runner, &repetition, keeps, session->error);
    end_watch(trial, &watch);
    const int64_t now = clock_nanoseconds();
    session->progress.problem_start += now - session->last_reading;
    session->build_seconds += (double)(now - session->last_reading) / 1e9;
    session->last_reading = now;
    if (session->is_stopped || !runner->build || !runner->build->cause)
        return !session->is_stopped;

    struct buffer reason = {0};
    buffer_add(&reason, runner->build->cause);
    measured->log = trial->folder ? runner->build->log : NULL;
    set_status(trial, measured, STATUS_ERROR, &reason);
    return false;
}

static const struct known_answer *run_repetition(struct trial *trial,
                                                 struct measured_case *measured,
                                                 struct repetition repetition, const char *activity)
{
    if (!trial_build(trial, measured, false))
        return NULL;
    const int64_t steps = repetition.steps;
    const bool is_reduced = repetition.is_reduced;
    repetition.cutoff_seconds = measured->cutoff_seconds;
    struct measurement *measurement = &trial->session->latest;
    progress_activity(&trial->session->progress, &trial->at, measured->planned, activity);

    struct tree_watch watch;
    if (!start_watch(trial, &watch, !measured->answers))
        return NULL;
    trial->session->latest_started = session_seconds(trial->session);
    trial->session->is_stopped =
        !runner_run(trial->design->runner, &repetition, measurement, trial->session->error);
    const double elapsed = session_seconds(trial->session) - trial->session->latest_started;
    end_watch(trial, &watch);
    if (trial->session->is_stopped)
        return NULL;
    progress_warnings(&trial->session->progress, &trial->at, measured->planned,
                      buffer_text(&trial->design->runner->warnings));
    refuse_non_finite(measurement);
    write_log(trial, measured,
              trial->design->runner->operations->runs_programs && measurement->status != STATUS_OK);
    if (measurement->status != STATUS_OK)
        note_failure(trial, measured, &repetition);
    if (measurement->status != STATUS_OK || trial->session->is_stopped)
        return NULL;

    if (!is_reduced && !repetition.is_looped) {
        /* A worker pays the first overhead again in every round, before the sample's own. */
        const double overhead = fmax(0, elapsed - measurement->metrics[COLUMN_WALL_SECONDS]);
        if (measured->seconds_per_step == 0 && !trial->design->runner->operations->runs_programs)
            measured->first_overhead = overhead;
        if (measured->seconds_per_step == 0 || overhead < measured->least_overhead)
            measured->least_overhead = overhead;
        measured->seconds_per_step =
            measurement->metrics[COLUMN_WALL_SECONDS] / fmax(1, (double)steps);
        witnesses_note_speed(trial_witnesses(trial, measured), measured);
        measured->warm_while_lost = trial->design->runner->workers_lost;
        progress_learn(&trial->session->progress, &trial->at, measured->planned,
                       measured->seconds_per_step, measured->first_overhead + overhead);
    }
    measured->cannot_witness |= !is_reduced && measurement->answer.kind == ANSWER_NONE;
    return remember(trial, measured, &repetition);
}

const struct known_answer *trial_run(struct trial *trial, struct measured_case *measured,
                                     int64_t steps, bool is_reduced, const char *activity)
{
    return run_repetition(trial, measured,
                          repetition_of(trial, measured->planned, steps, is_reduced), activity);
}

bool trial_loop(struct trial *trial, struct measured_case *measured)
{
    struct repetition repetition = repetition_of(trial, measured->planned, measured->steps, false);
    repetition.is_looped = true;
    return run_repetition(trial, measured, repetition, "counting energy") != NULL;
}

void trial_keep_energy_reason(struct trial *trial, struct measured_case *measured)
{
    struct buffer *reason = &trial->design->runner->energy.reason;
    if (!measured->energy_reason || strcmp(measured->energy_reason, buffer_text(reason)) != 0)
        measured->energy_reason = keep_text(trial, reason);
}
