/* A panel of a heat map: its rows, its colour bar, and the `plot` command. */
#include "report/figure/gnuplot.h"

#include "report/text/digits.h"

#include <math.h>

static const double CELL_PADDING = 0.03;

const char *const gnuplot_cell_states[CELL_STATE_COUNT] = {"ok", "best", "failed", "skipped"};

struct value_text gnuplot_cell_label(const struct chart *chart, const struct heat_cell *cell,
                                     bool is_short)
{
    /* The colour bar gives the unit, if it has only one. */
    const struct axis *scale = &chart->panels[cell->panel].y;
    const bool has_one_unit = digits_unit(scale->minimum, chart->quantity).size ==
                              digits_unit(scale->maximum, chart->quantity).size;
    return is_short && has_one_unit ? lettering_bare_value(cell->y.value, chart->quantity)
                                    : lettering_value(cell->y.value, chart->quantity, is_short);
}

/* Only if every cell of the panel has room for its own. */
static bool shows_numbers(const struct script *script, size_t panel, bool is_short)
{
    const struct chart *chart = script->chart;
    const struct box *box = &script->layout->panels[panel].box;
    const double room = box->width / (double)chart->x.count - CELL_PADDING;
    for (const struct heat_cell *cell = chart->cells; cell < chart->cells + chart->cell_count;
         cell++)
        if (cell->panel == panel && isfinite(cell->y.value) &&
            lettering_width(gnuplot_cell_label(chart, cell, is_short).text) > room)
            return false;
    return box->height / (double)chart->rows.count >= TEXT_LINE;
}

static void add_colours(const struct script *script, size_t number)
{
    const struct figure_layout *layout = script->layout;
    const struct panel_layout *panel = &layout->panels[number];
    const struct axis *scale = &script->chart->panels[number].y;
    struct buffer *text = script->text;
    if (scale->is_log)
        buffer_format(text, "    shade(value) = value > 0 ? log(value / %.8e) / %.8e : 0\n",
                      scale->minimum, log(scale->maximum / scale->minimum));
    else
        buffer_format(text, "    shade(value) = (value - %.14e) / %.8e\n", scale->minimum,
                      scale->maximum - scale->minimum);
    if (!panel->has_colour_bar) {
        buffer_add(text, "    unset colorbox\n");
        return;
    }
    buffer_add(text, "    set colorbox vertical user noborder origin");
    gnuplot_place(script, panel->box.left + panel->box.width + COLOUR_BAR_GAP,
                  panel->box.top + panel->box.height);
    buffer_format(text, " size screen %.4f, %.4f\n    set cbtics ",
                  COLOUR_BAR_WIDTH / layout->width, panel->box.height / layout->height);
    gnuplot_ticks(text, &panel->y, true, scale);
}

static void add_clause(const struct script *script, size_t panel, enum cell_state state,
                       const char *rest)
{
    if (!chart_has_cell(script->chart, panel, state))
        return;
    gnuplot_clause(script->text);
    buffer_format(script->text, "data index %zu using (only(\"%s\")):2%s", panel,
                  gnuplot_cell_states[state], rest);
}

void gnuplot_cells(const struct script *script, size_t panel)
{
    const struct axis *rows = &script->chart->rows;
    struct buffer *text = script->text;
    /* Numbers grow upwards, and names are read from the top. */
    buffer_format(text, "    set yrange [%.14g:%.14g]\n    set ytics ",
                  rows->has_numbers ? rows->minimum : rows->maximum,
                  rows->has_numbers ? rows->maximum : rows->minimum);
    gnuplot_ticks(text, &script->layout->rows, script->layout->panels[panel].labels_side, NULL);
    add_colours(script, panel);

    const char *numbers = shows_numbers(script, panel, false)
                              ? ":7:(ink(shade($3))) with labels textcolor rgb variable"
                          : shows_numbers(script, panel, true)
                              ? ":8:(ink(shade($3))) with labels textcolor rgb variable"
                              : NULL;
    buffer_add(text, "    plot NaN");
    for (enum cell_state state = CELL_MEASURED; state <= CELL_BEST; state++) {
        add_clause(script, panel, state,
                   ":(0.5):(0.5):(shade($3)) with boxxyerror fc palette fill solid 1 border");
    }
    for (enum cell_state state = CELL_FAILED; state <= CELL_SKIPPED; state++)
        add_clause(script, panel, state,
                   ":(0.5):(0.5) with boxxyerror fc rgb gap_colour fill solid 1 noborder");
    add_clause(script, panel, CELL_FAILED, " with points ls 101 pt 2 ps size");
    add_clause(script, panel, CELL_BEST, ":(0.5):(0.5) with boxxyerror ls 102 fill empty border");
    for (enum cell_state state = CELL_MEASURED; numbers && state <= CELL_BEST; state++)
        add_clause(script, panel, state, numbers);
    buffer_add_char(text, '\n');
}
