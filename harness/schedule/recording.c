#include "schedule/recording.h"

#include "base/file.h"
#include "results/folder.h"
#include "results/relocation.h"

#include <string.h>

bool recording_open(struct measured_experiment *experiment)
{
    if (experiment->is_open)
        return true;
    struct scheduler *scheduler = experiment->scheduler;
    struct speedup_error *error = scheduler->status.error;
    const char *folder = experiment->folder;
    const char *samples = path_join(&scheduler->arena, folder, RESULTS_SAMPLES_FILE, error);
    experiment->is_finished = samples && file_exists(samples) && !results_is_unfinished(folder);
    /* samples.csv is created last, so where it exists the rest of the folder is complete. */
    if (!samples || (!experiment->is_finished && !results_begin(folder, error)) ||
        (!file_exists(samples) &&
         !snapshot_write(folder, &recording_admitted(experiment)->snapshot, error)))
        return false;
    experiment->is_open = true;
    experiment->last_sync = scheduler->clock->nanoseconds();
    return journal_open(samples, &experiment->design->schema, &experiment->journal, error);
}

const struct stored_case *recording_find(const struct measured_case *measured,
                                         const struct samples *samples)
{
    const struct design *design = measured->problem->design;
    struct scheduler *scheduler = measured->problem->scheduler;
    struct case_key key;
    if (!samples || samples->case_count == 0)
        return NULL;
    const bool ok = case_key_of_values(&design->schema, ALL_PARAMETERS, measured_name(measured),
                                       measured->planned->recorded, design->config.seed, &key,
                                       scheduler->status.error);
    return run_check(&scheduler->status, ok) ? samples_find(samples, key) : NULL;
}

/* Counts a case's samples, and lets the run's own time go on from the last. Returns how many are
 * from earlier sittings. `stored` may be NULL. */
static int64_t take_over(struct measured_case *measured, const struct stored_case *stored)
{
    struct scheduler *scheduler = measured->problem->scheduler;
    const int64_t sitting = measured->problem->experiment->side->admission->sitting;
    int64_t earlier = 0;
    for (size_t i = 0; stored && i < stored->sample_count; i++) {
        const struct sample *sample = &stored->samples[i];
        const double gap =
            sample->started + sample->metrics[COLUMN_WALL_SECONDS] - scheduler->seconds;
        scheduler->seconds += fmax(gap, 0);
        scheduler->resumed_seconds += fmax(gap, 0);
        if (sample->sitting < sitting) {
            earlier++;
            continue;
        }
        measured->last_started = fmax(sample->started, 0);
        if (measured->repetitions++ == 0)
            measured->first_started = measured->last_started;
    }
    measured->earlier_rows += earlier;
    return earlier;
}

const struct stored_case *recording_resume(struct measured_case *measured,
                                           const struct samples *samples)
{
    const struct config *config = &measured->problem->design->config;
    const struct stored_case *stored = recording_find(measured, samples);
    if (!stored)
        return NULL;
    measured->status = stored->status;
    measured->reason = stored->reason;
    measured->is_finished = stored->status != STATUS_OK;
    if (stored->sample_count == 0)
        return stored;
    measured->steps = stored->samples[0].steps;
    const int64_t earlier = take_over(measured, stored);
    const struct stored_case *companion = recording_find(measured, samples->companions);
    (void)take_over(measured, companion);
    /* One that is short of its duration needs as many rounds as that takes. */
    if (earlier > 0 &&
        !(stored->samples[earlier - 1].started - stored->samples->started < config->duration))
        measured->own_rounds = measured->rounds =
            earlier < config->repeats ? config->repeats - earlier : 0;
    measured->has_failed_companion = companion && companion->status != STATUS_OK;
    return stored;
}

