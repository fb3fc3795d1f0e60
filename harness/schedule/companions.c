/* A ratio uses only the sittings in which both of its cases ran. So a case that gets samples now
 * needs its baseline and the start of its scaling beside it. Which those are is the report's
 * decision, so the report's analysis is asked, about the samples so far and a made-up one for each
 * new case. */
#include "analysis/stored.h"
#include "schedule/series.h"

static bool is_new(const struct measured_case *measured)
{
    return measured->status == STATUS_OK && measured->earlier_rows == 0;
}

static void add_made_up_rows(const struct measured_experiment *experiment, struct buffer *rows)
{
    for (size_t p = 0; p < experiment->problem_count; p++) {
        const struct measured_problem *problem = &experiment->problems[p];
        for (size_t i = 0; i < problem->planned.measured_count; i++) {
            const struct measured_case *measured = &problem->cases[i];
            if (!is_new(measured) || measured->repetitions > 0)
                continue;
            struct sample_row row = recording_describe(measured);
            row.steps = row.full_steps;
            row.metrics[COLUMN_SECONDS] = 1;
            sample_row_format(&experiment->design->schema, &row, rows);
        }
    }
}

/* Either may be NULL. */
static void accompany(struct measured_case *companion, const struct measured_case *measured)
{
    if (companion && measured && measured->status == STATUS_OK &&
        !companion->has_failed_companion && companion->rounds < measured->own_rounds)
        companion->rounds = measured->own_rounds;
}

/* Whether `other`, which may be NULL, has a sample from one of the case's earlier sittings. */
static bool has_met(const struct stored_case *stored, const struct stored_case *other,
                    int64_t sitting)
{
    for (size_t i = 0; other && i < stored->sample_count; i++) {
        const uint32_t own = stored->samples[i].sitting;
        for (size_t j = 0; own < sitting && (i == 0 || own != stored->samples[i - 1].sitting) &&
                           j < other->sample_count;
             j++)
            if (other->samples[j].sitting == own)
                return true;
    }
    return false;
}

/* If its baseline failed on the day, a case has no speedup until both have run again. */
static void repeat_if_unmet(struct measured_case *measured, const struct measured_case *baseline,
                            const struct samples *samples)
{
    if (!measured || !baseline || measured->earlier_rows == 0 || baseline->earlier_rows == 0 ||
        baseline->status != STATUS_OK || baseline->has_failed_companion)
        return;
    const int64_t sitting = measured->problem->experiment->side->admission->sitting;
    const struct stored_case *own = recording_find(measured, samples);
    const struct stored_case *other = recording_find(baseline, samples);
    if (own && other && !has_met(own, other, sitting) &&
        !has_met(own, recording_find(baseline, samples->companions), sitting) &&
        !has_met(other, recording_find(measured, samples->companions), sitting))
        measured->own_rounds = measured->rounds = ALL_ROUNDS;
}

/* `cases` has one or NULL for each summary. */
static void choose(const struct stored_experiment *stored, struct measured_case *const *cases)
{
    const struct experiment *analysed = &stored->experiment;
    for (size_t i = 0; i < analysed->cases.count; i++) {
        const struct summary *summary = &analysed->summaries[i];
        struct measured_case *baseline =
            summary->baseline ? cases[summary->baseline - analysed->summaries] : NULL;
        repeat_if_unmet(cases[i], baseline, &stored->samples);
        accompany(baseline, cases[i]);
        if (summary->own_serial)
            accompany(cases[summary->own_serial - analysed->summaries], cases[i]);
        /* A new baseline, or one that had failed, has yet to meet the earlier cases. */
        if (baseline && is_new(baseline))
            accompany(cases[i], baseline);
    }
}

bool companions_choose(struct measured_experiment *experiment)
{
    const struct run_side *side = experiment->side;
    struct speedup_error *error = experiment->scheduler->status.error;
    if (side->admission->sitting == 1 || !recording_admitted(experiment)->exists)
        return true;
    struct buffer rows = {0};
    struct stored_experiment stored = {0};
    add_made_up_rows(experiment, &rows);
    bool ok = buffer_check(&rows, error) && recording_open(experiment) &&
              stored_foresee(side->folder, experiment->design->config.name, buffer_text(&rows),
                             &stored, error);
    struct measured_case **cases =
        ok ? arena_array(&stored.arena, stored.samples.case_count, sizeof *cases, error) : NULL;
    for (size_t p = 0; cases && p < experiment->problem_count; p++) {
        const struct measured_problem *problem = &experiment->problems[p];
        for (size_t i = 0; i < problem->planned.measured_count; i++) {
            const struct stored_case *found = recording_find(&problem->cases[i], &stored.samples);
            if (found)
                cases[found - stored.samples.cases] = &problem->cases[i];
        }
    }
    if (cases)
        choose(&stored, cases);
    ok = cases != NULL;
    stored_free(&stored);
    buffer_free(&rows);
    return run_check(&experiment->scheduler->status, ok);
}
