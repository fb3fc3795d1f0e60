#include "schedule/precision.h"

#include "analysis/comparison.h"
#include "base/error.h"
#include "schedule/recording.h"

#include <stdlib.h>

struct analysis {
    struct stored_experiment stored[MOST_SIDES];
    struct comparison comparison;

    /* Of the last side that has the experiment, whose cases carry the flag. */
    size_t side;
    const struct summary *summaries; /* in the order of its stored cases */
};

static bool analyse(const struct stored_side *sides, struct analysis *analysis,
                    struct speedup_error *error)
{
    static const char *const labels[MOST_SIDES] = {"before", "after"};
    for (size_t side = 0; side < MOST_SIDES; side++) {
        if (!sides[side].name)
            continue;
        struct stored_experiment *stored = &analysis->stored[side];
        if (!stored_load(sides[side].out, sides[side].name, sides[side].machine, stored, error))
            return false;
        analysis->side = side;
        analysis->summaries = stored->experiment.summaries;
    }
    if (!sides[0].name || !sides[1].name)
        return true;
    const struct stored_experiment *parts[] = {&analysis->stored[0], &analysis->stored[1]};
    if (!comparison_join(&analysis->comparison, parts, labels, MOST_SIDES, error))
        return false;
    analysis->summaries =
        analysis->comparison.joined.summaries + analysis->stored[0].samples.case_count;
    return true;
}

static bool look_at(const struct analysis *analysis, struct lineup *lineup,
                    struct speedup_error *error)
{
    const struct samples *samples = &analysis->stored[analysis->side].samples;
    bool is_precise = true;
    for (size_t i = 0; is_precise && i < lineup->pair_count; i++) {
        const struct trial *trial = lineup->pairs[i].trials[analysis->side];
        const struct stored_case *stored = NULL;
        if (trial && !recording_find(trial->design, lineup->pairs[i].sides[analysis->side]->planned,
                                     samples, &stored, error))
            return false;
        is_precise =
            !stored || !(analysis->summaries[stored - samples->cases].flags & FLAG_IMPRECISE);
    }
    stop_take_look(&lineup->state, is_precise);
    return true;
}

bool precision_look(struct lineups *lineups, const struct stop_rule *rule,
                    const struct stored_side *sides, struct speedup_error *error)
{
    struct analysis *analysis = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < lineups->count; i++) {
        struct lineup *lineup = &lineups->items[i];
        if (!lineup_update(lineup) || !stop_wants_look(rule, &lineup->state))
            continue;
        if (!analysis) {
            analysis = calloc(1, sizeof *analysis);
            ok = analysis ? analyse(sides, analysis, error) : FAIL_NO_MEMORY(error);
        }
        ok = ok && look_at(analysis, lineup, error);
    }
    if (analysis) {
        comparison_free(&analysis->comparison);
        for (size_t side = 0; side < MOST_SIDES; side++)
            stored_free(&analysis->stored[side]);
    }
    free(analysis);
    return ok;
}
