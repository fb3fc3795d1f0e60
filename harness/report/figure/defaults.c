/* The figures that a report draws unasked. */
#include "report/request.h"

#include "analysis/losses.h"
#include "analysis/sweep.h"
#include "report/figure/chart.h"

#include <string.h>

/* No figure along a tuning axis is added once there are this many. */
enum { MOST_TIME_FIGURES = 8 };

enum { MOST_FOLDERS_AS_CURVES = 4 };

/* A failed allocation is remembered, and meanwhile groups come back empty. */
struct figure_list {
    struct requests *requests;
    struct arena *arena;
    const struct experiment *experiment;
    struct speedup_error *error;
    bool failed;
    struct dimensions choices; /* see experiment_choice_axes */
};

static struct figure_request figure_of(const struct experiment *experiment,
                                       const struct figure_type *type, int x, int panels)
{
    const struct config *config = experiment->config;
    return (struct figure_request){.type = type,
                                   .x = x,
                                   .panels = panels,
                                   .width = config->figure_width,
                                   .is_bare = config->bare};
}

/* A NULL name stands for a failure to make one. */
static void add(struct figure_list *list, struct figure_request figure, const char *name, int y)
{
    struct requests *requests = list->requests;
    figure.common.name = name;
    figure.y = y;
    list->failed |= !name || !ARENA_APPEND(list->arena, requests->figures, requests->figure_count,
                                           figure, list->error);
}

static struct groups group(struct figure_list *list, struct dimensions by)
{
    const struct experiment *experiment = list->experiment;
    struct groups groups;
    list->failed |=
        !experiment_group(experiment, list->arena, experiment->cases, by, &groups, list->error);
    return list->failed ? (struct groups){0} : groups;
}

static int processors_axis(const struct experiment *experiment)
{
    const struct dimensions scaling = experiment_scaling_axes(experiment);
    return scaling.count == 1 && scaling.items[0] == experiment->threads &&
                   experiment->scaling.count == 1
               ? experiment->threads
               : COLUMN_PROCESSORS;
}

