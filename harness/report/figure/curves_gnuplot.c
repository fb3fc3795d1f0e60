/* Curves for gnuplot: their data, and a panel's y axis and `plot` command. */
#include "report/figure/curves.h"

#include "report/text/digits.h"

#include <math.h>

/* More bands than this in a panel would hide each other, so its curves get error bars. */
enum { MOST_BANDS = 3 };

static const double MARKERS_PER_INCH = 14, ARROW_HEAD = 0.07;

static void write_curve(const struct chart *chart, size_t block, struct buffer *text)
{
    const struct curve *curve = &chart->curves[block];
    buffer_format(text, "%s# %zu", block ? "\n\n" : "", block);
    gnuplot_comment(text, ", ", curve->implementation);
    gnuplot_comment(text, ", ", curve->series);
    gnuplot_comment(text, ", ", chart->panels[curve->panel].title);
    buffer_add_char(text, '\n');
    for (size_t i = 0; i < (curve->is_level ? 2 : curve->count); i++) {
        const struct point *point = &curve->points[curve->is_level ? 0 : i];
        const double end = i == 0 ? chart->x.minimum : chart->x.maximum;
        buffer_format(text, "%.14g", curve->is_level ? end : point->x);
        gnuplot_estimate(text, point->y);
        gnuplot_comment(text, " # ", point->name ? point->name : "");
        buffer_add_char(text, '\n');
    }
}

void curves_write_data(const struct chart *chart, struct buffer *text)
{
    buffer_format(text,
                  "# A block for each curve: x, y, and %s as low and high. Times are in seconds.\n",
                  gnuplot_bounds_name(chart));
    for (size_t i = 0; i < chart->curve_count; i++)
        write_curve(chart, i, text);
}

static bool has_band(const struct chart *chart, const struct curve *curve)
{
    size_t curves = 0;
    for (size_t i = 0; i < chart->curve_count; i++)
        curves += chart->curves[i].panel == curve->panel && !chart->curves[i].is_level;
    return curve->is_level || (curve_marks(chart, curve) & MARK_LINE && curves <= MOST_BANDS &&
                               chart->spread != SPREAD_RANGE && !curve_is_cut(curve));
}

static void add_bounds(const struct script *script, size_t block)
{
    const struct chart *chart = script->chart;
    const struct curve *curve = &chart->curves[block];
    if (has_band(chart, curve)) {
        gnuplot_clause(script, "data index %zu using 1:%s with filledcurves ls %d", block,
                       curve_is_cut(curve) ? "(inside($3)):(inside($4))" : "3:4",
                       curve->style.number);
        return;
    }
    const int style = curve_marks(chart, curve) & MARK_BAR ? NEUTRAL_STYLE : curve->style.number;
    gnuplot_clause(
        script, "data index %zu using 1:2:%s with yerrorbars ls %d lw 0.8 dt solid pt -1", block,
        curve_is_cut(curve) ? "(is_cut($3) ? $2 : $3):(is_cut($4) ? $2 : $4)" : "3:4", style);
    /* Columns 3 and 4 of the data are the bounds. One that is cut becomes an arrow. */
    for (int column = 3; column <= 4; column++)
        if (column == 3 ? curve->is_cut_below : curve->is_cut_above)
            gnuplot_clause(
                script,
                "data index %zu using 1:2:(0):(is_cut($%d) ? inside($%d) - $2 : NaN) with "
                "vectors head size screen %.4f, 25 fixed ls %d lw 0.8 dt solid",
                block, column, column, ARROW_HEAD / script->layout->width, style);
}

static void add_fit(const struct script *script, const struct curve *curve)
{
    const struct scaling_guides *guides = &curve->guides;
    const double fraction = guides->serial_fraction;
    /* The ideal line takes p0 T0 as the time on one processor, which counts the serial part p0
     * times. The fit counts it once. */
    const double on_one = guides->serial_value * (1 + fraction * (guides->start_processors - 1));
    char processors[32] = "x";
    if (guides->processors_per_x != 1)
        (void)snprintf(processors, sizeof processors, "(%.8g * x)", guides->processors_per_x);
    gnuplot_clause(script, "%.8g * amdahl(%.8f, %s)", on_one, fraction, processors);
    if (guides->is_per_processor)
        buffer_format(script->text, " / %s", processors);
    buffer_format(script->text, " with lines ls %d lw fit_width dt 20", curve->style.number);
}

static void add_guides(const struct script *script, const struct curve *curve, double *ideal_drawn)
{
    const bool is_flat = script->chart->label_at_one != NULL;
    const double ideal = is_flat ? 1 : curve_ideal(curve, 1);
    if (curve_has_ideal(script->chart, curve) && ideal != *ideal_drawn) {
        gnuplot_clause(script, "%.8g%s with lines ls %d", ideal, is_flat ? "" : " * x",
                       GUIDE_STYLE);
        *ideal_drawn = ideal;
    }
    if (curve_has_fit(curve))
        add_fit(script, curve);
}

