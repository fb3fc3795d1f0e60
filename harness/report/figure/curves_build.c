/* Groups a chart's cases into panels, curves and points, and makes its x axis. */
#include "report/figure/curves.h"

#include "base/name.h"
#include "report/text/wording.h"

#include <math.h>

struct grouping {
    struct dimensions series;     /* what sets an implementation's curves apart */
    struct dimensions counts;     /* the axes that make up x, if that is the processors */
    struct categories categories; /* along x, if the axis has names */
};

static bool is_by_processors(struct chart_builder *builder)
{
    const int x = builder->request->x;
    return x == builder->experiment->threads || x == COLUMN_PROCESSORS;
}

static bool is_drawn(struct chart_builder *builder, const struct summary *summary, int measure)
{
    const struct figure_request *request = builder->request;
    const struct backend *backend = summary->stored->backend;
    /* Against itself, a serial case is 1 by definition; and a GPU does not scale with threads. */
    if (schema_column(builder->experiment->schema, measure)->is_over_own_serial &&
        (is_by_processors(builder) ? !backend_scales_on_cpus(backend) : backend->is_serial))
        return false;
    if (request->omits_baseline && summary->baseline == summary)
        return false;
    return isfinite(measure_value(summary, measure));
}

/* Those that have a point for the measure; for COLUMN_NONE, for any of the figure's. */
static struct selection select_drawn(struct chart_builder *builder, struct selection cases,
                                     int measure)
{
    const struct figure_request *request = builder->request;
    struct selection drawn = {builder_array(builder, cases.count, sizeof *drawn.items), 0};
    for (size_t i = 0; drawn.items && i < cases.count; i++) {
        bool has_point = false;
        for (size_t m = 0; m <= request->more_count; m++)
            has_point =
                has_point || ((measure == COLUMN_NONE || measure == request_measure(request, m)) &&
                              is_drawn(builder, cases.items[i], request_measure(request, m)));
        if (has_point)
            drawn.items[drawn.count++] = cases.items[i];
    }
    return drawn;
}

static struct dimensions series_dimensions(const struct experiment *experiment,
                                           const struct figure_request *request)
{
    const struct dimensions swept = experiment_axes(experiment);
    struct dimensions series = {0};
    for (size_t i = 0; i < request->series.count; i++) {
        const int dimension = request->series.items[i];
        if (!dimension_is_implementation(dimension) &&
            (dimensions_have(&swept, dimension) ||
             !dimension_is_tuning(experiment->schema, dimension)))
            dimensions_add(&series, dimension);
    }
    return series;
}

/* Ranks and threads can give one count of processors in several ways. So the first of them that an
 * implementation uses runs along x, and the others set its curves apart. */
static struct dimensions series_of(struct chart_builder *builder, const struct grouping *grouping,
                                   const struct summary *example)
{
    const struct figure_request *request = builder->request;
    struct dimensions series = grouping->series;
    size_t used = 0;
    for (size_t i = 0; i < grouping->counts.count; i++) {
        const int axis = grouping->counts.items[i];
        if (summary_uses(example, builder->experiment->schema, axis) && used++ > 0 &&
            !dimensions_have(&request->pool, axis) && !dimensions_have(&request->common.best, axis))
            dimensions_add(&series, axis);
    }
    return series;
}

/* "Copy, 8 threads". The measure is named only beside others. */
static const char *name_series(struct chart_builder *builder, const struct grouping *grouping,
                               const struct summary *example, int measure)
{
    struct buffer text = {0};
    if (builder->request->more_count > 0)
        wording_measure_name(&text, builder->experiment, measure);
    const char *values = builder_describe(builder, example, series_of(builder, grouping, example));
    buffer_format(&text, "%s%s", text.length > 0 && *values ? ", " : "", values);
    return builder_take(builder, &text);
}

/* Numbers the series in the order of their values, whichever implementation has them. False if
 * there are more of them than markers. */
static bool number_series(struct chart_builder *builder, const struct grouping *grouping,
                          struct selection cases)
{
    struct chart *chart = builder->chart;
    struct dimensions by = grouping->series;
    for (size_t i = grouping->counts.count; i-- > 1;)
        dimensions_add(&by, grouping->counts.items[i]);
    const struct groups groups =
        builder_group(builder, cases, dimensions_join(by, dimensions_of(COLUMN_IMPLEMENTATION)));
    chart->series_count = 0;
    for (size_t i = 0; i < groups.count * (1 + builder->request->more_count); i++) {
        const char *series = name_series(builder, grouping, groups.items[i % groups.count].items[0],
                                         request_measure(builder->request, i / groups.count));
        if (!*series || name_find(series, chart->series, chart->series_count) >= 0)
            continue;
        if (chart->series_count == MARKER_COUNT)
            return false;
        chart->series[chart->series_count++] = series;
    }
    return true;
}

