#include "analysis/ratios.h"

#include "model/cell.h"

#include <math.h>
#include <string.h>

static struct summary *editable(struct experiment *experiment, const struct summary *summary)
{
    return &experiment->summaries[summary - experiment->summaries];
}

/* Among one implementation's cases on a problem: the one with the fewest processors that shares
 * the values of `summary` along `launch`, else the first. */
static const struct summary *counterpart(const struct experiment *experiment,
                                         const struct selection *cases, struct dimensions launch,
                                         const struct summary *summary)
{
    if (!cases || cases->count == 1)
        return cases ? cases->items[0] : NULL;

    struct dimensions shared = {0};
    for (size_t i = 0; i < launch.count; i++)
        if (summary_uses(cases->items[0], experiment->columns, launch.items[i]))
            dimensions_add(&shared, launch.items[i]);
    const struct summary *match = experiment_search(experiment, *cases, &shared, summary);
    return match ? match : cases->items[0];
}

static const struct selection *find_implementation(const struct groups *implementations,
                                                   const char *name)
{
    for (size_t i = 0; i < implementations->count; i++)
        if (strcmp(implementations->items[i].items[0]->stored->implementation, name) == 0)
            return &implementations->items[i];
    return NULL;
}

/* The cases that have the values of the config's baseline. Those dimensions leave `left_open`. */
static void pick_baselines(const struct experiment *experiment, const struct selection *cases,
                           struct selection *picked, struct dimensions *left_open)
{
    const struct node *map = experiment->config->baseline_values;
    for (size_t i = 0; cases && i < cases->count; i++) {
        bool matches = true;
        for (size_t j = 0; map && j < map->count; j++) {
            const int dimension = dimension_find(experiment->columns, map->items[j].key);
            matches = matches &&
                      value_is_spelt(summary_cell(cases->items[i], dimension), map->items[j].text);
            if (i == 0)
                *left_open = dimensions_without(*left_open, dimensions_of(dimension));
        }
        if (matches)
            picked->items[picked->count++] = cases->items[i];
    }
}

/* A search has not measured each case's counterpart, so one baseline serves for all. */
static void keep_first_tried(struct selection *picked)
{
    for (; picked->count > 1; picked->count--)
        if (picked->items[picked->count - 1]->evaluation < picked->items[0]->evaluation)
            picked->items[0] = picked->items[picked->count - 1];
}

static const struct selection *find_own_serial(const struct groups *implementations,
                                               const struct summary *summary)
{
    for (size_t i = 0; i < implementations->count; i++) {
        const struct summary *other = implementations->items[i].items[0];
        if (other->stored->backend->is_serial &&
            strcmp(summary_cell(other, DIMENSION_VARIANT),
                   summary_cell(summary, DIMENSION_VARIANT)) == 0)
            return &implementations->items[i];
    }
    return NULL;
}

static const struct summary *find_best_serial(struct selection problem)
{
    const struct summary *best = NULL;
    for (size_t i = 0; i < problem.count; i++) {
        const struct summary *summary = problem.items[i];
        if (summary->stored->backend->is_serial && summary->step_seconds.mean > 0 &&
            (!best || summary->step_seconds.mean < best->step_seconds.mean))
            best = summary;
    }
    return best;
}

/* For results from before `full_steps` was stored: the steps of a case that was not cut, else the
 * parameter named after the step, which the built-in workloads have. -1 if there is neither. */
static int64_t recover_full_steps(const struct experiment *experiment, struct selection problem)
{
    int64_t steps = 0;
    for (size_t i = 0; i < problem.count; i++) {
        const struct summary *summary = problem.items[i];
        if (summary_is_ok(summary) && !(summary->flags & FLAG_CUT))
            return summary->steps;
        steps = summary->steps > steps ? summary->steps : steps;
    }
    char name[128];
    (void)snprintf(name, sizeof name, "%ss", experiment->columns->step_name);
    const double asked =
        summary_number(problem.items[0], dimension_find(experiment->columns, name));
    return asked > (double)steps && asked < 0x1p62 ? (int64_t)asked : -1;
}

static bool is_parallel_on_cpus(const struct summary *summary)
{
    return backend_scales_on_cpus(summary->stored->backend) && summary->stored->processors > 1;
}

static bool is_superlinear(const struct summary *summary)
{
    const struct ratio scaling = summary_speedup(summary, summary->own_serial);
    const double efficiency = scaling.value / summary->stored->processors;
    return is_parallel_on_cpus(summary) && !summary->is_weak && efficiency > 1 &&
           (efficiency > SUPERLINEAR_EFFICIENCY || efficiency > ratio_interval_factor(scaling));
}