struct sample_row recording_describe(const struct measured_case *measured)
{
    const struct design *design = measured->problem->design;
    const struct planned_case *planned = measured->planned;
    struct sample_row row = sample_row_empty();
    row.experiment = design->config.name;
    row.workload = design->workload->name;
    row.implementation = measured_name(measured);
    row.parameters = planned->recorded;
    row.seed = design->config.seed;
    row.repetition = measured->status == STATUS_SKIPPED
                         ? -1
                         : measured->earlier_rows + measured->repetitions + 1;
    row.full_steps = planned->input->steps;
    row.work_per_step = planned->input->work_per_step > 0 ? planned->input->work_per_step : NAN;
    row.processors = planned->processors > 0 ? planned->processors : -1;
    row.status = measured->status;
    row.reason = measured->reason;
    row.phase = phase_names[measured->repetitions < measured->own_rounds ? measured->problem->phase
                                                                         : PHASE_COMPANION];
    row.sitting = measured->problem->experiment->side->admission->sitting;
    return row;
}

static struct sample_row describe_sample(const struct measured_case *measured,
                                         const struct taken_sample *sample)
{
    const struct measurement *measurement = &sample->measurement;
    struct sample_row row = recording_describe(measured);
    row.steps = measured->steps;
    row.started = round(sample->started * 1e6) / 1e6;
    memcpy(row.metrics, measurement->metrics, sizeof row.metrics);
    row.energy_reason = sample->energy_reason;
    row.metrics[COLUMN_DISTURBANCE] = ceil(row.metrics[COLUMN_DISTURBANCE] * 1e3) / 1e3;
    row.metrics[COLUMN_CPU_GIGAHERTZ] = round(row.metrics[COLUMN_CPU_GIGAHERTZ] * 1e2) / 1e2;
    row.build_id = measurement->build_id;
    row.outputs = measurement->outputs;
    row.flags = measurement->flags |
                (measured->steps < measured->planned->input->steps ? FLAG_CUT : 0U) |
                (measured->planned->is_oversubscribed ? FLAG_OVERSUBSCRIBED : 0U);
    if (row.metrics[COLUMN_DISTURBANCE] > DISTURBANCE_LIMIT) {
        row.flags |= FLAG_DISTURBED;
        row.disturbed_by = cause_rows[measurement->disturbed_by].name;
    }
    if (measurement->is_as_expected) {
        row.checked_against = "equals";
        row.checked_steps = measured->steps;
    }
    return row;
}

static void describe_checks(const struct measured_case *measured, struct sample_row *row)
{
    row->flags |= measured->has_changed_answer ? FLAG_CHANGED_ANSWER : 0U;
    row->flags |= measured->reuse == REUSE_FOUND ? FLAG_QUICKER_AGAIN : 0U;
    if (!measured->checker) {
        row->flags |= row->checked_against ? 0U : FLAG_UNVERIFIED;
        return;
    }
    row->checked_against = measured_name(measured->checker);
    row->checked_steps = measured->checked_steps;
    row->flags |= measured->timed_checker ? 0U : FLAG_PARTLY_CHECKED;
}

/* If the cores turn out to have been shared all along, earlier samples only seemed undisturbed. The
 * flag says so on the next row that has no disturbance of its own to explain it. */
static void doubt_earlier_samples(struct measured_case *measured, struct sample_row *row)
{
    const unsigned calibration = measured->problem->scheduler->noise.survey.corrections + 1;
    if (measured->calibration == 0)
        measured->calibration = calibration;
    if (measured->calibration != calibration && !(row->flags & FLAG_DISTURBED)) {
        row->flags |= FLAG_DISTURBED;
        measured->calibration = calibration;
    }
}

bool recording_hold(struct measured_case *measured, const struct taken_sample *sample)
{
    struct measured_problem *problem = measured->problem;
    const size_t count = problem->design->schema.output_count;
    struct speedup_value *outputs = measured_array(problem, count, sizeof *outputs);
    measured->held_row = measured_array(problem, 1, sizeof *measured->held_row);
    if (!outputs || !measured->held_row)
        return false;
    *measured->held_row = describe_sample(measured, sample);
    measured->held_row->outputs = outputs;
    for (size_t i = 0; i < count; i++) {
        outputs[i] = sample->measurement.outputs[i];
        if (outputs[i].text &&
            !(outputs[i].text =
                  arena_copy(&problem->planned.arena, outputs[i].text, problem->status->error)))
            return false;
    }
    return true;
}

