/* Groups a chart's cases into panels, curves and points. */
#include "report/figure/chart.h"

#include "analysis/scaling.h"
#include "base/name.h"
#include "report/figure/pool.h"
#include "report/text/wording.h"

#include <math.h>

struct builder {
    struct chart *chart;
    struct arena *arena;
    const struct chart_source *source;
    const struct experiment *experiment;
    const struct figure_request *request;
    struct dimensions detail; /* the series, apart from the implementation */
    struct groups categories; /* along x, if it is not numeric */
};

static bool shows_gain(int measure)
{
    return measure == COLUMN_SPEEDUP || measure == COLUMN_SPEEDUP_VS_OWN_SERIAL ||
           measure == COLUMN_SPEEDUP_VS_BEST_SERIAL || measure == COLUMN_EFFICIENCY;
}

static bool is_by_processors(const struct builder *builder)
{
    const int x = builder->request->x;
    return x == builder->experiment->threads || x == COLUMN_PROCESSORS;
}

static bool is_drawn(const struct builder *builder, const struct summary *summary)
{
    const struct figure_request *request = builder->request;
    const struct backend *backend = summary->stored->backend;
    /* Against itself, a serial case is 1 by definition; and a GPU does not scale with threads. */
    if ((request->y == COLUMN_EFFICIENCY || request->y == COLUMN_SPEEDUP_VS_OWN_SERIAL) &&
        (is_by_processors(builder) ? !backend_scales_on_cpus(backend) : backend->is_serial))
        return false;
    if (request->omits_baseline && summary->baseline == summary)
        return false;
    return isfinite(measure_of(summary, request->y, SPREAD_NONE).value);
}

static const char *detail_of(const struct builder *builder, const struct summary *summary,
                             struct dimensions dimensions, struct speedup_error *error)
{
    struct buffer text = {0};
    wording_case(&text, builder->experiment, summary, dimensions);
    return arena_take(builder->arena, &text, error);
}

/* Markers follow the order of the values, whichever implementation has them. */
static bool find_details(const struct builder *builder, struct selection cases,
                         struct speedup_error *error)
{
    struct chart *chart = builder->chart;
    struct groups groups;
    if (!experiment_group(builder->experiment, builder->arena, cases,
                          dimensions_join(builder->detail, dimensions_of(COLUMN_IMPLEMENTATION)),
                          &groups, error))
        return false;
    for (size_t i = 0; i < groups.count && !chart->problem; i++) {
        const char *detail = detail_of(builder, groups.items[i].items[0], builder->detail, error);
        if (!detail)
            return false;
        if (!*detail || name_find(detail, chart->details, chart->detail_count) >= 0)
            continue;
        if (chart->detail_count == CHART_MAX_MARKERS)
            chart->problem = "an implementation would have more than 10 curves; narrow `series`";
        else
            chart->details[chart->detail_count++] = detail;
    }
    return true;
}

/* NaN if the case has no place on a numeric axis. */
static double x_of(const struct builder *builder, const struct summary *summary)
{
    const struct stored_case *stored = summary->stored;
    const int x = builder->request->x;
    const double value = summary_number(summary, x);
    if (x == builder->experiment->threads && isnan(value) && stored->backend->has_team &&
        stored->processors > 0)
        return stored->processors;
    return x == COLUMN_PROCESSORS && stored->backend->uses_gpu ? NAN : value;
}

static const char *category_of(const struct builder *builder, const struct summary *summary)
{
    const int x = builder->request->x;
    return builder->request->type == FIGURE_BARS ? wording_value(builder->experiment, summary, x)
                                                 : summary_cell(summary, x);
}

/* The x is NaN if the case has no place on the axis. */
static struct point point_of(const struct builder *builder, struct selection pool)
{
    const struct summary *summary = pool.items[0];
    const struct dimensions along = dimensions_of(builder->request->x);
    struct point point = {x_of(builder, summary), NULL, pool_estimate(builder->chart, pool)};
    if (!builder->chart->has_categories)
        return point;
    const char *name = category_of(builder, summary);
    point.x = NAN;
    for (size_t i = 0; i < builder->categories.count && *name; i++) {
        if (experiment_compare(builder->experiment, &along, builder->categories.items[i].items[0],
                               summary) == 0) {
            point.x = (double)i;
            point.name = name;
        }
    }
    return point;
}

