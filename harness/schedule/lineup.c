#include "schedule/lineup.h"

#include "base/hash.h"
#include "model/cell.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_names(const void *left, const void *right)
{
    return strcmp((*(const struct speedup_parameter *const *)left)->name,
                  (*(const struct speedup_parameter *const *)right)->name);
}

/* Finds or adds a case's values of one role, in whatever order its config has them. */
static bool number_values(const struct design *design, const struct planned_case *planned,
                          enum speedup_parameter_role role, struct catalogue *known, size_t *number,
                          struct speedup_error *error)
{
    const struct speedup_parameter *sorted[SPEEDUP_MAX_PARAMETERS];
    for (size_t p = 0; p < design->parameter_count; p++)
        sorted[p] = &design->parameters[p];
    qsort(sorted, design->parameter_count, sizeof *sorted, compare_names);

    struct buffer key = {0};
    buffer_add(&key, role == SPEEDUP_TUNING ? planned->implementation->entry->name : "");
    for (size_t p = 0; p < design->parameter_count; p++) {
        const struct speedup_value *value = &planned->recorded[sorted[p] - design->parameters];
        const bool is_derived = parameter_set_has(design->formulas.derived_set,
                                                  (size_t)(sorted[p] - design->parameters));
        if (sorted[p]->role != role || is_derived || !value->is_set)
            continue;
        buffer_format(&key, "%c%s%c", '\0', sorted[p]->name, '\0');
        value_format(sorted[p]->type, value, &key);
    }
    const bool ok = buffer_check(&key, error) &&
                    catalogue_add(known, buffer_text(&key), key.length, number, error);
    buffer_free(&key);
    return ok;
}

static bool pair_cases(struct lineup *lineup, struct arena *arena, struct speedup_error *error)
{
    size_t most = 0;
    for (size_t side = 0; side < MOST_SIDES; side++)
        most += lineup->trials[side] ? lineup->trials[side]->problem.measured_count : 0;
    lineup->pairs = arena_array(arena, most, sizeof *lineup->pairs, error);

    struct catalogue cases = {0};
    bool ok = lineup->pairs != NULL;
    for (size_t side = 0; side < MOST_SIDES; side++) {
        struct trial *trial = lineup->trials[side];
        for (size_t i = 0; ok && trial && i < trial->problem.measured_count; i++) {
            size_t number = 0;
            ok = number_values(trial->design, &trial->problem.cases[i], SPEEDUP_TUNING, &cases,
                               &number, error);
            lineup->pairs[number].sides[side] = &trial->cases[i];
        }
    }
    lineup->pair_count = cases.count;
    catalogue_free(&cases);
    return ok;
}

bool lineups_add(struct lineups *lineups, struct arena *arena, struct catalogue *problems,
                 struct trial *trial, struct speedup_error *error)
{
    size_t number = 0;
    if (!number_values(trial->design, trial->problem.cases, SPEEDUP_PROBLEM, problems, &number,
                       error))
        return false;
    if (number == lineups->count) {
        struct lineup *items =
            arena_grow(arena, lineups->items, lineups->count, sizeof *items, error);
        if (!items)
            return false;
        lineups->items = items;
        lineups->count++;
    }
    lineups->items[number].trials[trial->at.side] = trial;
    return pair_cases(&lineups->items[number], arena, error);
}

bool lineup_update(struct lineup *lineup)
{
    int64_t rounds = INT64_MAX;
    double span = INFINITY;
    for (size_t i = 0; i < lineup->pair_count; i++) {
        for (size_t side = 0; side < MOST_SIDES; side++) {
            const struct measured_case *measured = lineup->pairs[i].sides[side];
            if (!measured || measured->status != STATUS_OK)
                continue;
            rounds = measured->repetitions < rounds ? measured->repetitions : rounds;
            span = fmin(span, measured->last_started - measured->first_started);
        }
    }
    if (rounds == INT64_MAX)
        return false;
    lineup->state.rounds = rounds;
    lineup->state.span_seconds = span;
    return true;
}

uint64_t lineup_random(const struct lineup *lineup, size_t draw)
{
    const struct trial *trial = lineup->trials[lineup->trials[0] ? 0 : 1];
    const uint64_t counter[] = {trial->design->config.seed, trial->problem.index,
                                (uint64_t)lineup->state.rounds, draw};
    return hash_bytes(counter, sizeof counter);
}

void lineup_shuffle(const struct lineup *lineup, size_t *order)
{
    for (size_t i = 0; i < lineup->pair_count; i++) {
        const size_t other = lineup_random(lineup, i) % (i + 1);
        order[i] = other < i ? order[other] : i;
        order[other] = i;
    }
}