static void add_line_and_markers(const struct script *script, size_t block)
{
    const struct curve *curve = &script->chart->curves[block];
    const unsigned marks = curve_marks(script->chart, curve);
    if (!(marks & (MARK_LINE | MARK_POINT)))
        return;
    gnuplot_clause(script, "data index %zu using 1:2 with %s%s", block,
                   marks & MARK_LINE ? "lines" : "", marks & MARK_POINT ? "points" : "");
    gnuplot_dash(script->text, curve->style);
    if (marks & MARK_POINT)
        gnuplot_marker(script->text, curve->style);
    const double most_markers = MARKERS_PER_INCH * script->layout->panels[curve->panel].box.width;
    if (marks & MARK_LINE && (double)curve->count > fmax(most_markers, 12))
        buffer_format(script->text, " pointnumber %.0f", ceil(most_markers / 2));
}

/* How many levels beyond the same break are lower. Equal ones keep their order. */
static size_t rank_of(const struct chart *chart, const struct curve *level)
{
    size_t rank = 0;
    for (const struct curve *other = chart->curves; other < curves_end(chart); other++) {
        const double difference = level->points->y.value - other->points->y.value;
        rank += other->panel == level->panel && other->off_scale == level->off_scale &&
                (difference > 0 || (difference == 0 && other < level));
    }
    return rank;
}

/* A level beyond a break is a line with its value, in order of size but not to scale. */
static void add_far_level(const struct script *script, const struct curve *level)
{
    const struct panel_layout *panel = &script->layout->panels[level->panel];
    const struct box *box = &panel->box;
    const struct strip *strip = level->off_scale > 0 ? &panel->above : &panel->below;
    const double step = strip->count > 1
                            ? (strip->height - BREAK_ROOM - TEXT_LINE) / (double)(strip->count - 1)
                            : 0;
    const size_t rank = rank_of(script->chart, level);
    const double lowest = level->off_scale > 0 ? box->top + strip->height - BREAK_ROOM
                                               : box->top + box->height - 0.02;
    const double y = lowest - TEXT_LINE / 2 - step * (double)rank;
    const struct digits value =
        digits_label(level->points->y.value, script->chart->quantity, false);
    const double start = box->left + BREAK_ROOM;
    if (step > 0.85 * TEXT_LINE || rank == 0 || rank + 1 == strip->count)
        gnuplot_label(script, value.text, start, y, "left front");
    gnuplot_swatch(script, level->style, curve_marks(script->chart, level),
                   fmin(start + font_width(value.text) + SWATCH_GAP, box->left + box->width),
                   box->left + box->width, y);
}

/* Two strokes across the axis. */
static void add_break(const struct script *script, double x, double y)
{
    for (int stroke = -1; stroke <= 1; stroke += 2) {
        gnuplot_place(script, "    set arrow from", x - 0.04, y + 0.015 * (stroke + 1));
        gnuplot_place(script, " to", x + 0.04, y + 0.015 * (stroke - 1));
        buffer_format(script->text, " nohead front ls %d lw 0.8\n", NEUTRAL_STYLE);
    }
}

void curves_set_y_axis(const struct script *script, size_t panel)
{
    const struct panel_layout *place = &script->layout->panels[panel];
    const struct axis *axis = &script->chart->panels[panel].y;
    const struct box *box = &place->box;
    const double length = box->height - place->above.height - place->below.height;
    buffer_format(script->text, "    set yrange [%.14g:%.14g]; %s logscale y\n    set ytics ",
                  axis_value(axis, -place->below.height / length),
                  axis_value(axis, 1 + place->above.height / length),
                  axis->is_log ? "set" : "unset");
    gnuplot_ticks(script, &place->y, place->labels_side, NULL);
    buffer_format(script->text, "    bottom = %.14g; top = %.14g\n", axis->minimum, axis->maximum);
    if (place->above.height > 0)
        add_break(script, box->left, box->top + place->above.height - BREAK_ROOM / 2);
    if (place->below.height > 0)
        add_break(script, box->left, box->top + box->height - place->below.height + BREAK_ROOM / 2);
}

void curves_start_plot(const struct script *script, size_t panel)
{
    const struct chart *chart = script->chart;
    for (const struct curve *curve = chart->curves; curve < curves_end(chart); curve++)
        if (curve->panel == panel && curve->off_scale)
            add_far_level(script, curve);
    buffer_add(script->text, "    plot NaN");
}

void curves_finish_plot(const struct script *script, size_t panel)
{
    const struct chart *chart = script->chart;
    const struct curve *curves = chart->curves;
    double ideal_drawn = NAN;
    for (size_t i = 0; i < chart->curve_count; i++) {
        if (curves[i].panel != panel || curves[i].off_scale)
            continue;
        if (chart->spread != SPREAD_NONE)
            add_bounds(script, i);
        add_guides(script, &curves[i], &ideal_drawn);
    }
    for (size_t i = 0; i < chart->curve_count; i++)
        if (curves[i].panel == panel && !curves[i].off_scale)
            add_line_and_markers(script, i);
    buffer_add_char(script->text, '\n');
}

void curves_plot(const struct script *script, size_t panel)
{
    curves_set_y_axis(script, panel);
    curves_start_plot(script, panel);
    curves_finish_plot(script, panel);
}