/* The overview runs along the size, else along the processors, else by implementation. */
static struct figure_request make_overview(struct figure_list *list)
{
    const struct experiment *experiment = list->experiment;
    const struct dimensions *problem = &experiment->problem_axes;
    const struct dimensions scaling = experiment->config->search.node
                                          ? (struct dimensions){0}
                                          : experiment_scaling_axes(experiment);
    struct figure_request figure = figure_of(experiment, &lines_figure, COLUMN_NONE, COLUMN_NONE);
    list->failed |= !experiment_choice_axes(experiment, MARKER_COUNT, &list->choices, list->error);
    figure.series = list->choices;
    figure.common.best =
        dimensions_without(experiment->tuning_axes, dimensions_join(scaling, list->choices));
    list->failed |= !sweep_size_axis(experiment, list->arena, &figure.x, list->error);
    if (figure.x == COLUMN_NONE && problem->count > 0 && problem->items[0] != COLUMN_LABEL)
        figure.x = problem->items[0];
    if (figure.x == COLUMN_NONE)
        figure.x = scaling.count > 0 ? processors_axis(experiment) : COLUMN_IMPLEMENTATION;
    else if (group(list, dimensions_join(list->choices, scaling)).count <= MARKER_COUNT)
        figure.series = dimensions_join(list->choices, scaling);
    else
        figure.common.best = dimensions_join(figure.common.best, scaling);
    if (figure.x == COLUMN_IMPLEMENTATION && figure.series.count > 0)
        figure.type = &bars_figure;
    return figure;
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

/* The name of a plug-in's or an imported column need not suit a file. */
static const char *name_metric_figure(struct figure_list *list, size_t output)
{
    const struct node named = {
        .kind = NODE_SCALAR, .text = list->experiment->schema->outputs[output].name, .source = ""};
    const char *name = NULL;
    struct speedup_error unsuitable;
    return node_file_name(&named, "name", &name, &unsuitable)
               ? arena_format(list->arena, list->error, "metric-%s", name)
               : arena_format(list->arena, list->error, "metric%zu", output + 1);
}

/* Metrics of one unit also get a figure together, for the best of all tuning but that along x. */
static void add_alike_metrics(struct figure_list *list, struct figure_request figure)
{
    const struct experiment *experiment = list->experiment;
    const struct schema *schema = experiment->schema;
    bool is_drawn[SPEEDUP_MAX_COLUMNS] = {false};
    size_t count = 0;
    figure.common.best = dimensions_join(figure.common.best, figure.series);
    figure.series = (struct dimensions){0};
    figure.type = figure.x == COLUMN_IMPLEMENTATION ? &bars_figure : figure.type;
    for (size_t i = 0; i < schema->output_count; i++) {
        const char *unit = schema->outputs[i].unit;
        if (is_drawn[i] || !*unit || !measure_has_metric(experiment, output_column(i)))
            continue;
        figure.more_count = 0;
        for (size_t j = i + 1; j < schema->output_count && figure.more_count < MOST_MORE_Y; j++) {
            if (strcmp(schema->outputs[j].unit, unit) != 0 ||
                !measure_has_metric(experiment, output_column(j)))
                continue;
            figure.more_y[figure.more_count++] = output_column(j);
            is_drawn[j] = true;
        }
        if (figure.more_count > 0)
            add(list, figure,
                count++ == 0 ? "metrics"
                             : arena_format(list->arena, list->error, "metrics%zu", count),
                output_column(i));
    }
}

/* The overview of energy, and of each of the workload's metrics, if some case has it. */
static void add_metrics(struct figure_list *list, struct figure_request overview)
{
    static const struct {
        const char *name;
        int measure;
    } own[] = {{"energy", COLUMN_JOULES}, {"work-per-joule", COLUMN_WORK_PER_JOULE}};
    const struct experiment *experiment = list->experiment;
    overview.common.has_spread = true;
    overview.common.spread = SPREAD_INTERVAL;
    for (size_t i = 0; i < SPEEDUP_COUNT(own); i++)
        if (measure_is_known(experiment, own[i].measure))
            add(list, overview, own[i].name, own[i].measure);
    for (size_t i = 0; i < experiment->schema->output_count; i++)
        if (measure_has_metric(experiment, output_column(i)))
            add(list, overview, name_metric_figure(list, i), output_column(i));
    /* The built-in workloads' configs choose their own figures. */
    if (!config_is_built_in(experiment->config))
        add_alike_metrics(list, overview);
}

/* How many values of `counted` the cases take that use both parameters. */
static size_t count_in_grid(struct figure_list *list, int counted, int other)
{
    const struct schema *schema = list->experiment->schema;
    const struct groups values = group(list, dimensions_of(counted));
    size_t count = 0;
    for (size_t i = 0; i < values.count; i++) {
        const struct selection *cases = &values.items[i];
        bool is_used = false;
        for (size_t j = 0; j < cases->count && !is_used; j++)
            is_used = summary_uses(cases->items[j], schema, counted) &&
                      summary_uses(cases->items[j], schema, other);
        count += is_used;
    }
    return count;
}

/* Over the two tuning parameters that span the largest grid, with the longer side along x. */
static void add_heatmap(struct figure_list *list, int panels)
{
    const struct dimensions *tuning = &list->experiment->tuning_axes;
    struct figure_request figure =
        figure_of(list->experiment, &heatmap_figure, COLUMN_NONE, panels);
    size_t largest = 0;
    for (size_t i = 0; i < tuning->count; i++) {
        for (size_t j = 0; j < i; j++) {
            const int pair[] = {tuning->items[j], tuning->items[i]};
            const size_t sides[] = {count_in_grid(list, pair[0], pair[1]),
                                    count_in_grid(list, pair[1], pair[0])};
            if (sides[0] < 2 || sides[1] < 2 || sides[0] * sides[1] <= largest)
                continue;
            largest = sides[0] * sides[1];
            figure.x = pair[sides[1] > sides[0]];
            figure.series = dimensions_of(pair[sides[1] <= sides[0]]);
        }
    }
    figure.common.best =
        dimensions_without(*tuning, dimensions_join(figure.series, dimensions_of(figure.x)));
    figure.has_own_scales = true;
    if (largest > 0)
        add(list, figure, "heatmap", list->experiment->objective);
}

/* The time along each tuning axis, then the scaling unless the overview shows that. */
static void add_sweeps(struct figure_list *list, int overview_x, int panels)
{
    const struct experiment *experiment = list->experiment;
    const struct dimensions launch = experiment_launch_axes(experiment);
    const size_t *count = &list->requests->figure_count;
    for (size_t i = 0; i < launch.count && *count < MOST_TIME_FIGURES; i++) {
        struct figure_request figure =
            figure_of(experiment, &lines_figure, launch.items[i], panels);
        figure.common.best = dimensions_without(experiment->tuning_axes, dimensions_of(figure.x));
        figure.has_own_scales = true;
        add(list, figure, arena_format(list->arena, list->error, "tuning-%zu", i + 1),
            experiment->objective);
    }
    struct figure_request figure =
        figure_of(experiment, &lines_figure, processors_axis(experiment), panels);
    figure.series = list->choices;
    figure.common.best = dimensions_without(experiment_launch_axes(experiment), list->choices);
    if (experiment_scaling_axes(experiment).count == 0 || figure.x == overview_x ||
        *count == MOST_TIME_FIGURES)
        return;
    if (experiment->config->is_weak)
        add(list, figure, "weak", COLUMN_EFFICIENCY);
    else
        add(list, figure, "scaling", COLUMN_SPEEDUP_VS_OWN_SERIAL);
}

bool default_figures_add(struct requests *requests, struct arena *arena,
                         const struct experiment *experiment, struct speedup_error *error)
{
    struct figure_list list = {requests, arena, experiment, .error = error};
    const struct figure_request overview = make_overview(&list);
    add(&list, overview, "time", COLUMN_SECONDS);
    add(&list, overview, "speedup", COLUMN_SPEEDUP);
    /* A search's few finalists make no curve along a tuning axis. */
    if (experiment->config->search.node)
        return !list.failed;
    const bool has_sizes = dimensions_have(&experiment->problem_axes, overview.x);
    if (has_efficiency_on_cpus(experiment))
        add(&list, overview, experiment->config->is_weak && !has_sizes ? "weak" : "efficiency",
            COLUMN_EFFICIENCY);
    const size_t sizes = group(&list, dimensions_of(overview.x)).count;
    const int panels = has_sizes && sizes <= CHART_MAX_PANELS ? overview.x : COLUMN_NONE;
    add_sweeps(&list, overview.x, panels);
    add_heatmap(&list, panels);
    add_metrics(&list, overview);
    return !list.failed;
}

bool losses_figure_add(struct requests *requests, struct arena *arena,
                       const struct experiment *experiment, struct speedup_error *error)
{
    struct figure_list list = {requests, arena, experiment, .error = error};
    struct figure_request figure =
        figure_of(experiment, &losses_figure, processors_axis(experiment), COLUMN_NONE);
    bool is_wanted = false;
    for (size_t i = 0; i < experiment->cases.count; i++) {
        const struct summary *summary = experiment->cases.items[i];
        if (!summary_has_cpu_losses(summary))
            continue;
        is_wanted = true;
        if (summary_number(summary, figure.x) != summary->stored->processors)
            figure.x = COLUMN_PROCESSORS;
    }
    for (size_t i = 0; i < requests->figure_count; i++)
        is_wanted &= requests->figures[i].type != &losses_figure;
    if (!is_wanted)
        return true;
    const struct dimensions axes =
        dimensions_join(experiment->problem_axes, experiment_launch_axes(experiment));
    for (size_t i = 0; i < axes.count && figure.panels == COLUMN_NONE; i++)
        if (group(&list, dimensions_of(axes.items[i])).count <= CHART_MAX_PANELS)
            figure.panels = axes.items[i];
    figure.least_limit = MOST_SPLITS_ASKED_FOR;
    add(&list, figure, "losses", COLUMN_EFFICIENCY);
    return !list.failed;
}

bool comparison_figures_add(struct requests *requests, struct arena *arena,
                            const struct experiment *joined, struct speedup_error *error)
{
    struct figure_list list = {requests, arena, joined, .error = error};
    struct figure_request overview = make_overview(&list);
    overview.panels = COLUMN_LABEL;
    struct figure_request ratio = overview;
    ratio.y_label = "Ratio: above 1 is faster";
    ratio.omits_baseline = true;
    ratio.y_scale = SCALE_LOG;
    add(&list, overview, "time", COLUMN_SECONDS_PER_STEP);
    add(&list, ratio, "ratio", COLUMN_SPEEDUP);
    add_metrics(&list, overview);
    return !list.failed;
}

/* Curves in one panel are the easiest to compare, as long as only their folder tells them apart. */
static void place_folders(struct figure_request *figure, const struct experiment *own, size_t count)
{
    const struct dimensions series =
        dimensions_among(dimensions_without(figure->series, dimensions_of(COLUMN_IMPLEMENTATION)),
                         experiment_axes(own));
    if (!figure->type->has_one_implementation && series.count + figure->more_count == 0 &&
        count <= MOST_FOLDERS_AS_CURVES) {
        dimensions_add(&figure->series, COLUMN_LABEL);
    } else if (count <= CHART_MAX_PANELS) {
        dimensions_add(&figure->splits, figure->panels);
        figure->panels = COLUMN_LABEL;
    }
}

bool folder_figures_arrange(struct requests *requests, struct arena *arena,
                            const struct experiment *own, const struct requests *taken,
                            size_t folder_count, struct speedup_error *error)
{
    const bool is_asked_for = requests->are_configured;
    bool has_speedups = false;
    for (size_t i = 0; i < own->cases.count; i++)
        has_speedups |= own->cases.items[i]->baseline != own->cases.items[i];
    if (!is_asked_for && has_speedups && !default_figures_add(requests, arena, own, error))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < requests->figure_count; i++) {
        struct figure_request figure = requests->figures[i];
        const bool is_ratio = !column_is_metric(schema_column(own->schema, figure.y));
        if (figure.type == &losses_figure ||
            (!is_asked_for && (!is_ratio || figure.y == COLUMN_WORK_PER_JOULE)))
            continue;
        for (size_t j = 0; figure.common.name && j < taken->figure_count; j++)
            if (strcmp(figure.common.name, taken->figures[j].common.name) == 0)
                figure.common.name = arena_format(arena, error, "own-%s", figure.common.name);
        if (!figure.common.name)
            return false;
        place_folders(&figure, own, folder_count);
        requests->figures[kept++] = figure;
    }
    requests->figure_count = kept;
    return true;
}
