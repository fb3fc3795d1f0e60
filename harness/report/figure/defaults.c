#include "report/figure/defaults.h"

#include "analysis/sweep.h"
#include "report/figure/chart.h"

static bool count_values(const struct experiment *experiment, struct arena *arena, int dimension,
                         size_t *count, struct speedup_error *error)
{
    struct groups groups;
    const bool ok = experiment_group(experiment, arena, experiment->cases, dimensions_of(dimension),
                                     &groups, error);
    *count = groups.count;
    return ok;
}

bool default_overview(const struct experiment *experiment, struct arena *arena, const char *name,
                      int measure, struct figure_request *figure, struct speedup_error *error)
{
    const struct dimensions *problem = &experiment->problem_axes;
    const bool sweeps_threads = dimensions_have(&experiment->tuning_axes, experiment->threads);
    size_t thread_counts = 0;
    *figure = (struct figure_request){
        .common = {.name = name, .best = experiment_launch_axes(experiment)},
        .y = measure,
        .panels = DIMENSION_NONE,
    };
    if (!sweep_size_axis(experiment, arena, &figure->x, error) ||
        !count_values(experiment, arena, experiment->threads, &thread_counts, error))
        return false;
    if (figure->x == DIMENSION_NONE && problem->count > 0 && problem->items[0] != DIMENSION_LABEL)
        figure->x = problem->items[0];
    if (figure->x == DIMENSION_NONE)
        figure->x = sweeps_threads ? experiment->threads : DIMENSION_IMPLEMENTATION;
    else if (sweeps_threads)
        dimensions_add(thread_counts <= CHART_MAX_MARKERS ? &figure->series : &figure->common.best,
                       experiment->threads);
    return true;
}

static bool has_teams(const struct experiment *experiment)
{
    for (size_t i = 0; i < experiment->cases.count; i++)
        if (experiment->cases.items[i]->stored->backend->has_team)
            return true;
    return false;
}

bool default_figures(const struct experiment *experiment, struct arena *arena,
                     struct figure_request *figures, size_t *count, struct speedup_error *error)
{
    struct figure_request overview;
    size_t sizes = 0;
    if (!default_overview(experiment, arena, "time", MEASURE_SECONDS, &overview, error) ||
        !count_values(experiment, arena, overview.x, &sizes, error))
        return false;
    *count = 0;
    figures[(*count)++] = overview;
    overview.common.name = "speedup";
    overview.y = MEASURE_SPEEDUP;
    figures[(*count)++] = overview;
    if (has_teams(experiment)) {
        overview.common.name = "efficiency";
        overview.y = MEASURE_EFFICIENCY;
        figures[(*count)++] = overview;
    }

    /* Then a figure along each tuning axis, with a panel for each size. */
    const bool has_sizes = dimensions_have(&experiment->problem_axes, overview.x);
    const struct dimensions tuning =
        dimensions_without(experiment->tuning_axes, dimensions_of(overview.x));
    for (size_t i = 0; i < tuning.count && *count < DEFAULT_FIGURES_MAX; i++) {
        const int x = tuning.items[i];
        const bool is_scaling = x == experiment->threads;
        struct figure_request *figure = &figures[(*count)++];
        *figure = (struct figure_request){
            .common = {.name =
                           is_scaling ? "scaling" : arena_format(arena, error, "tuning-%zu", i + 1),
                       .best = dimensions_without(experiment->tuning_axes, dimensions_of(x))},
            .x = x,
            .y = is_scaling ? MEASURE_SPEEDUP_VS_OWN_SERIAL : MEASURE_SECONDS,
            .panels = has_sizes && sizes <= CHART_MAX_PANELS ? overview.x : DIMENSION_NONE,
        };
        if (!figure->common.name)
            return false;
    }
    return true;
}