static bool is_off_log_axis(const struct figure_request *request, const struct point *point)
{
    return (request->log_x && !point->name && point->x <= 0) ||
           (request->log_y && point->y.value <= 0);
}

static bool leave_out(const struct builder *builder, const struct summary *summary,
                      struct speedup_error *error)
{
    struct selection *left_out = &builder->chart->off_log_axis;
    left_out->items = arena_grow(builder->arena, left_out->items, left_out->count,
                                 sizeof *left_out->items, error);
    if (left_out->items)
        left_out->items[left_out->count++] = summary;
    return left_out->items != NULL;
}

static bool keep_curve(const struct builder *builder, const struct curve *curve,
                       struct speedup_error *error)
{
    struct chart *chart = builder->chart;
    if (curve->count == 0)
        return true;
    chart->curves =
        arena_grow(builder->arena, chart->curves, chart->curve_count, sizeof *curve, error);
    if (chart->curves)
        chart->curves[chart->curve_count++] = *curve;
    return chart->curves != NULL;
}

static bool may_have_guides(const struct builder *builder)
{
    const struct figure_request *request = builder->request;
    return shows_gain(request->y) && !builder->chart->has_categories && !request->omits_baseline &&
           request->pool.count + request->common.best.count == 0 &&
           (request->x == COLUMN_PROCESSORS ||
            dimensions_have(&builder->experiment->scaling, request->x));
}

/* A curve gets the ideal line and the fit if it has one start, and its processors are in proportion
 * to x. */
static void add_guides(const struct builder *builder, struct selection cases, struct curve *curve)
{
    const struct summary *sample = NULL;
    double per_x = NAN;
    for (size_t i = 0; i < cases.count; i++) {
        const struct summary *summary = cases.items[i];
        const double ratio = summary->stored->processors / x_of(builder, summary);
        if (!isnormal(ratio))
            continue;
        if (sample && (ratio != per_x || summary->own_serial != sample->own_serial))
            return;
        sample = summary;
        per_x = ratio;
    }
    if (!sample || !sample->own_serial || !backend_scales_on_cpus(sample->stored->backend))
        return;
    const struct summary *start = sample->own_serial;
    const int measure = builder->chart->measure;
    const double at_start = summary_speedup(start, measure_reference(sample, measure)).value;
    curve->start_processors = scaling_start_processors(sample);
    curve->processors_per_x = per_x;
    curve->serial_fraction = sample->serial_fraction;
    if (sample->is_weak)
        curve->serial_value = at_start / summary_shares(start);
    else if (measure == COLUMN_SPEEDUP_VS_OWN_SERIAL || measure == COLUMN_EFFICIENCY)
        curve->serial_value = 1;
    else
        curve->serial_value = at_start / curve->start_processors;
}

static bool start_curve(const struct builder *builder, const struct summary *first, size_t panel,
                        struct curve *curve, struct speedup_error *error)
{
    const struct chart *chart = builder->chart;
    *curve = (struct curve){.panel = panel,
                            .implementation = first->stored->implementation,
                            .detail = detail_of(builder, first, builder->detail, error),
                            .serial_value = NAN,
                            .serial_fraction = NAN};
    if (!curve->detail)
        return false;
    curve->detail_number = name_find(curve->detail, chart->details, chart->detail_count) + 1;
    return palette_style(builder->source->palette, first->stored, &curve->look.style, error);
}

