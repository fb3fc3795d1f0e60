/* Fits a chart's y axes to its curves, and spreads out the marks that share a category. */
#include "report/figure/curves.h"

#include "base/size.h"

#include <math.h>

/* The markers of one category are spread over this part of the way to the next. */
static const double POINTS_WIDTH = 0.6;

/* A level or a bound may stretch a linear axis to this many times what the curves need. */
static const double MOST_STRETCH = 2.5;

/* On a logarithmic axis, a bound may lie at least this many times beyond the values. */
static const double LEAST_LOG_REACH = 4;

/* The factor beyond a value that the arrow of a cut bound needs. */
static const double ARROW_ROOM = 1.2;

double curve_ideal(const struct curve *curve, double x)
{
    const struct scaling_guides *guides = &curve->guides;
    return guides->serial_value * (guides->is_per_processor ? 1 : guides->processors_per_x * x);
}

static void include(struct extent *extent, double value)
{
    extent->least = fmin(extent->least, value);
    extent->most = fmax(extent->most, value);
}

static bool shares_axis(const struct chart *chart, const struct curve *curve, size_t panel)
{
    return chart->shares_y || curve->panel == panel;
}

/* What the values and the ideal lines on a panel's axis span. */
static struct extent y_extent(const struct chart *chart, size_t panel, bool with_levels)
{
    struct extent extent = {NAN, NAN};
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++) {
        if (!shares_axis(chart, curve, panel) || curve->off_scale ||
            (curve->is_level && !with_levels))
            continue;
        for (size_t i = 0; i < curve->count; i++) {
            include(&extent, curve->points[i].y.value);
            include(&extent, curve_ideal(curve, curve->points[i].x));
        }
    }
    return extent;
}

/* A level that would leave the curves only a small part of the axis goes beyond a break in it. */
static void find_far_levels(struct chart *chart, size_t panel, bool is_log)
{
    const struct extent swept = y_extent(chart, panel, false);
    const double stretch = is_log ? fmax(swept.most / swept.least, MOST_STRETCH) : MOST_STRETCH;
    for (struct curve *curve = chart->curves; curve < curves_end(chart); curve++) {
        const double value = curve->points[0].y.value;
        if (curve->panel == panel && curve->is_level && swept.least > 0)
            curve->off_scale = value > swept.most * stretch              ? 1
                               : is_log && value < swept.least / stretch ? -1
                                                                         : 0;
    }
}

/* Adds the error bars, but none that would squash the values, as those of two samples can. */
static struct extent with_bounds(const struct chart *chart, size_t panel, struct extent values,
                                 bool is_log)
{
    const double factor = fmax(sqrt(values.most / values.least), LEAST_LOG_REACH);
    const double reach = (MOST_STRETCH - 1) * fmax(fabs(values.least), fabs(values.most));
    const bool is_signed = chart->quantity == QUANTITY_PLAIN || values.least < 0;
    const double lowest = is_log ? values.least / factor : is_signed ? values.least - reach : 0;
    const double highest = is_log ? values.most * factor : values.most + reach;
    struct extent extent = values;
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++) {
        for (size_t i = 0;
             shares_axis(chart, curve, panel) && !curve->off_scale && i < curve->count; i++) {
            const struct estimate y = curve->points[i].y;
            include(&extent, y.low < lowest ? y.value / ARROW_ROOM : y.low);
            include(&extent, y.high > highest ? y.value * ARROW_ROOM : y.high);
        }
    }
    return extent;
}

static void fit_panel(struct chart *chart, size_t panel, bool is_log, axis_padding *pad)
{
    struct extent values = y_extent(chart, panel, true);
    if (isnan(values.least))
        values = (struct extent){1, 1};
    struct extent extent = with_bounds(chart, panel, values, is_log);
    if (chart->label_at_one && (is_log || extent.most > 0.5))
        include(&extent, 1);
    if (pad)
        extent = pad(values, extent, is_log);
    chart->panels[panel].y = axis_for_measure(extent.least, extent.most, is_log, chart->quantity);
}

