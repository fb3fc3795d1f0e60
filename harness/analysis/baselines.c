/* Decides which cases each case is measured against, and what follows from that. */
#include "analysis/contrast.h"
#include "analysis/scaling.h"
#include "model/cell.h"

#include <string.h>

/* Among one implementation's cases on a problem: the one with the fewest processors that shares
 * the values of `summary` along `launch`, else the first. */
static const struct summary *counterpart(const struct experiment *experiment,
                                         struct selection cases, struct dimensions launch,
                                         const struct summary *summary)
{
    if (cases.count <= 1)
        return cases.count > 0 ? cases.items[0] : NULL;
    struct dimensions shared = {0};
    for (size_t i = 0; i < launch.count; i++)
        if (summary_uses(cases.items[0], experiment->schema, launch.items[i]))
            dimensions_add(&shared, launch.items[i]);
    const struct summary *match = experiment_search(experiment, cases, &shared, summary);
    return match ? match : cases.items[0];
}

/* Picks the cases of the baseline that have the values in the config's `baseline` map. */
static void pick_baselines(const struct experiment *experiment, struct selection problem,
                           struct selection *picked)
{
    const struct node *map = experiment->config->baseline_values;
    for (size_t i = 0; i < problem.count; i++) {
        const struct summary *each = problem.items[i];
        bool matches = strcmp(each->stored->implementation, experiment->baseline) == 0;
        for (size_t j = 0; matches && map && j < map->count; j++)
            matches = value_is_spelt(
                summary_cell(each, dimension_find(experiment->schema, map->items[j].key)),
                map->items[j].text);
        if (matches)
            picked->items[picked->count++] = each;
    }
}

/* A search has not measured each case's counterpart, so one baseline serves for all. */
static void keep_first_tried(struct selection *picked)
{
    for (; picked->count > 1; picked->count--)
        if (picked->items[picked->count - 1]->evaluation < picked->items[0]->evaluation)
            picked->items[0] = picked->items[picked->count - 1];
}

static struct selection find_serial(const struct config *config,
                                    const struct groups *implementations,
                                    const struct summary *summary)
{
    const struct program_config *own = config_program(config, summary->stored->implementation);
    for (size_t i = 0; i < implementations->count; i++) {
        const struct summary *other = implementations->items[i].items[0];
        if (other->stored->backend->is_serial &&
            strcmp(summary_cell(other, COLUMN_VARIANT), summary_cell(summary, COLUMN_VARIANT)) ==
                0 &&
            programs_share_function(own, config_program(config, other->stored->implementation)))
            return implementations->items[i];
    }
    return (struct selection){0};
}

/* Where other cases have a speedup over it, the baseline's own time need not be precise. */
static void flag_imprecise(struct experiment *experiment, struct selection problem, double percent)
{
    bool has_speedups = false;
    for (size_t i = 0; i < problem.count; i++) {
        const struct summary *summary = problem.items[i];
        has_speedups |= summary->baseline != summary &&
                        !isnan(summary_speedup(summary, summary->baseline).value);
    }
    for (size_t i = 0; i < problem.count; i++) {
        struct summary *summary = experiment_editable(experiment, problem.items[i]);
        if (summary_is_ok(summary) && !(has_speedups && summary->baseline == summary) &&
            !summary_is_precise(summary, has_speedups ? summary->baseline : NULL, percent))
            summary->flags |= FLAG_IMPRECISE;
    }
}

static bool link_best_serials(struct experiment *experiment, struct selection problem,
                              struct speedup_error *error)
{
    const struct summary *best = NULL;
    for (size_t i = 0; i < problem.count; i++)
        if (problem.items[i]->stored->backend->is_serial &&
            summary_is_faster(problem.items[i], best))
            best = problem.items[i];
    for (size_t i = 0; i < problem.count; i++) {
        experiment_editable(experiment, problem.items[i])->best_serial = best;
        if (!experiment_meet(experiment, problem.items[i], best, error))
            return false;
    }
    return true;
}

static bool link_problem(struct experiment *experiment, struct arena *arena,
                         struct selection problem, struct speedup_error *error)
{
    struct groups implementations;
    struct groups sweeps;
    if (!experiment_group(experiment, arena, problem, dimensions_of(COLUMN_IMPLEMENTATION),
                          &implementations, error) ||
        !experiment_group(
            experiment, arena, problem,
            dimensions_join(dimensions_of(COLUMN_IMPLEMENTATION), experiment->setting_axes),
            &sweeps, error))
        return false;

    const struct dimensions launch = experiment_launch_axes(experiment);
    const struct node *map = experiment->config->baseline_values;
    struct dimensions left_open = {0};
    for (size_t i = 0; i < launch.count; i++)
        if (!node_find(map, schema_name(experiment->schema, launch.items[i])))
            dimensions_add(&left_open, launch.items[i]);
    struct selection picked = {arena_array(arena, problem.count, sizeof *picked.items, error), 0};
    if (!picked.items)
        return false;
    pick_baselines(experiment, problem, &picked);
    if (experiment->config->search.node)
        keep_first_tried(&picked);
    bool ok = true;
    for (size_t i = 0; ok && i < problem.count; i++) {
        struct summary *summary = experiment_editable(experiment, problem.items[i]);
        summary->baseline = counterpart(experiment, picked, left_open, summary);
        experiment->lacks_full_steps |= summary_is_ok(summary) && summary->full_steps < 0;
        ok = experiment_meet(experiment, summary, summary->baseline, error);
    }
    ok = ok && link_best_serials(experiment, problem, error);
    for (size_t i = 0; ok && i < sweeps.count; i++) {
        const struct summary *first = sweeps.items[i].items[0];
        const struct summary *serial = counterpart(
            experiment, find_serial(experiment->config, &implementations, first), launch, first);
        ok = scaling_link(experiment, sweeps.items[i], serial, error);
    }
    return ok;
}

void experiment_describe_baselines(struct experiment *experiment)
{
    for (size_t i = 0; i < experiment->cases.count; i++) {
        const struct summary *summary = experiment->cases.items[i];
        if (summary->baseline != summary)
            continue;
        if (!experiment->first_baseline)
            experiment->first_baseline = summary;
        for (size_t j = 0; j < experiment->tuning_axes.count; j++) {
            const int axis = experiment->tuning_axes.items[j];
            if (strcmp(summary_cell(summary, axis),
                       summary_cell(experiment->first_baseline, axis)) != 0)
                dimensions_add(&experiment->baseline_axes, axis);
        }
    }
}

bool experiment_link_baselines(struct experiment *experiment, double precision,
                               struct speedup_error *error)
{
    struct arena arena = {0};
    struct groups problems;
    bool ok = scaling_find_settings(experiment, error) &&
              experiment_group(experiment, &arena, experiment->cases, experiment->problem_axes,
                               &problems, error);
    for (size_t i = 0; ok && i < problems.count; i++) {
        struct arena scratch = {0};
        ok = link_problem(experiment, &scratch, problems.items[i], error);
        if (precision > 0)
            flag_imprecise(experiment, problems.items[i], precision);
        arena_free(&scratch);
    }
    experiment_describe_baselines(experiment);
    arena_free(&arena);
    return ok;
}
