/* Groups a chart's cases into panels, curves and points. */
#include "report/figure/chart.h"

#include "base/name.h"
#include "report/text/wording.h"

#include <math.h>

struct builder {
    struct chart *chart;
    struct arena *arena;
    const struct chart_source *source;
    const struct experiment *experiment;
    const struct figure_request *request;
    struct dimensions detail;          /* the series, apart from the implementation */
    struct groups categories;          /* along x, if it is not numeric */
    struct dimensions pooled_problems; /* the pool, apart from tuning parameters */
};

static bool is_scaling(const struct builder *builder)
{
    const int y = builder->request->y;
    return (builder->request->x == builder->experiment->threads ||
            builder->request->x == DIMENSION_PROCESSORS) &&
           (y == MEASURE_SPEEDUP || y == MEASURE_SPEEDUP_VS_OWN_SERIAL ||
            y == MEASURE_SPEEDUP_VS_BEST_SERIAL || y == MEASURE_EFFICIENCY);
}

static bool is_drawn(const struct builder *builder, const struct summary *summary)
{
    const struct figure_request *request = builder->request;
    const struct backend *backend = summary->stored->backend;
    /* Against itself, a serial case is 1 by definition; and a GPU does not scale with threads. */
    if ((request->y == MEASURE_EFFICIENCY || request->y == MEASURE_SPEEDUP_VS_OWN_SERIAL) &&
        (is_scaling(builder) ? !backend_scales_on_cpus(backend) : backend->is_serial))
        return false;
    if (request->omits_baseline && summary->baseline == summary)
        return false;
    const double value = measure_of(summary, request->y, SPREAD_NONE).value;
    return isfinite(value) && (value > 0 || !request->log_y);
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
                          dimensions_join(builder->detail, dimensions_of(DIMENSION_IMPLEMENTATION)),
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

static struct estimate transformed(struct estimate estimate, double (*function)(double))
{
    return (struct estimate){function(estimate.value), function(estimate.low),
                             function(estimate.high)};
}

/* A deviation can reach below 0, and the pool's bound is then 0. */
static double log_of_bound(double bound)
{
    return bound < 0 ? -INFINITY : log(bound);
}

/* The mean over a pool, which for ratios is geometric. Its cases are independent, so their errors
 * add in squares. */
static struct estimate pool_estimate(const struct builder *builder, struct selection pool)
{
    const struct chart *chart = builder->chart;
    const bool is_geometric = pool.count > 1 && measure_quantity(builder->experiment->columns,
                                                                 chart->measure) == QUANTITY_RATIO;
    struct estimate sum = {0};
    for (size_t i = 0; i < pool.count; i++) {
        struct estimate one = measure_of(pool.items[i], chart->measure, chart->spread);
        one = is_geometric ? transformed(one, log_of_bound) : one;
        const double below = one.value - one.low;
        const double above = one.high - one.value;
        sum.value += one.value;
        sum.low = chart->spread == SPREAD_RANGE ? sum.low + below : hypot(sum.low, below);
        sum.high = chart->spread == SPREAD_RANGE ? sum.high + above : hypot(sum.high, above);
    }
    const double count = (double)pool.count;
    const struct estimate mean = {sum.value / count, (sum.value - sum.low) / count,
                                  (sum.value + sum.high) / count};
    return is_geometric ? transformed(mean, exp) : mean;
}

/* The x is NaN if the case has no place on the axis. */
static struct point point_of(const struct builder *builder, struct selection pool)
{
    const struct summary *summary = pool.items[0];
    const int x = builder->request->x;
    const struct dimensions along = dimensions_of(x);
    struct point point = {summary_number(summary, x), NULL, pool_estimate(builder, pool)};
    if (x == builder->experiment->threads && isnan(point.x) && summary->stored->backend->has_team &&
        summary->stored->processors > 0)
        point.x = summary->stored->processors;
    if (x == DIMENSION_PROCESSORS && summary->stored->backend->uses_gpu)
        point.x = NAN;
    if (!builder->chart->has_categories)
        return point;
    point.x = NAN;
    for (size_t i = 0; i < builder->categories.count && *summary_cell(summary, x); i++) {
        if (experiment_compare(builder->experiment, &along, builder->categories.items[i].items[0],
                               summary) == 0) {
            point.x = (double)i;
            point.name = summary_cell(summary, x);
        }
    }
    return point;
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
    curve->marker = name_find(curve->detail, chart->details, chart->detail_count) + 1;
    if (is_scaling(builder) && backend_scales_on_cpus(first->stored->backend) &&
        (builder->request->x == DIMENSION_PROCESSORS || builder->experiment->scaling.count == 1) &&
        !builder->request->omits_baseline &&
        builder->request->pool.count + builder->request->common.best.count == 0) {
        const struct summary *reference = measure_reference(first, chart->measure);
        if (first->own_serial)
            curve->serial_value = summary_speedup(first->own_serial, reference).value;
        if (first->own_serial && (first->is_weak || builder->request->x == DIMENSION_PROCESSORS))
            curve->serial_value /= summary_shares(first->own_serial);
        curve->serial_fraction = first->serial_fraction;
    }
    return palette_style(builder->source->palette, first->stored, &curve->style, error);
}

static bool count_problems(const struct builder *builder, struct selection pool, size_t *count,
                           struct speedup_error *error)
{
    struct arena arena = {0};
    struct groups problems;
    const bool ok = experiment_group(builder->experiment, &arena, pool, builder->pooled_problems,
                                     &problems, error);
    *count = problems.count;
    arena_free(&arena);
    return ok;
}

/* The most problems that are drawn at one x, over all curves of a panel. */
static bool count_whole_pool(const struct builder *builder, struct selection cases, size_t *most,
                             struct speedup_error *error)
{
    struct groups places;
    *most = 0;
    if (builder->pooled_problems.count == 0)
        return true;
    if (!experiment_group(builder->experiment, builder->arena, cases,
                          dimensions_of(builder->request->x), &places, error))
        return false;
    for (size_t i = 0; i < places.count; i++) {
        size_t count = 0;
        if (!count_problems(builder, places.items[i], &count, error))
            return false;
        *most = count > *most ? count : *most;
    }
    return true;
}

/* A mean over part of a pool cannot be compared with its neighbours or with other curves. */
static bool drop_partial_pools(const struct builder *builder, size_t problems_wanted,
                               struct groups *pools, struct speedup_error *error)
{
    size_t cases_wanted = 0;
    for (size_t i = 0; i < pools->count; i++)
        cases_wanted = pools->items[i].count > cases_wanted ? pools->items[i].count : cases_wanted;
    size_t kept = 0;
    for (size_t i = 0; i < pools->count; i++) {
        size_t problems = 0;
        if (problems_wanted > 0 && !count_problems(builder, pools->items[i], &problems, error))
            return false;
        if (pools->items[i].count == cases_wanted && problems == problems_wanted)
            pools->items[kept++] = pools->items[i];
    }
    pools->count = kept;
    return true;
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
    /* Along a result, such as a count of rows, the pool only says which cases share a figure. */
    if (request->x < DIMENSION_FIRST_OUTPUT &&
        !drop_partial_pools(builder, problems_wanted, &pools, error))
        return false;
    curve.points = arena_array(builder->arena, pools.count + 1, sizeof *curve.points, error);
    if (!curve.points)
        return false;

    struct curve level = curve;
    level.is_level = true;
    level.points += pools.count;
    for (size_t i = 0; i < pools.count; i++) {
        const struct point point = point_of(builder, pools.items[i]);
        if (request->log_x && !point.name && point.x <= 0)
            continue;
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
        if (!summary_uses(drawn.items[i], builder->experiment->columns, builder->request->panels) ||
            experiment_compare(builder->experiment, &by, drawn.items[i], example) == 0)
            cases.items[cases.count++] = drawn.items[i];

    struct groups series;
    size_t problems = 0;
    if (!count_whole_pool(builder, cases, &problems, error) ||
        !experiment_group(builder->experiment, builder->arena, cases,
                          dimensions_join(dimensions_of(DIMENSION_IMPLEMENTATION), builder->detail),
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
               !summary_uses(group->items[user], builder->experiment->columns, by))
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
    chart->problem = "no case has a value for it";
    for (size_t i = 0; i < cases.count; i++) {
        const struct summary *summary = cases.items[i];
        const struct summary *reference = measure_reference(summary, chart->measure);
        const struct stored_case *stored =
            (summary_is_ok(summary) && reference ? reference : summary)->stored;
        if (stored->status == STATUS_OK)
            continue;
        chart->problem =
            arena_format(builder->arena, error, "%s: %s%s%s", stored->implementation,
                         status_names[stored->status], *stored->reason ? ": " : "", stored->reason);
        break;
    }
    return chart->problem != NULL;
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
        if (request->series.items[i] > DIMENSION_VARIANT &&
            (dimensions_have(&swept, request->series.items[i]) ||
             !dimension_is_tuning(experiment->columns, request->series.items[i])))
            dimensions_add(&builder.detail, request->series.items[i]);
    for (size_t i = 0; i < request->pool.count; i++)
        if (!dimension_is_tuning(experiment->columns, request->pool.items[i]))
            dimensions_add(&builder.pooled_problems, request->pool.items[i]);
    chart->measure = request->y;
    /* Ranks and threads can give one count of processors in several ways. */
    const struct dimensions scaling = experiment_scaling_axes(experiment);
    for (size_t i = 1; request->x == DIMENSION_PROCESSORS && i < scaling.count; i++)
        if (!dimensions_have(&request->pool, scaling.items[i]) &&
            !dimensions_have(&request->common.best, scaling.items[i]))
            dimensions_add(&builder.detail, scaling.items[i]);
    if (request->y == MEASURE_EFFICIENCY || request->omits_baseline)
        chart->unity = request->omits_baseline ? "no change" : "ideal";
    chart->spread = request_spread(&request->common, experiment->columns, request->y);
    chart->has_categories = !dimension_is_numeric(experiment->columns, request->x);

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
    if (builder.categories.count > AXIS_MAX_TICKS)
        chart->problem = "it would have more than 100 names along x; narrow it with `where`";
    return add_panels(&builder, drawn, error) &&
           (chart->problem || explain_if_empty(&builder, cases, error));
}

double chart_amdahl(const struct chart *chart, const struct curve *curve, double fraction,
                    double threads)
{
    const double speedup = curve->serial_value / (fraction + (1 - fraction) / threads);
    return chart->measure == MEASURE_EFFICIENCY ? speedup / threads : speedup;
}
