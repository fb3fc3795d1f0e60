/* Fits a chart's axes to its curves. */
#include "report/figure/chart.h"

#include <math.h>

/* Marks on one category are spread over this part of the way to the next. */
static const double POINTS_WIDTH = 0.6, BARS_WIDTH = 0.8, WIDEST_BAR = 0.6;

/* A level or a bound may stretch a linear axis to this many times what the curves need. */
static const double MOST_STRETCH = 2.5;

/* On a logarithmic axis, a bound may lie at least this many times beyond the values. */
static const double LEAST_LOG_REACH = 4;

/* Room beyond a value for the arrow of a bound that is cut, and above a bar for its number. */
static const double ARROW_ROOM = 1.2, NUMBER_ROOM = 0.08;

struct extent {
    double least, most;
};

static void include(struct extent *extent, double value)
{
    extent->least = fmin(extent->least, value);
    extent->most = fmax(extent->most, value);
}

static bool shares_axis(const struct chart *chart, const struct curve *curve, size_t panel)
{
    return chart->shares_y || curve->panel == panel;
}

/* Of the values on a panel's axis. */
static struct extent y_extent(const struct chart *chart, size_t panel, bool with_levels)
{
    struct extent extent = {NAN, NAN};
    for (const struct curve *curve = chart->curves; curve < chart->curves + chart->curve_count;
         curve++) {
        if (!shares_axis(chart, curve, panel) || curve->beyond || (curve->is_level && !with_levels))
            continue;
        for (size_t i = 0; i < curve->count; i++) {
            include(&extent, curve->points[i].y.value);
            include(&extent, chart_ideal(chart, curve, curve->points[i].x));
        }
    }
    return extent;
}

/* A level that would leave the curves only a small part of the axis goes beyond a break in it. */
static void find_far_levels(struct chart *chart, size_t panel, bool is_log)
{
    const struct extent swept = y_extent(chart, panel, false);
    const double stretch = is_log ? fmax(swept.most / swept.least, MOST_STRETCH) : MOST_STRETCH;
    for (struct curve *curve = chart->curves; curve < chart->curves + chart->curve_count; curve++) {
        const double value = curve->points[0].y.value;
        if (curve->panel == panel && curve->is_level && swept.least > 0)
            curve->beyond = value > swept.most * stretch              ? 1
                            : is_log && value < swept.least / stretch ? -1
                                                                      : 0;
    }
}

/* The bounds of two samples can be vast. Those that would squash the values are left out. */
static struct extent with_bounds(const struct chart *chart, size_t panel, struct extent values,
                                 bool is_log)
{
    const double factor = fmax(sqrt(values.most / values.least), LEAST_LOG_REACH);
    const double reach = (MOST_STRETCH - 1) * fmax(fabs(values.least), fabs(values.most));
    const bool is_signed = chart->quantity == QUANTITY_PLAIN || values.least < 0;
    const double lowest = is_log ? values.least / factor : is_signed ? values.least - reach : 0;
    const double highest = is_log ? values.most * factor : values.most + reach;
    struct extent extent = values;
    for (const struct curve *curve = chart->curves; curve < chart->curves + chart->curve_count;
         curve++) {
        for (size_t i = 0; shares_axis(chart, curve, panel) && !curve->beyond && i < curve->count;
             i++) {
            const struct estimate y = curve->points[i].y;
            include(&extent, y.low < lowest ? y.value / ARROW_ROOM : y.low);
            include(&extent, y.high > highest ? y.value * ARROW_ROOM : y.high);
        }
    }
    return extent;
}

static void fit_panel(struct chart *chart, size_t panel, bool is_log)
{
    struct extent values = y_extent(chart, panel, true);
    if (isnan(values.least))
        values = (struct extent){1, 1};
    struct extent extent = with_bounds(chart, panel, values, is_log);
    if (chart->unity && (is_log || extent.most > 0.5))
        include(&extent, 1);
    if (chart->type == FIGURE_BARS) {
        /* Bars rise from the bottom of the axis, so the lowest needs some room below it. */
        include(&extent, values.least / 2);
        extent.most = is_log ? extent.most * pow(extent.most / extent.least, NUMBER_ROOM)
                             : extent.most + NUMBER_ROOM * (extent.most - fmin(extent.least, 0));
    }
    chart->panels[panel].y = axis_for_measure(extent.least, extent.most, is_log, chart->quantity);
}

static bool wants_log(const struct chart *chart, const struct figure_request *request)
{
    if (request && (request->log_y || request->has_log))
        return request->log_y;
    bool is_wide = false;
    for (size_t i = 0; i < chart->panel_count; i++) {
        const struct extent swept = y_extent(chart, i, false);
        if (y_extent(chart, i, true).least <= 0)
            return false;
        is_wide = is_wide || axis_suits_log(swept.least, swept.most);
    }
    return is_wide;
}

