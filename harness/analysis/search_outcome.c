#include "analysis/search_outcome.h"

/* Summarises the search's own samples. Sets (*groups_of)[i] to the cases that were tried for the
 * problem and implementation of case i. */
static bool group_tried(struct search_outcomes *search, const struct samples *searched,
                        struct selection **groups_of, struct speedup_error *error)
{
    struct arena *arena = &search->arena;
    const size_t count = searched->case_count;
    struct summary *summaries = arena_array(arena, count, sizeof *summaries, error);
    struct selection all = {arena_array(arena, count, sizeof *all.items, error), count};
    *groups_of = arena_array(arena, count, sizeof **groups_of, error);
    bool ok = summaries && all.items && *groups_of;
    for (size_t i = 0; ok && i < count; i++) {
        ok = summary_init(&summaries[i], arena, &searched->schema, &searched->cases[i], 1, error);
        all.items[i] = &summaries[i];
    }
    /* Not only by the axes: the rounds may not have reached all the problems that were searched. */
    struct dimensions by = dimensions_of(COLUMN_IMPLEMENTATION);
    for (size_t i = 0; i < searched->schema.parameter_count; i++)
        if (searched->schema.parameters[i].role == ROLE_PROBLEM)
            dimensions_add(&by, parameter_column(i));
    struct groups groups = {0};
    ok = ok && experiment_group(search->experiment, arena, all, by, &groups, error);
    for (size_t i = 0; ok && i < groups.count; i++)
        for (size_t j = 0; j < groups.items[i].count; j++)
            (*groups_of)[groups.items[i].items[j] - summaries] = groups.items[i];
    return ok;
}

static enum speedup_better direction_of(const struct search_outcomes *search)
{
    return search->objective.prefers_higher ? SPEEDUP_HIGHER : SPEEDUP_LOWER;
}

/* Either may be NULL. Cases of different sittings are compared through their baseline. */
static bool is_better(const struct search_outcomes *search, const struct summary *summary,
                      const struct summary *other)
{
    const double gain =
        summary && other && !summary_shares_sittings(summary, other)
            ? contrast_gain(summary, other, search->objective.metric, direction_of(search)).value
            : NAN;
    return isnan(gain) ? search_cost(search, summary) < search_cost(search, other) : gain > 1;
}

static void add_outcome(struct search_outcomes *search, struct selection finalists,
                        const struct selection *groups_of)
{
    struct search_outcome *outcome = &search->items[search->count++];
    outcome->finalists = finalists;
    for (size_t i = 0; i < finalists.count; i++) {
        const struct summary *each = finalists.items[i];
        if (groups_of && each->evaluation > 0)
            outcome->tried = groups_of[each->evaluation - 1];
        if (is_better(search, each, outcome->winner))
            outcome->winner = each;
    }
    if (search->count == 1 ||
        experiment_compare(search->experiment, &search->experiment->problem_axes,
                           outcome[-1].finalists.items[0], finalists.items[0]) != 0)
        search->problems[search->problem_count++].items = outcome;
    struct searched_problem *problem = &search->problems[search->problem_count - 1];
    problem->count++;
    if (is_better(search, outcome->winner, problem->best ? problem->best->winner : NULL))
        problem->best = outcome;
}

bool search_outcomes_find(struct search_outcomes *search, const struct experiment *experiment,
                          const struct samples *searched, struct speedup_error *error)
{
    *search = (struct search_outcomes){.experiment = experiment};
    const struct dimensions by =
        dimensions_join(experiment->problem_axes, dimensions_of(COLUMN_IMPLEMENTATION));
    struct selection *groups_of = NULL;
    struct groups finals;
    if (!objective_read(&experiment->config->search, experiment->schema, &search->objective,
                        error) ||
        (searched && !group_tried(search, searched, &groups_of, error)) ||
        !experiment_group(experiment, &search->arena, experiment->cases, by, &finals, error))
        return false;
    search->items = arena_array(&search->arena, finals.count, sizeof *search->items, error);
    search->problems = arena_array(&search->arena, finals.count, sizeof *search->problems, error);
    for (size_t i = 0; search->items && search->problems && i < finals.count; i++)
        add_outcome(search, finals.items[i], groups_of);
    return search->items && search->problems;
}

double search_cost(const struct search_outcomes *search, const struct summary *summary)
{
    return objective_cost(search->objective,
                          summary ? measure_value(summary, search->objective.metric) : NAN);
}

/* The test is on the difference, as an objective need not be positive. */
bool search_is_tied(const struct search_outcomes *search, const struct search_outcome *outcome,
                    const struct summary *finalist)
{
    return finalist != outcome->winner && isfinite(search_cost(search, finalist)) &&
           contrast_is_tie(contrast_difference(finalist, outcome->winner, search->objective.metric,
                                               direction_of(search)),
                           outcome->finalists.count);
}

struct estimate search_gain(const struct search_outcomes *search,
                            const struct search_outcome *outcome)
{
    const struct summary *winner = outcome->winner;
    if (winner && winner->baseline == winner)
        return (struct estimate){1, 1, 1};
    return contrast_interval(contrast_gain(winner, winner ? winner->baseline : NULL,
                                           search->objective.metric, direction_of(search)));
}
