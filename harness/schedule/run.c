#include "schedule/run.h"

#include "analysis/join.h"
#include "base/file.h"
#include "machine/describe.h"
#include "runner/build/builder.h"
#include "schedule/precision.h"
#include "schedule/round.h"
#include "schedule/searching.h"

#include <math.h>
#include <string.h>

/* An experiment, or a pair of them, through all its rounds. */
struct series {
    struct recording recordings[MOST_SIDES]; /* one without a design is of a side that lacks it */
    struct stored_side stored[MOST_SIDES];
    size_t experiments[MOST_SIDES];
    struct trial *trials[MOST_SIDES];
    size_t trial_counts[MOST_SIDES];
    struct lineups lineups;
    struct stop_rule rule;
    bool is_finished;
};

struct run {
    struct run_side *sides;
    size_t side_count;
    struct session session;
    struct series *series;
    size_t series_count;
    struct arena arena;
};

static bool join_series(struct run *run, struct series *series, size_t side, size_t index)
{
    const struct run_side *own = &run->sides[side];
    const struct design *design = &own->plan->experiments[index]->design;
    const char *folder =
        path_join(&run->arena, own->folder, design->config.name, run->session.error);
    series->recordings[side] =
        (struct recording){design, &own->admission->experiments[index], .folder = folder};
    series->stored[side] =
        (struct stored_side){own->folder, &own->admission->provenance, design->config.name};
    series->experiments[side] = index;
    stop_rule_add(&series->rule, &design->config, run->side_count > 1);
    return folder != NULL;
}

static bool list_series(struct run *run)
{
    struct speedup_error *error = run->session.error;
    const size_t first_count = run->sides[0].plan->count;
    const size_t second_count = run->side_count > 1 ? run->sides[1].plan->count : 0;
    run->series = arena_array(&run->arena, first_count + second_count, sizeof *run->series, error);
    struct join_entry *entries =
        arena_array(&run->arena, first_count + second_count, sizeof *entries, error);
    bool ok = run->series && entries;
    for (size_t i = 0; ok && i < first_count + second_count; i++) {
        const size_t side = i >= first_count;
        const struct design *design =
            &run->sides[side].plan->experiments[i - side * first_count]->design;
        entries[i] = (struct join_entry){design->config.name, design->workload->name, .side = side};
    }
    run->series_count = ok ? join_experiments(entries, first_count + second_count) : 0;
    for (size_t i = 0; ok && i < first_count + second_count; i++)
        ok = join_series(run, &run->series[entries[i].group], entries[i].side,
                         i - entries[i].side * first_count);
    return ok;
}

/* Before anything is added to the samples of an earlier run, their builds must come out as then. */
static bool repeat_builds(struct trial *trial)
{
    for (size_t i = 0; i < trial->problem.measured_count; i++)
        if (trial->cases[i].repetitions > 0)
            (void)trial_build(trial, &trial->cases[i], true);
    return !trial->session->is_stopped;
}

static bool open_trials(struct run *run, struct series *series, size_t side,
                        struct hash_table *problems)
{
    struct recording *recording = &series->recordings[side];
    const struct plan *plan = run->sides[side].plan;
    struct speedup_error *error = run->session.error;
    const size_t count = recording->design->problem_count;
    series->trials[side] =
        arena_array(&run->arena, count / plan->shard.count + 1, sizeof(struct trial), error);
    struct builder *builder = recording->design->runner->builder;
    bool ok = series->trials[side] &&
              (!builder || builder_record_in(builder, recording->folder,
                                             recording->admitted->stored.case_count > 0, error));
    for (size_t p = plan->shard.index; ok && p < count; p += plan->shard.count) {
        struct trial *trial = &series->trials[side][series->trial_counts[side]++];
        *trial = (struct trial){&run->session,
                                recording->design,
                                {.side = side, .experiment = series->experiments[side]},
                                .folder = recording->folder,
                                .forbidden = run->sides[side].forbidden};
        ok = (recording->design->config.search.node
                  ? searching_open_finals(trial, recording, &plan->machine, p)
                  : trial_open(trial, &plan->machine, p, source_of(recording->design))) &&
             recording_resume(recording, trial) && repeat_builds(trial) &&
             lineups_add(&series->lineups, &run->arena, problems, trial,
                         series->recordings[MOST_SIDES - 1 - side].design, error);
    }
    return ok;
}

