#include "schedule/run.h"

#include "base/file.h"
#include "machine/describe.h"
#include "results/folder.h"
#include "schedule/budget.h"
#include "schedule/rounds.h"

/* Long enough to tell the time per step, and short enough for hundreds of cases. */
static const double estimate_seconds = 0.01;

typedef bool trial_visitor(struct trial *trial, void *context);

/* Opens a trial for each of the shard's problems in one experiment. */
static bool visit_trials(const struct plan *plan, size_t index, struct progress *progress,
                         const char *folder, trial_visitor *visit, void *context,
                         struct speedup_error *error)
{
    const struct design *design = &plan->experiments[index]->design;

    progress_start_experiment(progress, index);
    bool ok = true;
    for (size_t p = plan->shard.index; ok && p < design->problem_count; p += plan->shard.count) {
        struct planned_problem problem;
        struct trial trial = {
            .design = design,
            .problem = &problem,

            .progress = progress,
            .folder = folder,
            .error = error,
        };
        ok = problem_plan(design, &plan->machine, p, &problem, error) && trial_open(&trial);
        if (ok) {
            progress_start_problem(progress, &problem);
            ok = visit(&trial, context);
        }
        problem_free(&problem);
    }
    runner_stop(design->runner);
    return ok;
}

struct recording {
    struct journal journal;
    const struct samples *stored;
    struct run_totals *totals;
};

static void count_outcomes(struct trial *trial, struct run_totals *totals)
{
    size_t measured = 0;
    size_t skipped = 0;
    for (size_t i = 0; i < trial->problem->measured_count; i++) {
        const struct measured_case *each = &trial->cases[i];
        measured += each->status == STATUS_OK;
        if (each->status != STATUS_SKIPPED)
            continue;
        skipped++;
        totals->skipped_on_gpu +=
            !each->planned->skip_reason && each->planned->implementation->backend->uses_gpu;
        progress_skip(trial->progress, each->planned, each->reason);
    }
    const size_t failed = trial->problem->measured_count - measured - skipped;
    totals->measured += measured;
    totals->skipped += skipped;
    totals->failed += failed;

    struct buffer outcome = {0};
    buffer_format(&outcome, "%zu measured", measured);
    if (skipped > 0)
        buffer_format(&outcome, ", %zu skipped", skipped);
    if (failed > 0)
        buffer_format(&outcome, ", %zu FAILED", failed);
    progress_finish_problem(trial->progress, buffer_text(&outcome));
    buffer_free(&outcome);
}

static bool record_trial(struct trial *trial, void *context)
{
    struct recording *recording = context;
    if (!schedule_resume(trial, recording->stored) || !schedule_measure(trial, &recording->journal))
        return false;
    count_outcomes(trial, recording->totals);
    return true;
}

static bool run_experiment(const struct plan *plan, size_t index,
                           const struct admitted_experiment *admitted, const char *out,
                           struct progress *progress, struct run_totals *totals,
                           struct speedup_error *error)
{
    const struct design *design = &plan->experiments[index]->design;
    struct arena arena = {0};
    struct recording recording = {{.descriptor = -1}, &admitted->stored, totals};
    const char *folder = path_join(&arena, out, design->config.name, error);
    const char *samples = folder ? path_join(&arena, folder, RESULTS_SAMPLES_FILE, error) : NULL;

    /* The samples come last, so where they exist the rest of the folder is complete. */
    const bool ok = samples && results_begin(folder, error) &&
                    (file_exists(samples) || snapshot_write(folder, &admitted->snapshot, error)) &&
                    journal_open(samples, &design->columns, &recording.journal, error) &&
                    visit_trials(plan, index, progress, folder, record_trial, &recording, error) &&
                    results_finish(&arena, folder, error);
    journal_close(&recording.journal);
    arena_free(&arena);
    return ok;
}

bool run_plan(const struct plan *plan, struct admission *admission, const char *folder,
              struct run_totals *totals, struct speedup_error *error)
{
    struct provenance *provenance = &admission->provenance;
    struct progress progress;
    bool ok = progress_open(&progress, plan, error) &&
              provenance_set(provenance, error, "finished", "%s", "") &&
              provenance_write(folder, provenance, error);
    for (size_t i = 0; ok && i < plan->count; i++)
        ok = run_experiment(plan, i, &admission->experiments[i], folder, &progress, totals, error);
    progress_close(&progress);
    return ok && describe_now("finished", provenance, error) &&
           provenance_write(folder, provenance, error);
}

static bool estimate_trial(struct trial *trial, void *context)
{
    double *seconds = context;
    for (size_t i = 0; i < trial->problem->measured_count; i++)
        budget_fit(trial, &trial->cases[i], estimate_seconds, trial->problem->steps);
    *seconds += forecast_problem(&trial->progress->forecast);
    progress_finish_problem(trial->progress, NULL);
    return !trial->is_stopped;
}

bool run_estimate(const struct plan *plan, double *seconds, struct speedup_error *error)
{
    struct progress progress;
    bool ok = progress_open(&progress, plan, error);
    progress.shows_time_left = false;
    for (size_t i = 0; ok && i < plan->count; i++)
        ok = visit_trials(plan, i, &progress, NULL, estimate_trial, &seconds[i], error);
    progress_close(&progress);
    return ok;
}
