#include "analysis/join.h"
#include "base/file.h"
#include "machine/describe.h"
#include "runner/build/builder.h"
#include "schedule/explain.h"
#include "schedule/progress.h"
#include "schedule/series.h"

/* ---- Opening --------------------------------------------------------------------------------- */

/* The experiments of two sides are paired as a comparison pairs them. */
static struct series *list_series(struct scheduler *scheduler, size_t *series_count)
{
    const struct run_side *sides = scheduler->sides;
    const size_t first_count = sides[0].plan->count;
    const size_t count = first_count + (scheduler->side_count > 1 ? sides[1].plan->count : 0);
    struct speedup_error *error = scheduler->status.error;
    struct join_entry *entries = arena_array(&scheduler->arena, count, sizeof *entries, error);
    struct series *all = arena_array(&scheduler->arena, count, sizeof *all, error);
    if (!entries || !all)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const size_t side = i >= first_count;
        const struct design *design = sides[side].plan->designs[i - side * first_count];
        entries[i] = (struct join_entry){design->config.name, design->workload->name, .side = side};
    }
    *series_count = join_experiments(entries, count);
    for (size_t i = 0; i < count; i++) {
        struct series *series = &all[entries[i].group];
        series->experiments[series->count++] =
            scheduler_experiment(scheduler, entries[i].side, i - entries[i].side * first_count);
    }
    return all;
}

/* Before anything is added to the samples of an earlier run, its builds must come out the same. */
static bool resume_problem(struct measured_problem *problem)
{
    const struct samples *stored = &recording_admitted(problem->experiment)->stored;
    for (size_t i = 0; i < problem->planned.measured_count; i++)
        (void)recording_resume(&problem->cases[i], stored);
    for (size_t i = 0; i < problem->planned.measured_count; i++)
        if (problem->cases[i].repetitions + problem->cases[i].earlier_rows > 0)
            case_request_build(&problem->cases[i], true);
    for (size_t i = 0; i < problem->planned.measured_count; i++)
        if (problem->cases[i].repetitions + problem->cases[i].earlier_rows > 0)
            (void)case_build(&problem->cases[i], true);
    return !problem->status->is_stopped;
}

static bool open_experiment(struct measured_experiment *experiment)
{
    const struct design *design = experiment->design;
    const struct shard shard = experiment->side->plan->shard;
    struct arena *arena = &experiment->scheduler->arena;
    struct speedup_error *error = experiment->scheduler->status.error;
    experiment->folder = path_join(arena, experiment->side->folder, design->config.name, error);
    experiment->problems = arena_array(arena, design->problem_count / shard.count + 1,
                                       sizeof *experiment->problems, error);
    bool ok = experiment->folder && experiment->problems &&
              (!design->runner->builder ||
               builder_record_in(design->runner->builder, experiment->folder,
                                 recording_admitted(experiment)->stored.case_count > 0, error));
    for (size_t p = shard.index; ok && p < design->problem_count; p += shard.count) {
        struct measured_problem *problem = &experiment->problems[experiment->problem_count++];
        ok = (design->config.search.node
                  ? finals_open(problem, experiment, p)
                  : measured_problem_open(problem, experiment, p, PHASE_MEASURE,
                                          source_of(design))) &&
             resume_problem(problem);
    }
    return ok && companions_choose(experiment);
}

/* The workers of a search stay only if no other experiment comes between it and its rounds. */
static bool open_series(struct series *series, bool is_paired, bool is_alone)
{
    for (size_t i = 0; i < series->count; i++) {
        stop_rule_add(&series->rule, &series->experiments[i].design->config, is_paired);
        if (!open_experiment(&series->experiments[i]))
            return false;
        if (!is_alone || series->count > 1)
            runner_stop(series->experiments[i].design->runner);
    }
    return series_group(series);
}

/* ---- The rounds ------------------------------------------------------------------------------ */

static void add_outcomes(const struct measured_problem *problem, struct run_totals *totals)
{
    for (size_t i = 0; i < problem->planned.measured_count; i++) {
        const struct measured_case *each = &problem->cases[i];
        const struct backend *backend = each->planned->implementation->backend;
        totals->measured += each->status == STATUS_OK;
        totals->skipped += each->status == STATUS_SKIPPED;
        totals->failed += status_is_failure(each->status);
        if (each->status == STATUS_SKIPPED && !each->planned->skip_reason && backend->device)
            totals->skipped_on_device[device_kind_index(backend->device)]++;
    }
}

static void announce_outcomes(const struct measured_problem *problem)
{
    for (size_t i = 0; i < problem->planned.measured_count; i++)
        if (problem->cases[i].status == STATUS_SKIPPED)
            progress_status(&problem->cases[i], NULL);
    struct run_totals totals = {0};
    add_outcomes(problem, &totals);
    struct buffer outcome = {0};
    buffer_format(&outcome, "%zu measured", totals.measured);
    if (totals.skipped > 0)
        buffer_format(&outcome, ", %zu skipped", totals.skipped);
    if (totals.failed > 0)
        buffer_format(&outcome, ", %zu FAILED", totals.failed);
    progress_finish_problem(problem, buffer_text(&outcome));
    buffer_free(&outcome);
}

static bool needs_samples(const struct stop_rule *rule, struct case_group *group)
{
    return group_update(group) && !stop_is_due(rule, &group->state);
}