static bool add_curve(const struct builder *builder, struct selection cases, size_t panel,
                      size_t problems_wanted, struct speedup_error *error)
{
    const struct figure_request *request = builder->request;
    struct groups pools;
    struct curve curve;
    if (!experiment_group(builder->experiment, builder->arena, cases, dimensions_of(request->x),
                          &pools, error) ||
        !start_curve(builder, cases.items[0], panel, &curve, error))
        return false;
    if (may_have_guides(builder))
        add_guides(builder, cases, &curve);
    if (!pool_drop_partial(builder->source, problems_wanted, &pools, error))
        return false;
    curve.points = arena_array(builder->arena, pools.count + 1, sizeof *curve.points, error);
    if (!curve.points)
        return false;

    struct curve level = curve;
    level.is_level = true;
    level.points += pools.count;
    for (size_t i = 0; i < pools.count; i++) {
        const struct point point = point_of(builder, pools.items[i]);
        if (is_off_log_axis(request, &point)) {
            if (!leave_out(builder, pools.items[i].items[0], error))
                return false;
            continue;
        }
        if (isnan(point.x)) {
            level.points[0] = point;
            level.count = 1;
            continue;
        }
        /* Only a thread count that was left to the machine arrives out of order. */
        size_t at = curve.count++;
        for (; at > 0 && curve.points[at - 1].x > point.x; at--)
            curve.points[at] = curve.points[at - 1];
        curve.points[at] = point;
    }
    return keep_curve(builder, &curve, error) && keep_curve(builder, &level, error);
}

static bool add_panel(const struct builder *builder, struct selection drawn,
                      const struct summary *example, struct speedup_error *error)
{
    struct chart *chart = builder->chart;
    const struct dimensions by = dimensions_of(builder->request->panels);
    const size_t panel = chart->panel_count++;
    struct selection cases = {arena_array(builder->arena, drawn.count, sizeof *cases.items, error),
                              0};
    chart->panels[panel].title = detail_of(builder, example, by, error);
    if (!cases.items || !chart->panels[panel].title)
        return false;
    for (size_t i = 0; i < drawn.count; i++)
        if (!summary_uses(drawn.items[i], builder->experiment->schema, builder->request->panels) ||
            experiment_compare(builder->experiment, &by, drawn.items[i], example) == 0)
            cases.items[cases.count++] = drawn.items[i];

    struct groups series;
    size_t problems = 0;
    if (!pool_count_whole(builder->source, builder->arena, cases, &problems, error) ||
        !experiment_group(builder->experiment, builder->arena, cases,
                          dimensions_join(dimensions_of(COLUMN_IMPLEMENTATION), builder->detail),
                          &series, error))
        return false;
    if (chart->curve_count + series.count > CHART_MAX_CURVES)
        chart->problem = "it would have more than 200 curves";
    for (size_t i = 0; i < series.count && !chart->problem; i++)
        if (!add_curve(builder, series.items[i], panel, problems, error))
            return false;
    return true;
}

static bool add_panels(const struct builder *builder, struct selection drawn,
                       struct speedup_error *error)
{
    struct chart *chart = builder->chart;
    const int by = builder->request->panels;
    struct groups panels;
    chart->panels = arena_array(builder->arena, CHART_MAX_PANELS, sizeof *chart->panels, error);
    if (!chart->panels || !experiment_group(builder->experiment, builder->arena, drawn,
                                            dimensions_of(by), &panels, error))
        return false;
    for (size_t i = 0; i < panels.count && !chart->problem; i++) {
        const struct selection *group = &panels.items[i];
        size_t user = 0;
        while (user < group->count &&
               !summary_uses(group->items[user], builder->experiment->schema, by))
            user++;
        if (user == group->count)
            continue;
        if (chart->panel_count == CHART_MAX_PANELS)
            chart->problem = "it would have more than 9 panels; narrow it with `where`";
        else if (!add_panel(builder, drawn, group->items[user], error))
            return false;
    }
    return true;
}