static bool open_series(struct run *run, struct series *series)
{
    struct hash_table problems = {0};
    bool ok = true;
    for (size_t side = 0; ok && side < run->side_count; side++)
        ok = !series->recordings[side].design || open_trials(run, series, side, &problems);
    hash_table_free(&problems);
    return ok && lineups_pair(&series->lineups, &run->arena, run->session.error);
}

static void add_outcomes(const struct trial *trial, struct run_totals *totals)
{
    for (size_t i = 0; i < trial->problem.measured_count; i++) {
        const struct measured_case *each = &trial->cases[i];
        totals->measured += each->status == STATUS_OK;
        totals->skipped += each->status == STATUS_SKIPPED;
        totals->failed += status_is_failure(each->status);
        const struct backend *backend = each->planned->implementation->backend;
        const bool is_skipped_late = each->status == STATUS_SKIPPED && !each->planned->skip_reason;
        if (is_skipped_late && backend->device)
            totals->skipped_on_device[device_kind_index(backend->device)]++;
        if (each->status == STATUS_OK && each->repetitions > 1)
            totals->shortest_span =
                fmin(totals->shortest_span, each->last_started - each->first_started);
    }
}

static void announce_outcomes(struct progress *progress, const struct trial *trial)
{
    for (size_t i = 0; i < trial->problem.measured_count; i++)
        if (trial->cases[i].status == STATUS_SKIPPED)
            progress_skip(progress, trial->cases[i].planned, trial->cases[i].reason);
    struct run_totals totals = {0};
    add_outcomes(trial, &totals);
    struct buffer outcome = {0};
    buffer_format(&outcome, "%zu measured", totals.measured);
    if (totals.skipped > 0)
        buffer_format(&outcome, ", %zu skipped", totals.skipped);
    if (totals.failed > 0)
        buffer_format(&outcome, ", %zu FAILED", totals.failed);
    progress_finish_problem(progress, &trial->at, buffer_text(&outcome));
    buffer_free(&outcome);
}

static bool needs_samples(const struct series *series, struct lineup *lineup)
{
    return lineup_update(lineup) && stop_decide(&series->rule, &lineup->state) == STOP_NOT_YET;
}

/* A first round has checks in it too, so the later ones are foretold from the cases' paces. */
static void foretell(struct run *run, const struct series *series, struct lineup *lineup,
                     double round_seconds)
{
    const double rounds_left = needs_samples(series, lineup)
                                   ? (double)(series->rule.least_rounds - lineup->state.rounds)
                                   : 0;
    const double owed = fmax(0, rounds_left) * round_seconds;
    run->session.progress.seconds_owed += owed - lineup->seconds_owed;
    lineup->seconds_owed = owed;
}

static bool visit_lineup(struct run *run, struct series *series, struct lineup *lineup)
{
    struct progress *progress = &run->session.progress;
    const bool is_first = !lineup->is_begun;
    const bool is_due = needs_samples(series, lineup);
    if (!is_first && !is_due)
        return true;
    if (is_due)
        progress_start_round(progress, lineup->state.rounds + 1,
                             series->rule.least_seconds - lineup->state.span_seconds,
                             series->rule.seeks_precision);
    for (size_t t = 0; is_first && t < lineup->trial_count; t++)
        progress_start_problem(progress, &lineup->trials[t]->at);

    const double start = session_seconds(&run->session);
    if (!round_take(lineup, &series->rule, is_due, series->recordings))
        return false;
    double seconds = is_first ? 0 : session_seconds(&run->session) - start;
    for (size_t t = 0; is_first && t < lineup->trial_count; t++) {
        seconds += forecast_round(&progress->forecasts[lineup->trials[t]->at.side]);
        announce_outcomes(progress, lineup->trials[t]);
    }
    foretell(run, series, lineup, seconds);
    return true;
}

