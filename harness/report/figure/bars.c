/* `type: bars`: a group of bars for each value of x, with their numbers where there is room. */
#include "report/figure/curves.h"

#include "report/text/digits.h"

#include <math.h>

/* As parts of the way from one group to the next, and of the axis. */
static const double GROUP_WIDTH = 0.8, WIDEST_BAR = 0.6, NUMBER_ROOM = 0.08;

static const double WIDEST_BAR_INCHES = 0.7;

/* Bars rise from the bottom of the axis, so the lowest needs room below it, and the highest needs
 * room for its number. */
static struct extent pad(struct extent values, struct extent bounds, bool is_log)
{
    const double least = fmin(bounds.least, values.least / 2);
    const double most = fmax(bounds.most, values.least / 2);
    return (struct extent){least, is_log ? most * pow(most / least, NUMBER_ROOM)
                                         : most + NUMBER_ROOM * (most - fmin(least, 0))};
}

static void fit(struct chart *chart)
{
    curves_fit_marks(chart, GROUP_WIDTH, pad);
    chart->bar_width = fmin(chart->bar_width, WIDEST_BAR);
}

static bool numbers_fit(const struct script *script, bool is_short)
{
    const struct chart *chart = script->chart;
    const double slot = chart->bar_width < 0.5 ? chart->bar_width : 0.95;
    const double room = slot * script->layout->panels[0].box.width / (double)chart->x.count;
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++)
        for (size_t i = 0; !curve->is_level && i < curve->count; i++)
            if (curve_is_cut(curve) ||
                font_width(digits_label(curve->points[i].y.value, chart->quantity, is_short).text) >
                    room)
                return false;
    return true;
}

static void add_numbers(const struct script *script, const struct curve *curve, bool is_short)
{
    for (const struct point *bar = curve->points; bar < curve->points + curve->count; bar++)
        buffer_format(script->text,
                      "    set label \"%s\" at %.6f, %.8g center offset 0, 0.55 front\n",
                      digits_label(bar->y.value, script->chart->quantity, is_short).text, bar->x,
                      fmax(fmax(bar->y.value, bar->y.high), 0));
}

static void add_bars(const struct script *script, const struct curve *curve)
{
    const struct chart *chart = script->chart;
    const struct axis *axis = &chart->panels[curve->panel].y;
    const double group = script->layout->panels[0].box.width / (double)chart->x.count;
    const double half = fmin(chart->bar_width, WIDEST_BAR_INCHES / group) / 2;
    gnuplot_clause(script,
                   "data index %td using 1:2:($1 - %.6f):($1 + %.6f):(%.8g):2 with boxxyerror",
                   curve - chart->curves, half, half, axis->is_log ? axis->minimum : 0);
    gnuplot_fill(script->text, curve->style);
}

static void plot(const struct script *script, size_t panel)
{
    const struct chart *chart = script->chart;
    const bool is_short = !numbers_fit(script, false);
    const bool has_numbers = !is_short || numbers_fit(script, true);
    curves_set_y_axis(script, panel);
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++)
        if (has_numbers && curve->panel == panel && !curve->is_level)
            add_numbers(script, curve, is_short);
    curves_start_plot(script, panel);
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++)
        if (curve->panel == panel && !curve->is_level)
            add_bars(script, curve);
    curves_finish_plot(script, panel);
}

const struct figure_type bars_figure = {
    .name = "bars",
    .frame = "bar_frame",
    .spread_marks = "error bars",
    .marks = MARK_BAR,
    .is_categorical = true,
    .build = curves_build,
    .fit = fit,
    .note_marks = curves_note_marks,
    .list_legend = curves_list_legend,
    .write_data = curves_write_data,
    .plot = plot,
};
