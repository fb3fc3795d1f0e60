#include "report/figure/defaults.h"

#include "analysis/sweep.h"
#include "report/figure/chart.h"

static bool count_values(const struct experiment *experiment, struct arena *arena,
                         struct dimensions by, size_t *count, struct speedup_error *error)
{
    struct groups groups;
    const bool ok = experiment_group(experiment, arena, experiment->cases, by, &groups, error);
    *count = groups.count;
    return ok;
}

static int processors_axis(const struct experiment *experiment)
{
    const struct dimensions scaling = experiment_scaling_axes(experiment);
    return scaling.count == 1 && scaling.items[0] == experiment->threads &&
                   experiment->scaling.count == 1
               ? experiment->threads
               : COLUMN_PROCESSORS;
}

bool default_overview(const struct experiment *experiment, struct arena *arena, const char *name,
                      int measure, struct figure_request *figure, struct speedup_error *error)
{
    const struct dimensions *problem = &experiment->problem_axes;
    const struct dimensions scaling = experiment->config->search.node
                                          ? (struct dimensions){0}
                                          : experiment_scaling_axes(experiment);
    size_t thread_counts = 0;
    *figure = (struct figure_request){
        .common = {.name = name, .best = dimensions_without(experiment->tuning_axes, scaling)},
        .y = measure,
        .panels = COLUMN_NONE,
    };
    if (!sweep_size_axis(experiment, arena, &figure->x, error) ||
        !count_values(experiment, arena, scaling, &thread_counts, error))
        return false;
    if (figure->x == COLUMN_NONE && problem->count > 0 && problem->items[0] != COLUMN_LABEL)
        figure->x = problem->items[0];
    struct dimensions *role =
        thread_counts <= CHART_MAX_MARKERS ? &figure->series : &figure->common.best;
    if (figure->x == COLUMN_NONE)
        figure->x = scaling.count > 0 ? processors_axis(experiment) : COLUMN_IMPLEMENTATION;
    else
        *role = dimensions_join(*role, scaling);
    return true;
}

static bool has_efficiency_on_cpus(const struct experiment *experiment)
{
    for (size_t i = 0; i < experiment->cases.count; i++) {
        const struct summary *summary = experiment->cases.items[i];
        if (backend_scales_on_cpus(summary->stored->backend) && *summary->processors &&
            summary->own_serial)
            return true;
    }
    return false;
}

bool default_metric_figures(const struct experiment *experiment, struct arena *arena,
                            struct figure_request overview, struct figure_request *figures,
                            size_t *count, struct speedup_error *error)
{
    overview.common.has_spread = true;
    overview.common.spread = SPREAD_INTERVAL;
    if (measure_is_known(experiment, COLUMN_JOULES)) {
        overview.common.name = "energy";
        overview.y = COLUMN_JOULES;
        figures[(*count)++] = overview;
    }
    if (measure_is_known(experiment, COLUMN_WORK_PER_JOULE)) {
        overview.common.name = "work-per-joule";
        overview.y = COLUMN_WORK_PER_JOULE;
        figures[(*count)++] = overview;
    }
    for (int i = 0; i < (int)experiment->schema->output_count; i++) {
        if (!measure_has_metric(experiment, output_column((size_t)i)))
            continue;
        /* The name of a plug-in's or an imported column need not suit a file. */
        const struct node named = {
            .kind = NODE_SCALAR, .text = experiment->schema->outputs[i].name, .source = ""};
        const char *name = NULL;
        struct speedup_error ignored;
        overview.common.name = node_file_name(&named, "name", &name, &ignored)
                                   ? arena_format(arena, error, "metric-%s", name)
                                   : arena_format(arena, error, "metric%d", i + 1);
        if (!overview.common.name)
            return false;
        overview.y = output_column((size_t)i);
        figures[(*count)++] = overview;
    }
    return true;
}

/* How many values of `counted` the cases take that use both parameters. */
static bool count_in_grid(const struct experiment *experiment, struct arena *arena, int counted,
                          int other, size_t *count, struct speedup_error *error)
{
    struct groups values;
    *count = 0;
    if (!experiment_group(experiment, arena, experiment->cases, dimensions_of(counted), &values,
                          error))
        return false;
    for (const struct selection *value = values.items; value < values.items + values.count;
         value++) {
        bool is_used = false;
        for (size_t i = 0; i < value->count && !is_used; i++)
            is_used = summary_uses(value->items[i], experiment->schema, counted) &&
                      summary_uses(value->items[i], experiment->schema, other);
        *count += is_used;
    }
    return true;
}