/* Levels alone are no figure: they only say where the missing curves would be judged. */
static bool explain_if_empty(const struct builder *builder, struct selection cases,
                             struct speedup_error *error)
{
    struct chart *chart = builder->chart;
    for (size_t i = 0; i < chart->curve_count; i++)
        if (!chart->curves[i].is_level)
            return true;
    if (chart->off_log_axis.count == 0)
        return chart_explain_absence(chart, builder->arena, cases, error);
    chart->problem = "its points are at 0 or less, which a logarithmic axis cannot show; "
                     "change `log`";
    return true;
}

/* A category keeps its name even if none of its points is drawn. Those of levels sort last. */
static bool name_categories(const struct builder *builder, struct speedup_error *error)
{
    const struct groups *categories = &builder->categories;
    const char **names = arena_array(builder->arena, categories->count, sizeof *names, error);
    if (!names)
        return false;
    size_t count = 0;
    for (size_t i = 0; i < categories->count; i++) {
        names[i] = "";
        for (size_t j = 0; j < categories->items[i].count && !*names[i]; j++)
            names[i] = category_of(builder, categories->items[i].items[j]);
        count = *names[i] ? i + 1 : count;
    }
    builder->chart->x = axis_for_names(
        names, count, dimension_is_numeric(builder->experiment->schema, builder->request->x));
    return true;
}

bool chart_add_curves(struct chart *chart, struct arena *arena, const struct chart_source *source,
                      struct selection cases, struct speedup_error *error)
{
    const struct experiment *experiment = source->experiment;
    const struct figure_request *request = source->request;
    struct builder builder = {chart, arena, source, experiment, request, .categories = {0}};
    const struct dimensions swept =
        dimensions_join(experiment->problem_axes, experiment->tuning_axes);
    for (size_t i = 0; i < request->series.count; i++)
        if (!dimension_is_implementation(request->series.items[i]) &&
            (dimensions_have(&swept, request->series.items[i]) ||
             !dimension_is_tuning(experiment->schema, request->series.items[i])))
            dimensions_add(&builder.detail, request->series.items[i]);
    /* Ranks and threads can give one count of processors in several ways. */
    const struct dimensions scaling = experiment_scaling_axes(experiment);
    for (size_t i = 1; request->x == COLUMN_PROCESSORS && i < scaling.count; i++)
        if (!dimensions_have(&request->pool, scaling.items[i]) &&
            !dimensions_have(&request->common.best, scaling.items[i]))
            dimensions_add(&builder.detail, scaling.items[i]);
    if (request->y == COLUMN_EFFICIENCY || request->omits_baseline)
        chart->unity = request->omits_baseline ? "no change" : "ideal";
    chart->has_categories =
        request->type == FIGURE_BARS || !dimension_is_numeric(experiment->schema, request->x);

    struct selection drawn = {arena_array(arena, cases.count, sizeof *drawn.items, error), 0};
    if (!drawn.items)
        return false;
    for (size_t i = 0; i < cases.count; i++)
        if (is_drawn(&builder, cases.items[i]))
            drawn.items[drawn.count++] = cases.items[i];
    if (drawn.count > CHART_MAX_POINTS) {
        chart->problem = "it would show more than 20000 cases; narrow it with `where`";
        return true;
    }
    if (chart->has_categories &&
        !experiment_group(experiment, arena, drawn, dimensions_of(request->x), &builder.categories,
                          error))
        return false;
    /* Counting the skipped cases too gives a value the same marker in neighbouring figures. */
    if (!find_details(&builder, cases, error))
        return false;
    if (chart->problem) {
        chart->problem = NULL;
        chart->detail_count = 0;
        if (!find_details(&builder, drawn, error))
            return false;
    }
    if (builder.categories.count > AXIS_MAX_NAMES)
        chart->problem = "it would have more than 100 names along x; narrow it with `where`";
    return (!chart->has_categories || name_categories(&builder, error)) &&
           add_panels(&builder, drawn, error) &&
           (chart->problem || explain_if_empty(&builder, cases, error));
}

double chart_ideal(const struct chart *chart, const struct curve *curve, double x)
{
    return curve->serial_value *
           (chart->measure == COLUMN_EFFICIENCY ? 1 : curve->processors_per_x * x);
}