/* Takes a round if one is due. Even if none is, the first visit records why cases are skipped. */
static bool visit_group(const struct stop_rule *rule, struct case_group *group)
{
    struct measured_problem **problems = group->problems;
    struct scheduler *scheduler = problems[0]->scheduler;
    const bool is_due = needs_samples(rule, group);
    if (group->is_begun && !is_due)
        return true;
    if (is_due)
        progress_start_round(scheduler, group->state.rounds + 1,
                             rule->least_seconds - group->state.span_seconds,
                             rule->seeks_precision);
    for (size_t i = 0; !group->is_begun && i < group->problem_count; i++)
        measured_problem_start(problems[i]);

    const double start = scheduler_seconds(scheduler);
    bool ok = !is_due || round_take(group, rule);
    for (size_t i = 0; ok && i < group->problem_count; i++)
        ok = recording_flush(problems[i]);
    if (!ok)
        return false;

    /* A first round includes the checks, so the later ones are forecast from the cases' paces. */
    double round_seconds = group->is_begun ? scheduler_seconds(scheduler) - start : 0;
    for (size_t i = 0; !group->is_begun && i < group->problem_count; i++) {
        const struct problem_forecast forecast =
            forecast_finish_problem(problems[i]->experiment->forecast);
        round_seconds += forecast.round;
        problems[i]->explaining_seconds = forecast.explaining;
        scheduler->seconds_owed += forecast.explaining;
        announce_outcomes(problems[i]);
    }
    const int64_t left = needs_samples(rule, group) ? rule->least_rounds - group->state.rounds : 0;
    const double owed = fmax(0, (double)left) * round_seconds;
    scheduler->seconds_owed += owed - group->seconds_owed;
    group->seconds_owed = owed;
    group->is_begun = true;
    return true;
}

/* One round of each group that needs it. The next starts new processes. */
static bool visit_series(struct series *series)
{
    const bool is_shard = series->experiments->side->plan->shard.is_named;
    bool ok = true;
    for (size_t i = 0; ok && i < series->count; i++)
        ok = recording_open(&series->experiments[i]);
    ok = ok && precision_look(series);
    series->is_finished = true;
    for (size_t i = 0; ok && i < series->group_count; i++) {
        struct case_group *group = &series->groups[i];
        ok = visit_group(&series->rule, group);
        if (needs_samples(&series->rule, group)) {
            series->is_finished = false;
        } else if (ok && is_shard && !group->is_noted) {
            group->is_noted = true;
            ok = recording_note_finished(group->problems[0]);
        }
    }
    for (size_t i = 0; i < series->count; i++) {
        struct measured_experiment *experiment = &series->experiments[i];
        runner_stop(experiment->design->runner);
        if (ok && series->is_finished && experiment->design->config.explain)
            ok = explain_experiment(experiment);
        if (series->is_finished)
            builder_clear(experiment->design->runner->builder);
        ok = ok && (series->is_finished ? recording_finish : recording_sync)(experiment);
    }
    gpu_monitor_forget_workers(&series->experiments->scheduler->noise.gpu);
    return ok;
}

/* ---- The whole run --------------------------------------------------------------------------- */

static bool write_machines(const struct scheduler *scheduler, bool is_finished)
{
    struct speedup_error *error = scheduler->status.error;
    for (size_t side = 0; side < scheduler->side_count; side++) {
        struct provenance *provenance = &scheduler->sides[side].admission->provenance;
        if (!(is_finished ? describe_now("finished", provenance, error)
                          : provenance_set(provenance, error, "finished", "%s", "")) ||
            !provenance_write(scheduler->sides[side].folder, provenance, error))
            return false;
    }
    return true;
}

static void close_experiment(struct measured_experiment *experiment, bool is_complete)
{
    for (size_t i = 0; i < experiment->problem_count; i++) {
        if (is_complete)
            add_outcomes(&experiment->problems[i], &experiment->side->totals);
        problem_free(&experiment->problems[i].planned);
    }
    runner_stop(experiment->design->runner);
    experiment->side->is_refused |= experiment->design->runner->has_refused;
    builder_clear(experiment->design->runner->builder);
    recording_close(experiment);
}

bool run_rounds(struct run_side *sides, size_t count, const struct run_clock *clock,
                struct speedup_error *error)
{
    struct scheduler scheduler;
    size_t series_count = 0;
    for (size_t i = 0; i < count; i++)
        sides[i].totals = (struct run_totals){0};
    bool ok = scheduler_open(&scheduler, sides, count, clock, error) &&
              progress_open(&scheduler, true) &&
              noise_open(&scheduler.noise, &sides->plan->machine, error);
    struct series *series = ok ? list_series(&scheduler, &series_count) : NULL;
    ok = series && write_machines(&scheduler, false);
    for (size_t i = 0; ok && i < series_count; i++)
        ok = open_series(&series[i], count > 1, series_count == 1);
    for (bool has_more = true; ok && has_more;) {
        has_more = false;
        for (size_t i = 0; ok && i < series_count; i++) {
            ok = series[i].is_finished || visit_series(&series[i]);
            has_more |= !series[i].is_finished;
        }
    }
    ok = ok && write_machines(&scheduler, true);
    for (size_t i = 0; i < series_count; i++)
        for (size_t e = 0; e < series[i].count; e++)
            close_experiment(&series[i].experiments[e], ok);
    for (size_t i = 0; i < count; i++)
        sides[i].totals.waited = scheduler.waited;
    progress_close(&scheduler);
    scheduler_close(&scheduler);
    return ok;
}
