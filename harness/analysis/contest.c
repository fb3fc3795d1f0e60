#include "analysis/contest.h"

#include <math.h>
#include <stdlib.h>

/* Not only the axes: the rounds may not have reached all the problems that were searched. */
static struct dimensions contest_dimensions(const struct schema *schema)
{
    struct dimensions by = dimensions_of(COLUMN_IMPLEMENTATION);
    for (int i = 0; i < (int)schema->parameter_count; i++)
        if (schema->parameters[i].role == ROLE_PROBLEM)
            dimensions_add(&by, parameter_column((size_t)i));
    return by;
}

/* Sets *contest_of to the group of each of the search's cases. */
static bool group_tried(struct contests *contests, const struct samples *searched,
                        struct selection **contest_of, struct speedup_error *error)
{
    struct arena *arena = &contests->arena;
    const size_t count = searched->case_count;
    struct summary *summaries = arena_array(arena, count, sizeof *summaries, error);
    struct selection all = {arena_array(arena, count, sizeof *all.items, error), count};
    *contest_of = arena_array(arena, count, sizeof **contest_of, error);
    bool ok = summaries && all.items && *contest_of;
    for (size_t i = 0; ok && i < count; i++) {
        ok = summary_init(&summaries[i], arena, &searched->schema, &searched->cases[i], 1, error);
        all.items[i] = &summaries[i];
    }
    struct groups groups = {0};
    ok = ok && experiment_group(contests->experiment, arena, all,
                                contest_dimensions(&searched->schema), &groups, error);
    for (size_t i = 0; ok && i < groups.count; i++)
        for (size_t j = 0; j < groups.items[i].count; j++)
            (*contest_of)[groups.items[i].items[j] - summaries] = groups.items[i];
    return ok;
}

static bool add_contest(struct contests *contests, struct selection finalists, size_t problem,
                        const struct selection *contest_of, struct speedup_error *error)
{
    contests->items = arena_grow(&contests->arena, contests->items, contests->count,
                                 sizeof *contests->items, error);
    if (!contests->items)
        return false;
    struct contest *contest = &contests->items[contests->count++];
    *contest = (struct contest){.finalists = finalists, .problem = problem};
    for (size_t i = 0; i < finalists.count; i++) {
        const struct summary *each = finalists.items[i];
        if (contest_of && each->evaluation > 0)
            contest->tried = contest_of[each->evaluation - 1];
        if (contests_cost(contests, each) < contests_cost(contests, contest->winner))
            contest->winner = each;
    }
    return true;
}

bool contests_find(struct contests *contests, const struct experiment *experiment,
                   const struct samples *searched, struct speedup_error *error)
{
    *contests = (struct contests){.experiment = experiment};
    struct selection *contest_of = NULL;
    struct groups problems = {0};
    bool ok = objective_read(&experiment->config->search, experiment->schema, &contests->objective,
                             error) &&
              (!searched || group_tried(contests, searched, &contest_of, error)) &&
              experiment_group(experiment, &contests->arena, experiment->cases,
                               experiment->problem_axes, &problems, error);
    for (size_t problem = 0; ok && problem < problems.count; problem++) {
        struct groups implementations;
        ok = experiment_group(experiment, &contests->arena, problems.items[problem],
                              dimensions_of(COLUMN_IMPLEMENTATION), &implementations, error);
        for (size_t i = 0; ok && i < implementations.count; i++)
            ok = add_contest(contests, implementations.items[i], problem, contest_of, error);
    }
    return ok;
}

double contests_cost(const struct contests *contests, const struct summary *summary)
{
    if (!summary)
        return INFINITY;
    return objective_cost(contests->objective,
                          measure_of(summary, contests_measure(contests), SPREAD_NONE).value);
}

static enum speedup_better direction_of(struct objective objective)
{
    return objective.prefers_higher ? SPEEDUP_HIGHER : SPEEDUP_LOWER;
}

/* The test is on the difference, as an objective need not be positive. */
bool contest_is_tied(const struct contests *contests, const struct contest *contest,
                     const struct summary *finalist)
{
    const struct objective objective = contests->objective;
    return finalist != contest->winner && isfinite(contests_cost(contests, finalist)) &&
           contrast_is_tie(contrast_difference(finalist, contest->winner, objective.metric,
                                               direction_of(objective)),
                           contest->finalists.count);
}

struct estimate contests_gain(const struct contests *contests, const struct summary *summary)
{
    if (summary->baseline == summary)
        return (struct estimate){1, 1, 1};
    return contrast_interval(contrast_gain(summary, summary->baseline, contests->objective.metric,
                                           direction_of(contests->objective)));
}

void contests_free(struct contests *contests)
{
    arena_free(&contests->arena);
}