bool curves_want_log_y(const struct chart *chart)
{
    if (chart->y_scale != SCALE_AUTO)
        return chart->y_scale == SCALE_LOG;
    bool is_wide = false;
    for (size_t i = 0; i < chart->panel_count; i++) {
        const struct extent swept = y_extent(chart, i, false);
        if (y_extent(chart, i, true).least <= 0)
            return false;
        is_wide = is_wide || axis_suits_log(swept.least, swept.most);
    }
    return is_wide;
}

/* Moves apart the marks that share a category. */
static void dodge(struct chart *chart, double width)
{
    size_t sharing[CHART_MAX_PANELS][AXIS_MAX_NAMES] = {{0}};
    size_t curves[CHART_MAX_PANELS] = {0};
    size_t most = 1;
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++) {
        curves[curve->panel] += !curve->is_level;
        for (size_t i = 0; !curve->is_level && i < curve->count; i++)
            most = larger(most, ++sharing[curve->panel][(size_t)curve->points[i].x]);
    }
    chart->bar_width = width / (double)most;
    size_t placed[CHART_MAX_PANELS][AXIS_MAX_NAMES] = {{0}};
    size_t seen[CHART_MAX_PANELS] = {0};
    for (struct curve *curve = chart->curves; curve < curves_end(chart); curve++) {
        /* Where a category has room for all curves, each keeps its place, and leaves a gap. */
        const size_t panel = curve->panel;
        const bool has_place = curves[panel] <= most;
        for (size_t i = 0; !curve->is_level && i < curve->count; i++) {
            const size_t at = (size_t)curve->points[i].x;
            const size_t place = has_place ? seen[panel] : placed[panel][at]++;
            const size_t places = has_place ? curves[panel] : sharing[panel][at];
            curve->points[i].x += chart->bar_width * ((double)place + 0.5 - (double)places / 2);
        }
        seen[panel] += !curve->is_level;
    }
}

void curves_fit_marks(struct chart *chart, double width, axis_padding *pad)
{
    const bool is_log = curves_want_log_y(chart);
    for (size_t i = 0; i < chart->panel_count; i++)
        find_far_levels(chart, i, is_log);
    for (size_t i = 0; i < chart->panel_count; i++)
        fit_panel(chart, i, is_log, pad);
    for (struct curve *curve = chart->curves; curve < curves_end(chart); curve++) {
        const struct axis *axis = &chart->panels[curve->panel].y;
        for (size_t i = 0; chart->spread != SPREAD_NONE && !curve->off_scale && i < curve->count;
             i++) {
            curve->is_cut_below |= curve->points[i].y.low < axis->minimum;
            curve->is_cut_above |= curve->points[i].y.high > axis->maximum;
        }
    }
    if (chart->x.names)
        dodge(chart, width);
    curves_choose_styles(chart);
}

void curves_fit(struct chart *chart)
{
    curves_fit_marks(chart, POINTS_WIDTH, NULL);
}

static bool is_outside(const struct axis *axis, double value)
{
    return value < axis->minimum || value > axis->maximum;
}

void curves_note_marks(const struct chart *chart, struct buffer *notes)
{
    bool has_arrows = false;
    bool has_break = false;
    bool has_point_outside = false;
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++) {
        has_arrows |= curve_is_cut(curve) && !curve->is_level;
        has_break |= curve->off_scale != 0;
        for (size_t i = 0; !curve->off_scale && i < curve->count; i++)
            has_point_outside |=
                is_outside(&chart->x, curve->points[i].x) ||
                is_outside(&chart->panels[curve->panel].y, curve->points[i].y.value);
    }
    if (has_arrows)
        buffer_add(notes, " An arrow stands for an error bar that goes on beyond the axis.");
    if (has_break)
        buffer_add(notes, " Lines beyond the break in the axis are not to scale.");
    if (has_point_outside)
        buffer_add(notes, " Points beyond 1e100 or below 1e-100 lie outside the frame.");
}