bool recording_add(struct measured_case *measured, const struct taken_sample *sample)
{
    struct measured_experiment *experiment = measured->problem->experiment;
    struct speedup_error *error = experiment->scheduler->status.error;
    if (experiment->scheduler->status.is_stopped)
        return false;
    struct sample_row row = recording_describe(measured);
    if (measured->status == STATUS_OK) {
        row = measured->held_row ? *measured->held_row : describe_sample(measured, sample);
        describe_checks(measured, &row);
        doubt_earlier_samples(measured, &row);
        if (measured->repetitions++ == 0)
            measured->first_started = row.started;
        measured->last_started = row.started;
    } else if (measured->log) {
        row.reason = arena_format(&measured->problem->planned.arena, error, "%s; see %s",
                                  measured->reason, measured->log);
        if (!row.reason)
            return false;
    }
    measured->held_row = NULL;
    measured->is_finished = measured->status != STATUS_OK;
    if (experiment->is_finished && !results_begin(experiment->folder, error))
        return false;
    experiment->is_finished = false;
    return journal_append(&experiment->journal, &experiment->design->schema, &row, error);
}

bool recording_discard(const struct measured_case *measured, const struct taken_sample *sample)
{
    struct measured_experiment *experiment = measured->problem->experiment;
    const struct schema *schema = &experiment->design->schema;
    struct speedup_error *error = experiment->scheduler->status.error;
    if (!experiment->discarded.path) {
        const char *path = path_join(&experiment->scheduler->arena, experiment->folder,
                                     RESULTS_DISCARDED_FILE, error);
        if (!path || !journal_open(path, schema, &experiment->discarded, error))
            return false;
    }
    const struct disturbance disturbance = measurement_disturbance(&sample->measurement);
    char reason[128];
    (void)snprintf(reason, sizeof reason, "held back %.0f%% by %s", 100 * disturbance.size,
                   cause_rows[disturbance.cause].phrase);
    struct sample_row row = describe_sample(measured, sample);
    row.reason = reason;
    experiment->side->totals.discarded++;
    return journal_append(&experiment->discarded, schema, &row, error);
}

bool recording_flush(struct measured_problem *problem)
{
    for (size_t i = 0; i < problem->planned.measured_count; i++) {
        struct measured_case *each = &problem->cases[i];
        if ((each->held_row || (each->status != STATUS_OK && !each->is_finished)) &&
            !recording_add(each, NULL))
            return false;
    }
    return !problem->status->is_stopped;
}

bool recording_sync(struct measured_experiment *experiment)
{
    const int64_t now = experiment->scheduler->clock->nanoseconds();
    if (now - experiment->last_sync < 1000000000)
        return true;
    experiment->last_sync = now;
    return journal_sync(&experiment->journal, experiment->scheduler->status.error);
}

bool recording_note_finished(const struct measured_problem *problem)
{
    struct measured_experiment *experiment = problem->experiment;
    struct speedup_error *error = problem->status->error;
    const struct sample_row row = recording_describe(problem->cases);
    return experiment->is_finished ||
           (journal_sync(&experiment->journal, error) &&
            relocation_note_finished(experiment->folder, &problem->design->schema, &row, error));
}

bool recording_finish(struct measured_experiment *experiment)
{
    struct scheduler *scheduler = experiment->scheduler;
    const bool ok =
        experiment->is_finished ||
        (journal_sync(&experiment->journal, scheduler->status.error) &&
         inputs_record(experiment->design, experiment->folder, scheduler->status.error) &&
         results_finish(experiment->folder, scheduler->status.error));
    recording_close(experiment);
    return ok;
}

void recording_close(struct measured_experiment *experiment)
{
    if (experiment->is_open)
        journal_close(&experiment->journal);
    if (experiment->discarded.path)
        journal_close(&experiment->discarded);
    experiment->discarded.path = NULL;
    experiment->is_open = false;
}