double curves_x_of(struct chart_builder *builder, const struct summary *summary)
{
    const struct stored_case *stored = summary->stored;
    const int x = builder->request->x;
    const double value = summary_number(summary, x);
    if (x == builder->experiment->threads && isnan(value) && stored->backend->has_team &&
        stored->processors > 0)
        return stored->processors;
    return x == COLUMN_PROCESSORS && backend_takes_device(stored->backend) ? NAN : value;
}

/* Its x is NaN if the pool has no place on the axis. */
static struct point point_of(struct chart_builder *builder, const struct grouping *grouping,
                             struct selection pool)
{
    const struct summary *summary = pool.items[0];
    const struct estimate y = pool_mean(builder->chart, pool);
    if (!builder->chart->x.names)
        return (struct point){curves_x_of(builder, summary), NULL, y};
    const char *name = category_name(builder, summary, builder->request->x);
    if (!*name)
        return (struct point){NAN, NULL, y};
    return (struct point){(double)category_place(builder, &grouping->categories, summary), name, y};
}

static bool is_off_log_axis(const struct figure_request *request, const struct point *point)
{
    return (request->x_scale == SCALE_LOG && !point->name && point->x <= 0) ||
           (request->y_scale == SCALE_LOG && point->y.value <= 0);
}

/* Adds a curve of these points, which come from `cases`. */
static void add_curve(struct chart_builder *builder, const char *series, struct selection cases,
                      struct point *points, size_t count)
{
    struct chart *chart = builder->chart;
    const char *implementation = cases.items[0]->stored->implementation;
    builder->failed |=
        !chart_add_curve(chart, builder->palette, implementation, points, count, builder->error);
    if (count == 0 || builder->failed)
        return;
    struct curve *curve = curves_end(chart) - 1;
    curve->series = series;
    curve->series_number = name_find(series, chart->series, chart->series_count) + 1;
    curve->cases = cases;
    curve->is_level = isnan(points[0].x);
}

/* A series gives a curve along x, and a level if x does not apply to some of its cases. */
static void add_series(struct chart_builder *builder, const struct grouping *grouping,
                       struct selection cases, size_t problems_wanted)
{
    struct selection *off = &builder->chart->off_log_axis;
    struct groups pools = builder_group(builder, cases, dimensions_of(builder->request->x));
    pool_drop_incomplete(builder, problems_wanted, &pools);
    struct point *points = builder_array(builder, pools.count + 1, sizeof *points);
    if (!points)
        return;
    struct point *level = &points[pools.count];
    size_t count = 0;
    for (size_t i = 0; !builder->failed && i < pools.count; i++) {
        const struct point point = point_of(builder, grouping, pools.items[i]);
        if (is_off_log_axis(builder->request, &point)) {
            builder->failed |= !ARENA_APPEND(builder->chart->arena, off->items, off->count,
                                             pools.items[i].items[0], builder->error);
        } else if (isnan(point.x)) {
            *level = point;
        } else {
            /* Only a thread count that was left to the machine arrives out of order. */
            size_t at = count++;
            for (; at > 0 && points[at - 1].x > point.x; at--)
                points[at] = points[at - 1];
            points[at] = point;
        }
    }
    const char *series = name_series(builder, grouping, cases.items[0], builder->chart->measure);
    add_curve(builder, series, cases, points, count);
    add_curve(builder, series, cases, level, isnan(level->x) ? 1U : 0U);
}

/* Adds the curves of one implementation's cases, for each of the figure's measures. */
static bool add_implementation(struct chart_builder *builder, const struct grouping *grouping,
                               struct selection cases, size_t problems_wanted)
{
    const struct figure_request *request = builder->request;
    struct chart *chart = builder->chart;
    const struct dimensions by = series_of(builder, grouping, cases.items[0]);
    for (size_t m = 0; m <= request->more_count; m++) {
        const int measure = request_measure(request, m);
        const struct groups series =
            builder_group(builder, select_drawn(builder, cases, measure), by);
        if (chart->curve_count + series.count > CHART_MAX_CURVES)
            return builder_refuse(builder, "it would have more than 200 curves");
        chart->measure = measure;
        for (size_t i = 0; i < series.count; i++)
            add_series(builder, grouping, series.items[i], problems_wanted);
        chart->measure = request->y;
    }
    return true;
}

/* A case that the `panels` parameter does not apply to is in every panel. */
static bool add_panel(struct chart_builder *builder, const struct grouping *grouping,
                      struct selection drawn, const struct summary *example)
{
    const struct experiment *experiment = builder->experiment;
    const struct dimensions by = dimensions_of(builder->request->panels);
    struct selection cases = {builder_array(builder, drawn.count, sizeof *cases.items), 0};
    if (!cases.items || !builder_add_panel(builder, example))
        return false;
    for (size_t i = 0; i < drawn.count; i++)
        if (!summary_uses(drawn.items[i], experiment->schema, builder->request->panels) ||
            experiment_compare(experiment, &by, drawn.items[i], example) == 0)
            cases.items[cases.count++] = drawn.items[i];