/* Over the two tuning parameters that span the largest grid, with the longer side along x. */
static bool add_heatmap(const struct experiment *experiment, struct arena *arena, int panels,
                        struct figure_request *figures, size_t *count, struct speedup_error *error)
{
    const struct dimensions *tuning = &experiment->tuning_axes;
    struct figure_request figure = {.common = {.name = "heatmap"},
                                    .type = FIGURE_HEATMAP,
                                    .y = COLUMN_SECONDS,
                                    .panels = panels,
                                    .has_own_scales = true};
    size_t largest = 0;
    for (size_t i = 0; i < tuning->count; i++) {
        for (size_t j = 0; j < i; j++) {
            const int pair[] = {tuning->items[j], tuning->items[i]};
            size_t sides[2];
            if (!count_in_grid(experiment, arena, pair[0], pair[1], &sides[0], error) ||
                !count_in_grid(experiment, arena, pair[1], pair[0], &sides[1], error))
                return false;
            if (sides[0] < 2 || sides[1] < 2 || sides[0] * sides[1] <= largest)
                continue;
            largest = sides[0] * sides[1];
            figure.x = pair[sides[1] > sides[0]];
            figure.series = dimensions_of(pair[sides[1] <= sides[0]]);
        }
    }
    figure.common.best =
        dimensions_without(*tuning, dimensions_join(figure.series, dimensions_of(figure.x)));
    if (largest > 0)
        figures[(*count)++] = figure;
    return true;
}

bool default_figures(const struct experiment *experiment, struct arena *arena,
                     struct figure_request *figures, size_t *count, struct speedup_error *error)
{
    struct figure_request overview;
    size_t sizes = 0;
    if (!default_overview(experiment, arena, "time", COLUMN_SECONDS, &overview, error) ||
        !count_values(experiment, arena, dimensions_of(overview.x), &sizes, error))
        return false;
    *count = 0;
    figures[(*count)++] = overview;
    overview.common.name = "speedup";
    overview.y = COLUMN_SPEEDUP;
    figures[(*count)++] = overview;
    /* A search's few finalists make no curve along a tuning axis. */
    if (experiment->config->search.node)
        return true;
    if (has_efficiency_on_cpus(experiment)) {
        overview.common.name =
            experiment->config->is_weak && !dimensions_have(&experiment->problem_axes, overview.x)
                ? "weak"
                : "efficiency";
        overview.y = COLUMN_EFFICIENCY;
        figures[(*count)++] = overview;
    }

    /* Then a figure along each tuning axis, with a panel for each size. */
    const bool has_sizes = dimensions_have(&experiment->problem_axes, overview.x);
    const int panels = has_sizes && sizes <= CHART_MAX_PANELS ? overview.x : COLUMN_NONE;
    const bool is_weak = experiment->config->is_weak;
    struct dimensions tuning = experiment_launch_axes(experiment);
    if (experiment_scaling_axes(experiment).count > 0 && overview.x != processors_axis(experiment))
        dimensions_add(&tuning, processors_axis(experiment));
    for (size_t i = 0; i < tuning.count && *count < DEFAULT_TIME_FIGURES_MAX; i++) {
        const int x = tuning.items[i];
        const bool is_scaling = x == processors_axis(experiment);
        const int scaling_measure = is_weak ? COLUMN_EFFICIENCY : COLUMN_SPEEDUP_VS_OWN_SERIAL;
        const char *scaling_name = is_weak ? "weak" : "scaling";
        struct figure_request *figure = &figures[(*count)++];
        *figure = (struct figure_request){
            .common = {.name = is_scaling ? scaling_name
                                          : arena_format(arena, error, "tuning-%zu", i + 1),
                       .best =
                           dimensions_without(experiment->tuning_axes,
                                              is_scaling ? experiment->scaling : dimensions_of(x))},
            .x = x,
            .y = is_scaling ? scaling_measure : COLUMN_SECONDS,
            .panels = panels,
            .has_own_scales = !is_scaling,
        };
        if (!figure->common.name)
            return false;
    }
    return add_heatmap(experiment, arena, panels, figures, count, error) &&
           default_metric_figures(experiment, arena, overview, figures, count, error);
}

bool default_figures_add(struct requests *requests, struct arena *arena,
                         const struct experiment *experiment, struct speedup_error *error)
{
    requests->figures = arena_array(arena, DEFAULT_FIGURES_MAX, sizeof *requests->figures, error);
    return requests->figures &&
           default_figures(experiment, arena, requests->figures, &requests->figure_count, error);
}

bool comparison_figures_add(struct requests *requests, struct arena *arena,
                            const struct experiment *joined, struct speedup_error *error)
{
    struct figure_request *figures =
        arena_array(arena, DEFAULT_FIGURES_MAX, sizeof *figures, error);
    if (!figures ||
        !default_overview(joined, arena, "time", COLUMN_SECONDS_PER_STEP, &figures[0], error))
        return false;
    figures[0].panels = COLUMN_LABEL;
    figures[1] = figures[0];
    figures[1].common.name = "ratio";
    figures[1].y = COLUMN_SPEEDUP;
    figures[1].y_label = "Ratio: above 1 is faster";
    figures[1].omits_baseline = figures[1].log_y = true;
    requests->figures = figures;
    requests->figure_count = 2;
    return default_metric_figures(joined, arena, figures[0], figures, &requests->figure_count,
                                  error);
}
