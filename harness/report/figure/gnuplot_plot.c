/* A panel of curves or bars: its y axis, and the `plot` command. */
#include "report/figure/gnuplot.h"

#include <math.h>

/* More bands than this in a panel would hide each other, so its curves get error bars. */
enum { MOST_BANDS = 3 };

static const double MARKERS_PER_INCH = 14, ARROW_HEAD = 0.07, WIDEST_BAR_INCHES = 0.7;

static bool has_band(const struct chart *chart, const struct curve *curve)
{
    size_t curves = 0;
    for (size_t i = 0; i < chart->curve_count; i++)
        curves += chart->curves[i].panel == curve->panel && !chart->curves[i].is_level;
    return curve->is_level || (legend_sample(chart, curve) & SAMPLE_LINE && curves <= MOST_BANDS &&
                               chart->spread != SPREAD_RANGE && !curve->has_cut_bound);
}

static void add_band(const struct script *script, size_t block)
{
    const struct curve *curve = &script->chart->curves[block];
    struct buffer *text = script->text;
    gnuplot_clause(text);
    buffer_format(text, "data index %zu using 1:%s with filledcurves ls %d", block,
                  curve->has_cut_bound ? "(inside($3)):(inside($4))" : "3:4", curve->look.style);
}

static void add_error_bars(const struct script *script, size_t block)
{
    const struct curve *curve = &script->chart->curves[block];
    const int style = script->chart->type == FIGURE_BARS ? NEUTRAL_STYLE : curve->look.style;
    struct buffer *text = script->text;
    gnuplot_clause(text);
    buffer_format(
        text, "data index %zu using 1:2:%s with yerrorbars ls %d lw 0.8 dt solid pt -1", block,
        curve->has_cut_bound ? "(is_cut($3) ? $2 : $3):(is_cut($4) ? $2 : $4)" : "3:4", style);
    const struct axis *axis = &script->chart->panels[curve->panel].y;
    for (int column = 3; curve->has_cut_bound && column <= 4; column++) {
        bool is_needed = false;
        for (const struct point *point = curve->points; point < curve->points + curve->count;
             point++)
            is_needed = is_needed || (column == 3 ? point->y.low < axis->minimum
                                                  : point->y.high > axis->maximum);
        if (!is_needed)
            continue;
        gnuplot_clause(text);
        buffer_format(text,
                      "data index %zu using 1:2:(0):(is_cut($%d) ? inside($%d) - $2 : NaN) with "
                      "vectors head size screen %.4f, 25 fixed ls %d lw 0.8 dt solid",
                      block, column, column, ARROW_HEAD / script->layout->width, style);
    }
}

static void add_bounds(const struct script *script, size_t block)
{
    if (script->chart->spread == SPREAD_NONE)
        return;
    if (has_band(script->chart, &script->chart->curves[block]))
        add_band(script, block);
    else
        add_error_bars(script, block);
}

static void add_fit(const struct chart *chart, const struct curve *curve, struct buffer *text)
{
    const double fraction = curve->serial_fraction;
    /* The fit's time on one processor is less than p0 T0, in which the serial part counts p0 times.
     */
    const double on_one = curve->serial_value * (1 + fraction * (curve->start_processors - 1));
    char processors[32] = "x";
    if (curve->processors_per_x != 1)
        (void)snprintf(processors, sizeof processors, "(%.8g * x)", curve->processors_per_x);
    gnuplot_clause(text);
    buffer_format(text, "%.8g * amdahl(%.8f, %s)", on_one, fraction, processors);
    if (chart->measure == COLUMN_EFFICIENCY)
        buffer_format(text, " / %s", processors);
    buffer_format(text, " with lines ls %d lw fit_width dt 20", curve->look.style);
}