void chart_fit_y(struct chart *chart, const struct figure_request *request)
{
    const bool is_log = wants_log(chart, request);
    if (chart->names_implementations && !is_log && chart->detail_count == 0)
        chart->type = FIGURE_BARS;
    for (size_t i = 0; i < chart->panel_count; i++)
        find_far_levels(chart, i, is_log);
    for (size_t i = 0; i < chart->panel_count; i++)
        fit_panel(chart, i, is_log);
    for (struct curve *curve = chart->curves; curve < chart->curves + chart->curve_count; curve++) {
        const struct axis *axis = &chart->panels[curve->panel].y;
        for (size_t i = 0; chart->spread != SPREAD_NONE && !curve->beyond && i < curve->count; i++)
            curve->has_cut_bound = curve->has_cut_bound || curve->points[i].y.low < axis->minimum ||
                                   curve->points[i].y.high > axis->maximum;
    }
}

static void spread_categories(struct chart *chart)
{
    struct curve *end = chart->curves + chart->curve_count;
    size_t sharing[CHART_MAX_PANELS][AXIS_MAX_NAMES] = {{0}};
    size_t placed[CHART_MAX_PANELS][AXIS_MAX_NAMES] = {{0}};
    size_t most = 1;
    for (const struct curve *curve = chart->curves; curve < end; curve++) {
        for (size_t i = 0; !curve->is_level && i < curve->count; i++) {
            const size_t at = (size_t)curve->points[i].x;
            most = ++sharing[curve->panel][at] > most ? most + 1 : most;
        }
    }
    size_t curves[CHART_MAX_PANELS] = {0};
    size_t seen[CHART_MAX_PANELS] = {0};
    for (const struct curve *curve = chart->curves; curve < end; curve++)
        curves[curve->panel] += !curve->is_level;
    const double step = (chart->type == FIGURE_BARS ? BARS_WIDTH : POINTS_WIDTH) / (double)most;
    for (struct curve *curve = chart->curves; curve < end; curve++) {
        /* Where a category has room for all curves, each keeps its place, and leaves a gap. */
        const size_t panel = curve->panel;
        const bool has_place = curves[panel] <= most;
        for (size_t i = 0; !curve->is_level && i < curve->count; i++) {
            const size_t at = (size_t)curve->points[i].x;
            const size_t place = has_place ? seen[panel] : placed[panel][at]++;
            const size_t places = has_place ? curves[panel] : sharing[panel][at];
            curve->points[i].x += step * ((double)place + 0.5 - (double)places / 2);
        }
        seen[panel] += !curve->is_level;
    }
    chart->bar_width = fmin(step, WIDEST_BAR);
}

/* As 8, 16, 32, 64 are. */
static bool are_geometric(const double *values, size_t count)
{
    for (size_t i = 2; i < count; i++)
        if (fabs(values[i] * values[i - 2] / (values[i - 1] * values[i - 1]) - 1) > 0.01)
            return false;
    return count >= 4 && values[0] > 0 && values[1] >= 2 * values[0];
}

static bool add_numeric_x(struct chart *chart, struct arena *arena,
                          const struct chart_source *source, struct speedup_error *error)
{
    const struct figure_request *request = source->request;
    size_t total = 0;
    for (size_t i = 0; i < chart->curve_count; i++)
        total += chart->curves[i].count;
    double *values = arena_array(arena, total, sizeof *values, error);
    if (!values)
        return false;
    total = 0;
    for (size_t i = 0; i < chart->curve_count; i++)
        for (size_t j = 0; !chart->curves[i].is_level && j < chart->curves[i].count; j++)
            values[total++] = chart->curves[i].points[j].x;

    const double median = median_of(values, total);
    size_t count = 1;
    for (size_t i = 1; i < total; i++)
        if (values[i] != values[count - 1])
            values[count++] = values[i];
    /* Evenly spaced values stay on a linear axis, however wide their range. */
    const bool is_skewed = median < (values[0] + values[count - 1]) / 3;
    const bool is_wide = is_skewed && axis_suits_log(values[0], values[count - 1]);
    /* Ideal scaling is a straight line only on a linear axis. */
    const bool is_scaling =
        request->x == source->experiment->threads || request->x == COLUMN_PROCESSORS;
    const bool is_log = request->has_log ? request->log_x
                                         : is_wide || (!is_scaling && are_geometric(values, count));
    chart->x = axis_for_values(values, count, is_log);
    return true;
}

bool chart_add_axes(struct chart *chart, struct arena *arena, const struct chart_source *source,
                    struct speedup_error *error)
{
    const struct figure_request *request = source->request;
    chart->names_implementations = request->x == COLUMN_IMPLEMENTATION;
    chart_fit_y(chart, request);
    if (!chart->has_categories)
        return add_numeric_x(chart, arena, source, error);
    spread_categories(chart);
    return true;
}