bool ratios_is_fitted(const struct summary *summary)
{
    return is_parallel_on_cpus(summary) && !summary->is_weak &&
           !(summary->flags & FLAG_OVERSUBSCRIBED) &&
           !isnan(summary_speedup(summary, summary->own_serial).value);
}

/* Amdahl's law is linear in f: 1/S - 1/p = f (1 - 1/p). This is its least-squares solution. */
static void fit_amdahl(struct experiment *experiment, struct selection team_sizes)
{
    double products = 0;
    double squares = 0;
    for (size_t i = 0; i < team_sizes.count; i++) {
        const struct summary *summary = team_sizes.items[i];
        if (!ratios_is_fitted(summary))
            continue;
        const double share = 1.0 / summary->stored->processors;
        products += (1 - share) * (1 / summary_speedup(summary, summary->own_serial).value - share);
        squares += (1 - share) * (1 - share);
    }
    for (size_t i = 0; squares > 0 && i < team_sizes.count; i++)
        if (summary_is_ok(team_sizes.items[i]))
            editable(experiment, team_sizes.items[i])->serial_fraction =
                fmin(fmax(products / squares, 0), 1);
}

/* Among cases with speedups, the baseline's own time need not be precise. In a paired run,
 * `precision` is about the ratios to the other folder. */
static void flag_imprecise(struct experiment *experiment, struct selection problem)
{
    const double percent = experiment->config->precision;
    if (percent == 0 || *experiment->pairing)
        return;
    bool has_speedups = false;
    for (size_t i = 0; i < problem.count; i++) {
        const struct summary *summary = problem.items[i];
        has_speedups |= summary->baseline != summary &&
                        !isnan(summary_speedup(summary, summary->baseline).value);
    }
    for (size_t i = 0; i < problem.count; i++) {
        struct summary alone = *problem.items[i];
        if (alone.baseline == problem.items[i] && has_speedups)
            continue;
        alone.baseline = has_speedups ? alone.baseline : NULL;
        if (summary_is_ok(&alone) && !summary_is_precise(&alone, percent))
            editable(experiment, problem.items[i])->flags |= FLAG_IMPRECISE;
    }
}

static bool link_problem(struct experiment *experiment, struct arena *arena,
                         struct selection problem, struct speedup_error *error)
{
    struct groups implementations;
    struct groups sweeps;
    if (!experiment_group(experiment, arena, problem, dimensions_of(DIMENSION_IMPLEMENTATION),
                          &implementations, error) ||
        !experiment_group(experiment, arena, problem,
                          dimensions_join(dimensions_of(DIMENSION_IMPLEMENTATION),
                                          experiment_launch_axes(experiment)),
                          &sweeps, error))
        return false;

    const struct dimensions launch = experiment_launch_axes(experiment);
    struct dimensions left_open = launch;
    struct selection picked = {arena_array(arena, problem.count, sizeof *picked.items, error), 0};
    if (!picked.items)
        return false;
    pick_baselines(experiment, find_implementation(&implementations, experiment->baseline), &picked,
                   &left_open);
    if (experiment->config->search.node)
        keep_first_tried(&picked);
    const struct selection *baseline = picked.count > 0 ? &picked : NULL;
    const struct summary *best_serial = find_best_serial(problem);
    const int64_t full_steps = recover_full_steps(experiment, problem);
    for (size_t i = 0; i < problem.count; i++) {
        struct summary *summary = editable(experiment, problem.items[i]);
        const struct selection *own_serial = find_own_serial(&implementations, summary);
        summary->baseline = counterpart(experiment, baseline, left_open, summary);
        summary->own_serial =
            own_serial ? counterpart(experiment, own_serial, launch, summary) : summary->baseline;
        summary->best_serial = best_serial;
        if (summary->full_steps < 0)
            summary->full_steps = full_steps;
        experiment->lacks_full_steps |= summary_is_ok(summary) && summary->full_steps < 0;
        if (is_superlinear(summary))
            summary->flags |= FLAG_SUPERLINEAR;
    }
    for (size_t i = 0; i < sweeps.count; i++)
        fit_amdahl(experiment, sweeps.items[i]);
    flag_imprecise(experiment, problem);
    return true;
}

static void describe_baselines(struct experiment *experiment)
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

bool ratios_link(struct experiment *experiment, struct speedup_error *error)
{
    struct arena arena = {0};
    struct groups problems;
    bool ok = experiment_group(experiment, &arena, experiment->cases, experiment->problem_axes,
                               &problems, error);
    for (size_t i = 0; ok && i < problems.count; i++) {
        struct arena scratch = {0};
        ok = link_problem(experiment, &scratch, problems.items[i], error);
        arena_free(&scratch);
    }
    describe_baselines(experiment);
    arena_free(&arena);
    return ok;
}