static void add_guides(const struct chart *chart, const struct curve *curve, double *ideal_drawn,
                       struct buffer *text)
{
    const double ideal = chart->unity ? 1 : chart_ideal(chart, curve, 1);
    if (legend_has_ideal(chart, curve) && ideal != *ideal_drawn) {
        gnuplot_clause(text);
        buffer_format(text, "%.8g%s with lines ls %d", ideal, chart->unity ? "" : " * x",
                      GUIDE_STYLE);
        *ideal_drawn = ideal;
    }
    if (legend_has_fit(curve))
        add_fit(chart, curve, text);
}

static void add_curve(const struct script *script, size_t block)
{
    const struct chart *chart = script->chart;
    const struct curve *curve = &chart->curves[block];
    const unsigned sample = legend_sample(chart, curve);
    struct buffer *text = script->text;
    gnuplot_clause(text);
    buffer_format(text, "data index %zu using 1:2", block);
    if (sample == SAMPLE_BAR) {
        const struct axis *axis = &chart->panels[curve->panel].y;
        const double category = script->layout->panels[0].box.width / (double)chart->x.count;
        const double half = fmin(chart->bar_width, WIDEST_BAR_INCHES / category) / 2;
        buffer_format(text, ":($1 - %.6f):($1 + %.6f):(%.8g):2 with boxxyerror", half, half,
                      axis->is_log ? axis->minimum : 0);
        gnuplot_fill(text, curve->look);
        return;
    }
    buffer_add(text, sample == SAMPLE_LINE     ? " with lines"
                     : sample == SAMPLE_MARKER ? " with points"
                                               : " with linespoints");
    gnuplot_dash(text, curve->look);
    if (sample & SAMPLE_MARKER)
        gnuplot_marker(text, curve->look);
    const double most_markers = MARKERS_PER_INCH * script->layout->panels[curve->panel].box.width;
    if (sample & SAMPLE_LINE && (double)curve->count > fmax(most_markers, 12))
        buffer_format(text, " pointnumber %.0f", ceil(most_markers / 2));
}

/* Only if every bar has room for its own. */
static bool shows_numbers(const struct script *script, bool is_short)
{
    const struct chart *chart = script->chart;
    const double slot = chart->bar_width < 0.5 ? chart->bar_width : 0.95;
    const double room = slot * script->layout->panels[0].box.width / (double)chart->x.count;
    for (const struct curve *curve = chart->curves; curve < chart->curves + chart->curve_count;
         curve++)
        for (size_t i = 0; !curve->is_level && i < curve->count; i++)
            if (curve->has_cut_bound ||
                lettering_width(
                    lettering_value(curve->points[i].y.value, chart->quantity, is_short).text) >
                    room)
                return false;
    return true;
}

static void add_bar_numbers(const struct script *script, size_t panel)
{
    const struct chart *chart = script->chart;
    const bool is_short = !shows_numbers(script, false);
    if (is_short && !shows_numbers(script, true))
        return;
    for (const struct curve *curve = chart->curves; curve < chart->curves + chart->curve_count;
         curve++) {
        for (size_t i = 0; curve->panel == panel && !curve->is_level && i < curve->count; i++) {
            const struct estimate y = curve->points[i].y;
            buffer_format(script->text,
                          "    set label \"%s\" at %.6f, %.8g center offset 0, 0.55 front\n",
                          lettering_value(y.value, chart->quantity, is_short).text,
                          curve->points[i].x, fmax(fmax(y.value, y.high), 0));
        }
    }
}

/* How many of the levels beside it are lower; equal ones keep their order. */
static size_t rank_of(const struct chart *chart, const struct curve *level)
{
    size_t rank = 0;
    for (const struct curve *other = chart->curves; other < chart->curves + chart->curve_count;
         other++) {
        const double difference = level->points->y.value - other->points->y.value;
        rank += other->panel == level->panel && other->beyond == level->beyond &&
                (difference > 0 || (difference == 0 && other < level));
    }
    return rank;
}