    const size_t problems = pool_count_problems(builder, cases);
    const struct groups groups =
        builder_group(builder, cases, dimensions_of(COLUMN_IMPLEMENTATION));
    for (size_t i = 0; i < groups.count; i++)
        if (!add_implementation(builder, grouping, groups.items[i], problems))
            return false;
    return true;
}

/* A value of `panels` gets a panel if some case with that value uses the parameter. */
static bool add_panels(struct chart_builder *builder, const struct grouping *grouping,
                       struct selection drawn)
{
    const int by = builder->request->panels;
    const struct groups panels = builder_group(builder, drawn, dimensions_of(by));
    for (size_t i = 0; i < panels.count; i++) {
        const struct selection *group = &panels.items[i];
        size_t first = 0;
        while (first < group->count &&
               !summary_uses(group->items[first], builder->experiment->schema, by))
            first++;
        if (first < group->count && !add_panel(builder, grouping, drawn, group->items[first]))
            return false;
    }
    return true;
}

/* Levels alone are no figure: they only show what the missing curves would be compared with. */
static bool check_curves(struct chart_builder *builder, struct selection cases)
{
    const struct chart *chart = builder->chart;
    for (size_t i = 0; i < chart->curve_count; i++)
        if (!chart->curves[i].is_level)
            return true;
    if (chart->off_log_axis.count == 0)
        return builder_refuse_empty(builder, cases);
    return builder_refuse(builder,
                          "its points are at 0 or less, which a logarithmic axis cannot show; "
                          "change `log`");
}

/* Whether the values grow by a constant factor, as 8, 16, 32, 64 do. */
static bool are_geometric(const double *values, size_t count)
{
    for (size_t i = 2; i < count; i++)
        if (fabs(values[i] * values[i - 2] / (values[i - 1] * values[i - 1]) - 1) > 0.01)
            return false;
    return count >= 4 && values[0] > 0 && values[1] >= 2 * values[0];
}

static bool add_numeric_x(struct chart_builder *builder)
{
    struct chart *chart = builder->chart;
    size_t total = 0;
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++)
        total += curve->count;
    double *values = builder_array(builder, total, sizeof *values);
    if (!values)
        return false;
    total = 0;
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++)
        for (size_t i = 0; !curve->is_level && i < curve->count; i++)
            values[total++] = curve->points[i].x;

    const double median = median_of(values, total); /* which sorts them */
    size_t count = 1;
    for (size_t i = 1; i < total; i++)
        if (values[i] != values[count - 1])
            values[count++] = values[i];
    /* Evenly spaced values stay on a linear axis, however wide their range. */
    const bool is_skewed = median < (values[0] + values[count - 1]) / 3;
    /* Ideal scaling is a straight line only on a linear axis. */
    const bool suits_log = (is_skewed && axis_suits_log(values[0], values[count - 1])) ||
                           (!is_by_processors(builder) && are_geometric(values, count));
    const enum axis_scale scale = builder->request->x_scale;
    chart->x = axis_for_values(values, count, scale == SCALE_AUTO ? suits_log : scale == SCALE_LOG);
    return true;
}

bool curves_build(struct chart_builder *builder, struct selection cases)
{
    const struct schema *schema = builder->experiment->schema;
    const struct figure_request *request = builder->request;
    struct chart *chart = builder->chart;
    chart->names_implementations = request->x == COLUMN_IMPLEMENTATION;
    if (request->omits_baseline || schema_column(schema, request->y)->ideal == IDEAL_ONE)
        chart->label_at_one = request->omits_baseline ? "no change" : "ideal";

    for (size_t i = 0; i < request->more_count; i++)
        if (!measures_share_unit(schema, request->y, request->more_y[i]))
            return builder_refuse(builder, "the measures in `y` have different units");
    const struct selection drawn = select_drawn(builder, cases, COLUMN_NONE);
    if (!builder_check_size(builder, drawn))
        return false;

    struct grouping grouping = {.series = series_dimensions(builder->experiment, request)};
    if (request->x == COLUMN_PROCESSORS)
        grouping.counts = experiment_scaling_axes(builder->experiment);
    const bool has_names = chart->type->is_categorical || !dimension_is_numeric(schema, request->x);
    if (has_names)
        grouping.categories = categories_find(builder, drawn, request->x, &chart->x);
    if (grouping.categories.groups.count > AXIS_MAX_NAMES)
        return builder_refuse(builder,
                              "it would have more than 100 names along x; narrow it with `where`");
    /* Counting the skipped cases too gives a value the same marker in neighbouring figures. If that
     * makes too many series, only the drawn cases count. */
    if (!number_series(builder, &grouping, cases) && !number_series(builder, &grouping, drawn))
        return builder_refuse(builder,
                              "an implementation would have more than 10 curves; narrow `series`");
    return add_panels(builder, &grouping, drawn) && !builder->failed &&
           check_curves(builder, cases) && (has_names || add_numeric_x(builder));
}
