#include "schedule/recording.h"

#include "base/clock.h"
#include "base/file.h"
#include "model/cell.h"
#include "results/folder.h"
#include "results/relocation.h"

#include <math.h>
#include <string.h>

bool recording_open(struct recording *recording, struct speedup_error *error)
{
    if (recording->is_open)
        return true;
    const char *folder = recording->folder;
    const char *samples = path_join(&recording->arena, folder, RESULTS_SAMPLES_FILE, error);
    recording->is_finished = samples && file_exists(samples) && !results_is_unfinished(folder);
    /* The samples come last, so where they exist the rest of the folder is complete. */
    if (!samples || (!recording->is_finished && !results_begin(folder, error)) ||
        (!file_exists(samples) && !snapshot_write(folder, &recording->admitted->snapshot, error)))
        return false;
    recording->is_open = true;
    recording->last_sync = clock_nanoseconds();
    return journal_open(samples, &recording->design->schema, &recording->journal, error);
}

bool recording_find(const struct design *design, const struct planned_case *planned,
                    const struct samples *samples, const struct stored_case **found,
                    struct speedup_error *error)
{
    struct case_key key;
    const bool ok =
        case_key_of_values(&design->schema, ALL_PARAMETERS, planned->implementation->entry->name,
                           planned->recorded, design->config.seed, &key, error);
    *found = ok ? samples_find(samples, key) : NULL;
    return ok;
}

bool recording_resume(const struct recording *recording, struct trial *trial)
{
    const struct samples *stored = &recording->admitted->stored;
    struct session *session = trial->session;
    for (size_t i = 0; stored->case_count > 0 && i < trial->problem.measured_count; i++) {
        struct measured_case *measured = &trial->cases[i];
        const struct stored_case *earlier = NULL;
        if (!recording_find(trial->design, measured->planned, stored, &earlier, session->error))
            return false;
        if (!earlier)
            continue;
        measured->status = earlier->status;
        measured->reason = earlier->reason;
        measured->is_finished = earlier->status != STATUS_OK;
        if (earlier->sample_count == 0)
            continue;
        const struct sample *last = &earlier->samples[earlier->sample_count - 1];
        measured->repetitions = (int64_t)earlier->sample_count;
        measured->steps = earlier->samples[0].steps;
        measured->first_started = fmax(earlier->samples[0].started, 0);
        measured->last_started = fmax(last->started, 0);
        session->seconds =
            fmax(session->seconds, last->started + last->metrics[COLUMN_WALL_SECONDS]);
    }
    return true;
}

static struct sample_row describe_case(const struct trial *trial,
                                       const struct measured_case *measured)
{
    const struct design *design = trial->design;
    const double work = measured->planned->input->work_per_step;
    struct sample_row row = sample_row_empty();
    row.experiment = design->config.name;
    row.workload = design->workload->name;
    row.implementation = measured_name(measured);
    row.parameters = measured->planned->recorded;
    row.seed = design->config.seed;
    row.repetition = measured->status == STATUS_SKIPPED ? -1 : measured->repetitions + 1;
    row.full_steps = measured->planned->input->steps;
    row.work_per_step = work > 0 ? work : NAN;
    row.processors = measured->planned->processors > 0 ? measured->planned->processors : -1;
    row.status = measured->status;
    row.reason = measured->reason;
    row.phase = phase_names[trial->phase];
    return row;
}

static struct sample_row describe_latest(const struct trial *trial,
                                         const struct measured_case *measured)
{
    const struct measurement *measurement = &trial->session->latest;
    struct sample_row row = describe_case(trial, measured);
    row.steps = measured->steps;
    row.started = round(trial->session->latest_started * 1e6) / 1e6;
    memcpy(row.metrics, measurement->metrics, sizeof row.metrics);
    row.energy_reason = measured->energy_reason;
    row.build_id = measurement->build_id;
    row.outputs = measurement->outputs;
    row.flags = measurement->flags |
                (measured->steps < measured->planned->input->steps ? FLAG_CUT : 0U) |
                (measured->planned->is_oversubscribed ? FLAG_OVERSUBSCRIBED : 0U);
    if (measurement->is_as_expected) {
        row.checked_against = "equals";
        row.checked_steps = measured->steps;
    }
    return row;
}

static void describe_check(const struct measured_case *measured, struct sample_row *row)
{
    row->flags |= measured->has_changed_answer ? FLAG_CHANGED_ANSWER : 0U;
    row->flags |= measured->reuse == REUSE_FOUND ? FLAG_QUICKER_AGAIN : 0U;
    if (!measured->checker) {
        row->flags |= row->checked_against ? 0U : FLAG_UNVERIFIED;
        return;
    }
    row->checked_against = measured_name(measured->checker);
    row->checked_steps = measured->checked_steps;
    row->flags |= measured->witness ? 0U : FLAG_PARTLY_CHECKED;
}

bool recording_hold(struct trial *trial, struct measured_case *measured)
{
    struct arena *arena = &trial->problem.arena;
    struct speedup_error *error = trial->session->error;
    const size_t count = trial->design->schema.output_count;
    struct speedup_value *outputs = arena_array(arena, count, sizeof *outputs, error);
    measured->held_row = arena_array(arena, 1, sizeof *measured->held_row, error);
    if (!outputs || !measured->held_row)
        return false;
    *measured->held_row = describe_latest(trial, measured);
    measured->held_row->outputs = outputs;
    for (size_t i = 0; i < count; i++) {
        outputs[i] = trial->session->latest.outputs[i];
        if (!outputs[i].text)
            continue;
        outputs[i].text = arena_copy(arena, outputs[i].text, error);
        if (!outputs[i].text)
            return false;
    }
    return true;
}

bool recording_add(struct recording *recording, struct trial *trial, struct measured_case *measured)
{
    struct speedup_error *error = trial->session->error;
    struct sample_row row = describe_case(trial, measured);
    if (measured->status == STATUS_OK) {
        row = measured->held_row ? *measured->held_row : describe_latest(trial, measured);
        describe_check(measured, &row);
        if (measured->repetitions++ == 0)
            measured->first_started = row.started;
        measured->last_started = row.started;
    } else if (measured->log) {
        row.reason = arena_format(&trial->problem.arena, error, "%s; see %s", measured->reason,
                                  measured->log);
        if (!row.reason)
            return false;
    }
    measured->held_row = NULL;
    measured->is_finished = measured->status != STATUS_OK;
    if (recording->is_finished && !results_begin(recording->folder, error))
        return false;
    recording->is_finished = false;
    return journal_append(&recording->journal, &trial->design->schema, &row, error);
}

bool recording_sync(struct recording *recording, struct speedup_error *error)
{
    if (clock_seconds_since(recording->last_sync) < 1)
        return true;
    recording->last_sync = clock_nanoseconds();
    return journal_sync(&recording->journal, error);
}

bool recording_note_finished(struct recording *recording, const struct trial *trial)
{
    const struct sample_row row = describe_case(trial, trial->cases);
    struct speedup_error *error = trial->session->error;
    return recording->is_finished ||
           (journal_sync(&recording->journal, error) &&
            relocation_note_finished(recording->folder, &trial->design->schema, &row, error));
}

bool recording_finish(struct recording *recording, struct speedup_error *error)
{
    const bool ok =
        recording->is_finished || (journal_sync(&recording->journal, error) &&
                                   results_finish(&recording->arena, recording->folder, error));
    recording_close(recording);
    return ok;
}

void recording_close(struct recording *recording)
{
    if (recording->is_open)
        journal_close(&recording->journal);
    recording->is_open = false;
    arena_free(&recording->arena);
}
