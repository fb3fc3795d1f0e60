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

static bool sets_problem(const struct design *design, size_t parameter)
{
    return design->parameters[parameter].role == SPEEDUP_PROBLEM &&
           !parameter_set_has(design->formulas.derived_set, parameter);
}

/* The parameters that tell problems apart on both sides. */
static parameter_set problem_parameters(const struct design *design, const struct design *other)
{
    parameter_set set = 0;
    for (size_t p = 0; p < design->parameter_count; p++) {
        bool is_shared = sets_problem(design, p);
        for (size_t q = 0; other && q < other->parameter_count; q++)
            if (strcmp(other->parameters[q].name, design->parameters[p].name) == 0)
                is_shared &= sets_problem(other, q);
        set |= (parameter_set)is_shared << p;
    }
    return set;
}

/* Finds or adds a name with some of a case's values, in whatever order its config has them. */
static bool number_values(const char *name, const struct design *design,
                          const struct planned_case *planned, parameter_set parameters,
                          struct hash_table *known, size_t *number, struct speedup_error *error)
{
    const struct speedup_parameter *sorted[SPEEDUP_MAX_PARAMETERS];
    for (size_t p = 0; p < design->parameter_count; p++)
        sorted[p] = &design->parameters[p];
    qsort(sorted, design->parameter_count, sizeof *sorted, compare_names);

    struct buffer key = {0};
    buffer_add(&key, name);
    for (size_t i = 0; i < design->parameter_count; i++) {
        const size_t p = (size_t)(sorted[i] - design->parameters);
        if (!parameter_set_has(parameters, p) || !planned->recorded[p].is_set)
            continue;
        buffer_format(&key, "%c%s%c", '\0', sorted[i]->name, '\0');
        value_format(sorted[i]->type, &planned->recorded[p], &key);
    }
    const bool ok = buffer_check(&key, error) &&
                    hash_table_add(known, buffer_text(&key), key.length, number, error);
    buffer_free(&key);
    return ok;
}

bool lineups_add(struct lineups *lineups, struct arena *arena, struct hash_table *problems,
                 struct trial *trial, const struct design *other, struct speedup_error *error)
{
    size_t number = 0;
    if (!number_values("", trial->design, trial->problem.cases,
                       problem_parameters(trial->design, other), problems, &number, error))
        return false;
    if (number == lineups->count) {
        struct lineup *items =
            arena_grow(arena, lineups->items, lineups->count, sizeof *items, error);
        if (!items)
            return false;
        lineups->items = items;
        lineups->count++;
    }
    struct lineup *lineup = &lineups->items[number];
    lineup->trials =
        arena_grow(arena, lineup->trials, lineup->trial_count, sizeof *lineup->trials, error);
    if (lineup->trials)
        lineup->trials[lineup->trial_count++] = trial;
    return lineup->trials != NULL;
}

/* By all their values, whatever role each side gives them, as a comparison matches cases. */
static bool pair_cases(struct lineup *lineup, struct arena *arena, struct speedup_error *error)
{
    size_t most = 0;
    for (size_t t = 0; t < lineup->trial_count; t++)
        most += lineup->trials[t]->problem.measured_count;
    lineup->pairs = arena_array(arena, most, sizeof *lineup->pairs, error);

    struct hash_table cases = {0};
    bool ok = lineup->pairs != NULL;
    for (size_t t = 0; t < lineup->trial_count; t++) {
        struct trial *trial = lineup->trials[t];
        for (size_t i = 0; ok && i < trial->problem.measured_count; i++) {
            const struct planned_case *planned = &trial->problem.cases[i];
            size_t number = 0;
            ok = number_values(planned->implementation->entry->name, trial->design, planned,
                               ~(parameter_set)0, &cases, &number, error);
            lineup->pairs[number].trials[trial->at.side] = trial;
            lineup->pairs[number].sides[trial->at.side] = &trial->cases[i];
        }
    }
    lineup->pair_count = cases.count;
    hash_table_free(&cases);
    return ok;
}

bool lineups_pair(struct lineups *lineups, struct arena *arena, struct speedup_error *error)
{
    for (size_t i = 0; i < lineups->count; i++)
        if (!pair_cases(&lineups->items[i], arena, error))
            return false;
    return true;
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
    const struct trial *trial = lineup->trials[0];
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