/* A line with its value, in order of size but not to scale. */
static void add_far_level(const struct script *script, const struct curve *level)
{
    const struct panel_layout *panel = &script->layout->panels[level->panel];
    const struct box *box = &panel->box;
    const struct strip *strip = level->beyond > 0 ? &panel->above : &panel->below;
    const double step = strip->count > 1
                            ? (strip->height - BREAK_ROOM - TEXT_LINE) / (double)(strip->count - 1)
                            : 0;
    const size_t rank = rank_of(script->chart, level);
    const double lowest =
        level->beyond > 0 ? box->top + strip->height - BREAK_ROOM : box->top + box->height - 0.02;
    const double y = lowest - TEXT_LINE / 2 - step * (double)rank;
    const struct value_text value =
        lettering_value(level->points->y.value, script->chart->quantity, false);
    const double start = box->left + BREAK_ROOM;
    if (step > 0.85 * TEXT_LINE || rank == 0 || rank + 1 == strip->count)
        gnuplot_label(script, value.text, start, y, "left front");
    gnuplot_sample(script, level->look, legend_sample(script->chart, level),
                   fmin(start + lettering_width(value.text) + SAMPLE_GAP, box->left + box->width),
                   box->left + box->width, y);
}

/* Two strokes across the axis. */
static void add_break(const struct script *script, double x, double y)
{
    for (int stroke = -1; stroke <= 1; stroke += 2) {
        buffer_add(script->text, "    set arrow from");
        gnuplot_place(script, x - 0.04, y + 0.015 * (stroke + 1));
        buffer_add(script->text, " to");
        gnuplot_place(script, x + 0.04, y + 0.015 * (stroke - 1));
        buffer_format(script->text, " nohead front ls %d lw 0.8\n", NEUTRAL_STYLE);
    }
}

static void add_y_axis(const struct script *script, size_t number)
{
    const struct panel_layout *panel = &script->layout->panels[number];
    const struct axis *axis = &script->chart->panels[number].y;
    const struct box *box = &panel->box;
    const double length = box->height - panel->above.height - panel->below.height;
    buffer_format(script->text, "    set yrange [%.14g:%.14g]; %s logscale y\n    set ytics ",
                  axis_value(axis, -panel->below.height / length),
                  axis_value(axis, 1 + panel->above.height / length),
                  axis->is_log ? "set" : "unset");
    gnuplot_ticks(script->text, &panel->y, panel->labels_side, NULL);
    buffer_format(script->text, "    bottom = %.14g; top = %.14g\n", axis->minimum, axis->maximum);
    if (panel->above.height > 0)
        add_break(script, box->left, box->top + panel->above.height - BREAK_ROOM / 2);
    if (panel->below.height > 0)
        add_break(script, box->left, box->top + box->height - panel->below.height + BREAK_ROOM / 2);
}

void gnuplot_curves(const struct script *script, size_t panel)
{
    const struct chart *chart = script->chart;
    const struct curve *curves = chart->curves;
    const bool has_bars = chart->type == FIGURE_BARS;
    add_y_axis(script, panel);
    if (has_bars)
        add_bar_numbers(script, panel);
    for (size_t i = 0; i < chart->curve_count; i++)
        if (curves[i].panel == panel && curves[i].beyond)
            add_far_level(script, &curves[i]);

    /* Bars lie behind everything, and curves in front of it. */
    buffer_add(script->text, "    plot NaN");
    for (size_t i = 0; has_bars && i < chart->curve_count; i++)
        if (curves[i].panel == panel && !curves[i].is_level)
            add_curve(script, i);
    double ideal_drawn = NAN;
    for (size_t i = 0; i < chart->curve_count; i++) {
        if (curves[i].panel != panel || curves[i].beyond)
            continue;
        add_bounds(script, i);
        add_guides(chart, &curves[i], &ideal_drawn, script->text);
    }
    for (size_t i = 0; i < chart->curve_count; i++)
        if (curves[i].panel == panel && !curves[i].beyond && (!has_bars || curves[i].is_level))
            add_curve(script, i);
    buffer_add_char(script->text, '\n');
}