static bool note_finished(const struct run *run, struct series *series, struct lineup *lineup)
{
    if (lineup->is_noted || !run->sides[0].plan->shard.is_named)
        return true;
    lineup->is_noted = true;
    return recording_note_finished(&series->recordings[0], lineup->trials[0]);
}

static bool visit_series(struct run *run, struct series *series)
{
    struct speedup_error *error = run->session.error;
    bool ok = true;
    for (size_t side = 0; ok && side < MOST_SIDES; side++)
        ok = !series->recordings[side].design || recording_open(&series->recordings[side], error);
    ok = ok && precision_look(&series->lineups, &series->rule, series->stored, error);
    series->is_finished = true;
    for (size_t i = 0; ok && i < series->lineups.count; i++) {
        struct lineup *lineup = &series->lineups.items[i];
        ok = visit_lineup(run, series, lineup);
        if (needs_samples(series, lineup))
            series->is_finished = false;
        else
            ok = ok && note_finished(run, series, lineup);
    }
    for (size_t side = 0; side < MOST_SIDES; side++) {
        struct recording *recording = &series->recordings[side];
        if (!recording->design)
            continue;
        runner_stop(recording->design->runner);
        if (series->is_finished)
            builder_clear(recording->design->runner->builder);
        ok = ok && (series->is_finished ? recording_finish : recording_sync)(recording, error);
    }
    return ok;
}

static bool write_machines(const struct run *run, bool is_finished)
{
    struct speedup_error *error = run->session.error;
    for (size_t side = 0; side < run->side_count; side++) {
        struct provenance *provenance = &run->sides[side].admission->provenance;
        if (!(is_finished ? describe_now("finished", provenance, error)
                          : provenance_set(provenance, error, "finished", "%s", "")) ||
            !provenance_write(run->sides[side].folder, provenance, error))
            return false;
    }
    return true;
}

static void close_series(struct run *run, struct series *series)
{
    for (size_t side = 0; side < run->side_count; side++) {
        for (size_t i = 0; i < series->trial_counts[side]; i++) {
            struct trial *trial = &series->trials[side][i];
            if (series->is_finished)
                add_outcomes(trial, &run->sides[side].totals);
            problem_free(&trial->problem);
        }
        const struct design *design = series->recordings[side].design;
        if (design) {
            run->sides[side].is_refused |= design->runner->has_refused;
            builder_clear(design->runner->builder);
        }
        recording_close(&series->recordings[side]);
    }
}

bool run_rounds(struct run_side *sides, size_t count, struct speedup_error *error)
{
    struct run run = {sides, count, .session = {.error = error}};
    bool ok = list_series(&run);
    for (size_t side = 0; ok && side < count; side++) {
        sides[side].totals = (struct run_totals){.shortest_span = NAN};
        ok = progress_add_side(&run.session.progress, sides[side].plan, sides[side].name, error);
    }
    ok = ok && write_machines(&run, false);
    for (size_t i = 0; ok && i < run.series_count; i++)
        ok = open_series(&run, &run.series[i]);

    for (bool has_more = true; ok && has_more;) {
        has_more = false;
        for (size_t i = 0; ok && i < run.series_count; i++) {
            ok = run.series[i].is_finished || visit_series(&run, &run.series[i]);
            has_more |= !run.series[i].is_finished;
        }
    }
    ok = ok && write_machines(&run, true);
    for (size_t i = 0; i < run.series_count; i++)
        close_series(&run, &run.series[i]);
    session_close(&run.session);
    arena_free(&run.arena);
    return ok;
}
