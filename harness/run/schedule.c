#include "run/schedule.h"

#include "run/budget.h"
#include "run/verify.h"

#include <inttypes.h>
#include <math.h>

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
        sample_flatten(&cell, 0);
        cells[p] = arena_copy(&trial->problem->arena, buffer_text(&cell), trial->error);
        ok = cells[p] && buffer_check(&cell, trial->error);
    }
    buffer_free(&cell);
    if (ok)
        *found = samples_find(stored, planned->contender->implementation->name, cells,
                              design->config.seed);
    return ok;
}

bool schedule_resume(struct trial *trial, const struct samples *stored)
{
    for (size_t i = 0; i < trial->problem->measured_count; i++) {
        struct subject *subject = &trial->subjects[i];
        const struct stored_case *earlier = NULL;
        if (!find_stored(trial, subject->planned, stored, &earlier))
            return false;
        if (!earlier)
            continue;
        subject->status = earlier->status;
        subject->reason = earlier->reason;
        subject->repetitions = (int64_t)earlier->sample_count;
        subject->is_finished =
            earlier->status != STATUS_OK || subject->repetitions >= trial->design->config.repeats;
        if (earlier->sample_count > 0)
            subject->steps = earlier->samples[0].steps;
    }
    return true;
}

static void warm_up(struct trial *trial, struct subject *subject)
{
    if (subject->steps >= 0)
        (void)trial_run(trial, subject, subject->steps, false, "warm-up");
    else
        budget_fit(trial, subject, trial->design->config.max_seconds, trial->problem->steps);
}

static bool needs_another_warm_up(const struct trial *trial, const struct subject *subject)
{
    const bool is_brief = subject->seconds_per_step * (double)subject->steps < brief_seconds;
    return !trial->design->is_command &&
           (is_brief || subject->warm_while_lost != trial->executor->workers_lost);
}

static void describe_sample(const struct trial *trial, const struct subject *subject,
                            struct sample_row *row)
{
    const struct measurement *measurement = &trial->latest;
    row->steps = subject->steps;
    row->seconds = measurement->seconds;
    row->setup_seconds = measurement->setup_seconds;
    row->outputs = measurement->outputs;
    row->checked_against = subject->checker ? subject_name(subject->checker) : NULL;
    row->checked_steps = subject->checked_steps;
    row->flags = measurement->flags | (subject->steps < trial->problem->steps ? FLAG_CUT : 0U) |
                 (subject->planned->is_oversubscribed ? FLAG_OVERSUBSCRIBED : 0U) |
                 (subject->checker ? 0U : FLAG_UNVERIFIED);
}

/* Writes the latest measurement, or else why the subject has none. */
static bool record(struct trial *trial, struct subject *subject, struct journal *journal)
{
    const struct design *design = trial->design;
    const double work = trial->problem->work_per_step;
    struct sample_row row = {
        .experiment = design->config.name,
        .workload = design->workload->name,
        .implementation = subject_name(subject),
        .parameters = subject->planned->recorded,
        .seed = design->config.seed,
        .repetition = subject->status == STATUS_SKIPPED ? 0 : subject->repetitions + 1,
        .steps = -1,
        .seconds = NAN,
        .setup_seconds = NAN,
        .work_per_step = work > 0 ? work : NAN,
        .processors = subject->planned->processors,
        .status = subject->status,
        .reason = subject->reason,
    };
    if (subject->status == STATUS_OK) {
        describe_sample(trial, subject, &row);
        subject->repetitions++;
    } else if (subject->log) {
        row.reason = arena_format(&trial->problem->arena, trial->error, "%s; see %s",
                                  subject->reason, subject->log);
        if (!row.reason)
            return false;
    }
    subject->is_finished =
        subject->status != STATUS_OK || subject->repetitions == design->config.repeats;
    return journal_append(journal, &design->columns, &row, trial->error);
}

static bool repeat_once(struct trial *trial, struct subject *subject, struct journal *journal)
{
    char activity[64];
    (void)snprintf(activity, sizeof activity, "repetition %" PRId64 "/%" PRId64,
                   subject->repetitions + 1, trial->design->config.repeats);
    if (needs_another_warm_up(trial, subject))
        warm_up(trial, subject);
    (void)trial_run(trial, subject, subject->steps, false, activity);
    return !trial->is_stopped && record(trial, subject, journal);
}

bool schedule_measure(struct trial *trial, struct journal *journal)
{
    const size_t count = trial->problem->measured_count;
    for (size_t i = 0; i < count; i++)
        if (!trial->subjects[i].is_finished)
            warm_up(trial, &trial->subjects[i]);
    verify_subjects(trial);

    for (int64_t round = 0; round < trial->design->config.repeats; round++) {
        for (size_t i = 0; i < count; i++) {
            struct subject *subject = &trial->subjects[i];
            const bool is_due = subject->repetitions <= round || subject->status != STATUS_OK;
            if (!subject->is_finished && is_due && !repeat_once(trial, subject, journal))
                return false;
        }
    }
    return !trial->is_stopped && journal_sync(journal, trial->error);
}
