/* The samples so far are read back and analysed as a report would, so that the run stops on the
 * very intervals that it will show. */
#include "analysis/comparison.h"

#include "schedule/series.h"

struct analysis {
    struct stored_experiment stored[MOST_SIDES];
    struct comparison comparison;

    /* Of the series' last experiment, whose cases carry the flag; in the order of its samples. */
    const struct summary *summaries;
};

static bool analyse(const struct series *series, struct analysis *analysis,
                    struct speedup_error *error)
{
    const struct stored_experiment *parts[MOST_SIDES];
    const char *labels[MOST_SIDES];
    for (size_t i = 0; i < series->count; i++) {
        const struct run_side *side = series->experiments[i].side;
        parts[i] = &analysis->stored[i];
        labels[i] = side->name;
        if (!stored_load(side->folder, series->experiments[i].design->config.name,
                         &side->admission->provenance, &analysis->stored[i], error))
            return false;
    }
    analysis->summaries = analysis->stored[0].experiment.summaries;
    if (series->count == 1)
        return true;
    if (!comparison_join(&analysis->comparison, parts, labels, series->count, error))
        return false;
    analysis->summaries =
        analysis->comparison.joined.summaries + analysis->stored[0].samples.case_count;
    return true;
}

static bool is_precise(const struct series *series, const struct analysis *analysis,
                       const struct case_group *group)
{
    const struct samples *samples = &analysis->stored[series->count - 1].samples;
    for (size_t i = 0; i < group->count; i++) {
        if (group->cases[i]->problem->experiment != &series->experiments[series->count - 1])
            continue;
        const struct stored_case *stored = recording_find(group->cases[i], samples);
        if (stored && analysis->summaries[stored - samples->cases].flags & FLAG_IMPRECISE)
            return false;
    }
    return true;
}

bool precision_look(struct series *series)
{
    struct run_status *status = &series->experiments->scheduler->status;
    struct analysis analysis = {0};
    for (size_t i = 0; i < series->group_count; i++) {
        struct case_group *group = &series->groups[i];
        if (!group_update(group) || !stop_wants_look(&series->rule, &group->state))
            continue;
        if (!analysis.summaries && !run_check(status, analyse(series, &analysis, status->error)))
            break;
        stop_take_look(&group->state, is_precise(series, &analysis, group));
    }
    comparison_free(&analysis.comparison);
    for (size_t i = 0; i < series->count; i++)
        stored_free(&analysis.stored[i]);
    return !status->is_stopped;
}
