#include "schedule/rounds.h"

#include "model/cell.h"
#include "schedule/budget.h"
#include "schedule/verify.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A run this brief is timed in whatever state the case before it left the CPU: caches, branch
 * predictors, vector units powered or not. A case that follows the same kernel would gain. */
static const double brief_seconds = 1e-3;

static bool find_stored(struct trial *trial, const struct planned_case *planned,
                        const struct samples *stored, const struct stored_case **found)
{
    const struct design *design = trial->design;
    const char *cells[SPEEDUP_MAX_PARAMETERS];
    struct buffer cell = {0};
    bool ok = true;
    for (size_t p = 0; ok && p < design->parameter_count; p++) {
        buffer_truncate(&cell, 0);
        value_format(design->parameters[p].type, &planned->recorded[p], &cell);
        text_flatten(&cell, 0);
        cells[p] = arena_copy(&trial->problem->arena, buffer_text(&cell), trial->error);
        ok = cells[p] && buffer_check(&cell, trial->error);
    }
    buffer_free(&cell);
    if (ok)
        *found =
            samples_find(stored, planned->implementation->entry->name, cells, design->config.seed);
    return ok;
}

bool schedule_resume(struct trial *trial, const struct samples *stored)
{
    for (size_t i = 0; i < trial->problem->measured_count; i++) {
        struct measured_case *measured = &trial->cases[i];
        const struct stored_case *earlier = NULL;
        if (!find_stored(trial, measured->planned, stored, &earlier))
            return false;
        if (!earlier)
            continue;
        measured->status = earlier->status;
        measured->reason = earlier->reason;
        measured->repetitions = (int64_t)earlier->sample_count;
        measured->is_finished =
            earlier->status != STATUS_OK || measured->repetitions >= trial->design->config.repeats;
        if (earlier->sample_count > 0)
            measured->steps = earlier->samples[0].steps;
    }
    return true;
}

static void warm_up(struct trial *trial, struct measured_case *measured)
{
    if (measured->steps >= 0)
        (void)trial_run(trial, measured, measured->steps, false, "warm-up");
    else
        budget_fit(trial, measured, trial->design->config.max_seconds, trial->problem->steps);
}

static bool needs_another_warm_up(const struct trial *trial, const struct measured_case *measured)
{
    const bool is_brief = measured->seconds_per_step * (double)measured->steps < brief_seconds;
    return !trial->design->runner->operations->runs_programs &&
           (is_brief || measured->warm_while_lost != trial->design->runner->workers_lost);
}

static void describe_sample(const struct trial *trial, const struct measured_case *measured,
                            struct sample_row *row)
{
    const struct measurement *measurement = &trial->latest;
    row->steps = measured->steps;
    memcpy(row->metrics, measurement->metrics, sizeof row->metrics);
    row->outputs = measurement->outputs;
    row->checked_against = measured->checker ? measured_name(measured->checker) : NULL;
    row->checked_steps = measured->checker ? measured->checked_steps : -1;
    row->flags = measurement->flags | (measured->steps < trial->problem->steps ? FLAG_CUT : 0U) |
                 (measured->planned->is_oversubscribed ? FLAG_OVERSUBSCRIBED : 0U) |
                 (measured->checker ? 0U : FLAG_UNVERIFIED);
}

/* Writes the latest measurement, or else why the case has none. */
static bool record(struct trial *trial, struct measured_case *measured, struct journal *journal)
{
    const struct design *design = trial->design;
    const double work = trial->problem->work_per_step;
    struct sample_row row = sample_row_empty();
    row.experiment = design->config.name;
    row.workload = design->workload->name;
    row.implementation = measured_name(measured);
    row.parameters = measured->planned->recorded;
    row.seed = design->config.seed;
    row.repetition = measured->status == STATUS_SKIPPED ? -1 : measured->repetitions + 1;
    row.full_steps = trial->problem->steps;
    row.work_per_step = work > 0 ? work : NAN;
    row.processors = measured->planned->processors > 0 ? measured->planned->processors : -1;
    row.status = measured->status;
    row.reason = measured->reason;
    if (measured->status == STATUS_OK) {
        describe_sample(trial, measured, &row);
        measured->repetitions++;
    } else if (measured->log) {
        row.reason = arena_format(&trial->problem->arena, trial->error, "%s; see %s",
                                  measured->reason, measured->log);
        if (!row.reason)
            return false;
    }
    measured->is_finished =
        measured->status != STATUS_OK || measured->repetitions == design->config.repeats;
    return journal_append(journal, &design->columns, &row, trial->error);
}

static bool repeat_once(struct trial *trial, struct measured_case *measured,
                        struct journal *journal)
{
    char activity[64];
    (void)snprintf(activity, sizeof activity, "repetition %" PRId64 "/%" PRId64,
                   measured->repetitions + 1, trial->design->config.repeats);
    if (needs_another_warm_up(trial, measured))
        warm_up(trial, measured);
    (void)trial_run(trial, measured, measured->steps, false, activity);
    return !trial->is_stopped && record(trial, measured, journal);
}

bool schedule_measure(struct trial *trial, struct journal *journal)
{
    const size_t count = trial->problem->measured_count;
    for (size_t i = 0; i < count; i++)
        if (!trial->cases[i].is_finished)
            warm_up(trial, &trial->cases[i]);
    verify_cases(trial);

    for (int64_t round = 0; round < trial->design->config.repeats; round++) {
        for (size_t i = 0; i < count; i++) {
            struct measured_case *measured = &trial->cases[i];
            const bool is_due = measured->repetitions <= round || measured->status != STATUS_OK;
            if (!measured->is_finished && is_due && !repeat_once(trial, measured, journal))
                return false;
        }
    }
    return !trial->is_stopped && journal_sync(journal, trial->error);
}
