/* Fits a chart's axes to its curves. */
#include "report/figure/chart.h"

#include <math.h>

/* The characters that fit along all of a row's x axes, and between two of them. */
enum { ROW_CHARACTERS = 74, GAP_CHARACTERS = 8, SHARED_GAP_CHARACTERS = 3 };

/* The bounds of two samples can be vast. They are cut off here so that the values stay readable. */
static const double FARTHEST_BOUND = 1.5;

/* Curves on one category are spread over this part of the way to the next. */
static const double CATEGORY_WIDTH = 0.6;

struct extent {
    double least, most;
};

static void include(struct extent *extent, double value)
{
    extent->least = fmin(extent->least, value);
    extent->most = fmax(extent->most, value);
}

/* Of one panel, or of all if `panel` is SIZE_MAX. */
static struct extent y_extent(const struct chart *chart, size_t panel, bool with_bounds)
{
    struct extent extent = {NAN, NAN};
    for (const struct curve *curve = chart->curves; curve < chart->curves + chart->curve_count;
         curve++) {
        if (panel != SIZE_MAX && curve->panel != panel)
            continue;
        for (const struct point *point = curve->points; point < curve->points + curve->count;
             point++) {
            const struct estimate y = point->y;
            include(&extent, y.value);
            include(&extent, chart_amdahl(chart, curve, 0, point->x));
            if (with_bounds && isfinite(y.low) && y.value > 0) {
                include(&extent, fmax(y.low, y.value / FARTHEST_BOUND));
                include(&extent, fmin(y.high, y.value * FARTHEST_BOUND));
            }
        }
    }
    return extent;
}

static void add_y_axes(struct chart *chart, const struct chart_source *source)
{
    const struct figure_request *request = source->request;
    const struct extent values = y_extent(chart, SIZE_MAX, false);
    const bool is_log =
        request->log_y || (!request->has_log && axis_suits_log(values.least, values.most));
    /* Backends differ by orders of magnitude, and are not read against each other in panels. */
    chart->shares_y =
        request->panels != DIMENSION_IMPLEMENTATION && request->panels != DIMENSION_BACKEND;
    for (size_t i = 0; i < chart->panel_count; i++) {
        struct extent extent = y_extent(chart, chart->shares_y ? SIZE_MAX : i, true);
        if (isnan(extent.least))
            extent = values;
        if (chart->unity && (is_log || extent.most > 0.5))
            include(&extent, 1);
        axis_for_measure(&chart->panels[i].y, extent.least, extent.most, is_log,
                         measure_quantity(source->experiment->columns, chart->measure));
    }
    chart->has_bars = request->x == DIMENSION_IMPLEMENTATION && !is_log && chart->detail_count == 0;
}

void chart_fit_bars(struct chart *chart, enum quantity quantity)
{
    const struct extent values = y_extent(chart, 0, false);
    struct extent extent = y_extent(chart, 0, true);
    const bool is_log = axis_suits_log(values.least, values.most);
    /* Bars rise from the bottom of the axis, so the lowest needs some room below it. */
    include(&extent, values.least / 2);
    axis_for_measure(&chart->panels[0].y, extent.least, extent.most, is_log, quantity);
}

static void spread_categories(struct chart *chart, double room)
{
    const char *names[AXIS_MAX_TICKS];
    size_t sharing[CHART_MAX_PANELS][AXIS_MAX_TICKS] = {{0}};
    size_t placed[CHART_MAX_PANELS][AXIS_MAX_TICKS] = {{0}};
    size_t count = 0;
    for (size_t i = 0; i < AXIS_MAX_TICKS; i++)
        names[i] = "";
    for (int pass = 0; pass < 2; pass++) {
        for (struct curve *curve = chart->curves; curve < chart->curves + chart->curve_count;
             curve++) {
            for (size_t i = 0; !curve->is_level && i < curve->count; i++) {
                const size_t at = (size_t)curve->points[i].x;
                names[at] = curve->points[i].name;
                count = at >= count ? at + 1 : count;
                if (pass == 0)
                    sharing[curve->panel][at]++;
                else
                    curve->points[i].x +=
                        CATEGORY_WIDTH * (((double)placed[curve->panel][at]++ + 0.5) /
                                              (double)sharing[curve->panel][at] -
                                          0.5);
            }
        }
    }
    axis_for_names(&chart->x, names, count, room);
}

static bool add_numeric_x(struct chart *chart, struct arena *arena,
                          const struct figure_request *request, double room,
                          struct speedup_error *error)
{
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
    const bool is_log = request->has_log
                            ? request->log_x
                            : is_skewed && axis_suits_log(values[0], values[count - 1]);
    axis_for_values(&chart->x, values, count, is_log, room);
    return true;
}

bool chart_add_axes(struct chart *chart, struct arena *arena, const struct chart_source *source,
                    struct speedup_error *error)
{
    chart->panels_across = chart->panel_count == 4  ? 2
                           : chart->panel_count < 3 ? chart->panel_count
                                                    : 3;
    add_y_axes(chart, source);
    const double gap = chart->shares_y ? SHARED_GAP_CHARACTERS : GAP_CHARACTERS;
    const double room = (ROW_CHARACTERS + gap) / (double)chart->panels_across - gap;
    if (!chart->has_categories)
        return add_numeric_x(chart, arena, source->request, room, error);
    spread_categories(chart, room);
    return true;
}
