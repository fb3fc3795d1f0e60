/* `type: heatmap`: a cell for each value of x and of `series`, coloured by the measure. */
#include "report/figure/builder.h"
#include "report/figure/gnuplot.h"
#include "report/text/digits.h"
#include "report/text/wording.h"

#include <math.h>

/* Beyond this ratio, a linear scale would give all the good cells one colour. */
enum { WIDE_COLOURS = 4 };

static const double CELL_PADDING = 0.03; /* inches */

enum cell_state { CELL_MEASURED, CELL_BEST, CELL_FAILED, CELL_SKIPPED, CELL_STATE_COUNT };

static const char *const state_names[CELL_STATE_COUNT] = {"ok", "best", "failed", "skipped"};

struct chart_cell {
    size_t panel, column, row;
    enum cell_state state;
    struct estimate y; /* NaN if it failed or was skipped */
};

static struct chart_cell *cells_end(const struct chart *chart)
{
    return chart->cells + chart->cell_count;
}

/* In one panel, or in any if `panel` is SIZE_MAX. */
static bool has_cell(const struct chart *chart, size_t panel, enum cell_state state)
{
    for (const struct chart_cell *cell = chart->cells; cell < cells_end(chart); cell++)
        if (cell->state == state && (panel == SIZE_MAX || cell->panel == panel))
            return true;
    return false;
}

/* ---- Building -------------------------------------------------------------------------------- */

struct grid {
    struct categories columns, rows;
};

/* A case that has no use for the columns' or the rows' parameter has no cell. */
static bool has_place(const struct experiment *experiment, const struct figure_request *request,
                      const struct summary *summary)
{
    return *wording_value(experiment, summary, request->x) &&
           *wording_value(experiment, summary, request->series.items[0]);
}

static size_t count_values(const struct chart *chart, struct selection cases)
{
    size_t count = 0;
    for (size_t i = 0; i < cases.count; i++)
        count += isfinite(measure_value(cases.items[i], chart->measure)) != 0;
    return count;
}

static enum cell_state state_of(struct selection pool)
{
    enum cell_state state = CELL_MEASURED;
    for (size_t i = 0; i < pool.count && state != CELL_FAILED; i++)
        if (!summary_is_ok(pool.items[i]))
            state = status_is_failure(pool.items[i]->stored->status) ? CELL_FAILED : CELL_SKIPPED;
    return state;
}

static void add_cell(struct chart_builder *builder, const struct grid *grid, struct selection pool)
{
    struct chart *chart = builder->chart;
    const enum cell_state state = state_of(pool);
    chart->cells[chart->cell_count++] = (struct chart_cell){
        .panel = chart->panel_count - 1,
        .column = category_place(builder, &grid->columns, pool.items[0]),
        .row = category_place(builder, &grid->rows, pool.items[0]),
        .state = state,
        .y = state == CELL_MEASURED ? pool_mean(chart, pool) : (struct estimate){NAN, NAN, NAN},
    };
}

static bool changes_problem(const struct schema *schema, int dimension)
{
    return !dimension_is_implementation(dimension) && dimension != COLUMN_PROCESSORS &&
           !dimension_is_tuning(schema, dimension);
}

/* Marks the best cell of each problem, among the cells from `first` on. */
static void mark_best(struct chart_builder *builder, struct chart_cell *first)
{
    const struct schema *schema = builder->experiment->schema;
    enum speedup_better better = column_better(schema_column(schema, builder->request->y));
    if (better == SPEEDUP_BY_UNIT && builder->chart->quantity == QUANTITY_TIME)
        better = SPEEDUP_LOWER;
    const bool by_column = changes_problem(schema, builder->request->x);
    const bool by_row = changes_problem(schema, builder->request->series.items[0]);
    if (better == SPEEDUP_BY_UNIT || (by_column && by_row))
        return;
    const int sign = better == SPEEDUP_HIGHER ? 1 : -1;
    struct chart_cell *best[AXIS_MAX_NAMES] = {NULL};
    for (struct chart_cell *cell = first; cell < cells_end(builder->chart); cell++) {
        struct chart_cell **rival = &best[by_column ? cell->column : by_row ? cell->row : 0];
        if (cell->state == CELL_MEASURED &&
            (!*rival || sign * cell->y.value > sign * (*rival)->y.value))
            *rival = cell;
    }
    for (size_t i = 0; i < AXIS_MAX_NAMES; i++)
        if (best[i])
            best[i]->state = CELL_BEST;
}

/* A panel in which no cell has a value is left out. */
static bool add_panel(struct chart_builder *builder, const struct grid *grid,
                      struct selection cases)
{
    struct chart *chart = builder->chart;
    if (!builder_add_panel(builder, cases.items[0]))
        return false;
    const struct groups pools =
        builder_group(builder, cases, dimensions_join(grid->rows.by, grid->columns.by));
    if (builder->request->pool.count == 0 && pools.count < cases.count)
        return builder_refuse(builder,
                              "several cases would share a cell; choose among them with `best`, "
                              "`pool` or `where`");
    const size_t first = chart->cell_count;
    struct groups measured = {pools.items, 0};
    for (size_t i = 0; i < pools.count; i++) {
        if (state_of(pools.items[i]) != CELL_MEASURED)
            add_cell(builder, grid, pools.items[i]);
        else if (count_values(chart, pools.items[i]) == pools.items[i].count)
            measured.items[measured.count++] = pools.items[i];
    }
    pool_drop_incomplete(builder, pool_count_problems(builder, cases), &measured);
    for (size_t i = 0; i < measured.count; i++)
        add_cell(builder, grid, measured.items[i]);
    mark_best(builder, &chart->cells[first]);
    if (measured.count == 0) {
        chart->cell_count = first;
        chart->panel_count--;
    }
    return true;
}

static bool build(struct chart_builder *builder, struct selection cases)
{
    const struct figure_request *request = builder->request;
    struct chart *chart = builder->chart;
    if (!builder_check_size(builder, cases))
        return false;
    const struct grid grid = {
        categories_find(builder, cases, request->x, &chart->x),
        categories_find(builder, cases, request->series.items[0], &chart->rows)};
    if (chart->x.count > AXIS_MAX_NAMES || chart->rows.count > AXIS_MAX_NAMES)
        return builder_refuse(
            builder, "it would have more than 100 columns or rows; narrow it with `where`");
    chart->cells = builder_array(builder, cases.count, sizeof *chart->cells);
    const struct groups panels = builder_group(builder, cases, dimensions_of(request->panels));
    for (size_t i = 0; chart->cells && i < panels.count; i++)
        if (count_values(chart, panels.items[i]) > 0 && !add_panel(builder, &grid, panels.items[i]))
            return false;
    return chart->panel_count > 0 || builder_refuse_empty(builder, cases);
}

/* Logarithmic colours span the values above 0, and the others take the lowest colour. */
static void fit(struct chart *chart)
{
    for (size_t panel = 0; panel < chart->panel_count; panel++) {
        double least = NAN;
        double least_positive = NAN;
        double most = NAN;
        for (const struct chart_cell *cell = chart->cells; cell < cells_end(chart); cell++) {
            const double value = chart->shares_y || cell->panel == panel ? cell->y.value : NAN;
            least = fmin(least, value);
            least_positive = fmin(least_positive, value > 0 ? value : NAN);
            most = fmax(most, value);
        }
        const bool is_log = chart->y_scale == SCALE_AUTO ? least > 0 && most >= WIDE_COLOURS * least
                                                         : chart->y_scale == SCALE_LOG && most > 0;
        chart->panels[panel].y =
            axis_for_colours(is_log ? least_positive : least, most, is_log, chart->quantity);
    }
}

static void note_marks(const struct chart *chart, struct buffer *notes)
{
    bool has_cell_off_scale = false;
    for (const struct chart_cell *cell = chart->cells; cell < cells_end(chart); cell++)
        has_cell_off_scale |= cell->y.value <= 0 && chart->panels[cell->panel].y.is_log;
    if (has_cell_off_scale)
        buffer_add(notes, " Cells of 0 or less have the lowest colour of the logarithmic scale.");
    if (has_cell(chart, SIZE_MAX, CELL_BEST))
        buffer_add(notes, " A frame marks the best mean for a problem.");
    if (has_cell(chart, SIZE_MAX, CELL_FAILED))
        buffer_add(notes, " A cross marks a case that failed.");
    if (has_cell(chart, SIZE_MAX, CELL_SKIPPED))
        buffer_add(notes, " Grey cells were skipped.");
}

/* ---- Drawing --------------------------------------------------------------------------------- */

/* A short label leaves its unit to the colour bar, if that has only one. */
static struct digits label_of(const struct chart *chart, const struct chart_cell *cell,
                              bool is_short)
{
    const struct axis *scale = &chart->panels[cell->panel].y;
    const double value = cell->y.value;
    if (is_short && digits_unit(scale->minimum, chart->quantity).size ==
                        digits_unit(scale->maximum, chart->quantity).size)
        return digits_label(value / digits_unit(value, chart->quantity).size, QUANTITY_PLAIN, true);
    return digits_label(value, chart->quantity, is_short);
}

static void write_cell(const struct chart *chart, const struct chart_cell *cell,
                       struct buffer *text)
{
    buffer_format(text, "%zu %zu", cell->column, cell->row);
    if (isfinite(cell->y.value)) {
        gnuplot_estimate(text, cell->y);
        buffer_format(text, " %s \"%s\" \"%s\"", state_names[cell->state],
                      label_of(chart, cell, false).text, label_of(chart, cell, true).text);
    } else {
        buffer_format(text, " - - - %s - -", state_names[cell->state]);
    }
    gnuplot_comment(text, " # ", chart->x.names[cell->column]);
    gnuplot_comment(text, ", ", chart->rows.names[cell->row]);
    buffer_add_char(text, '\n');
}

static void write_data(const struct chart *chart, struct buffer *text)
{
    buffer_format(text,
                  "# A block for each panel: column, row, y, %s as low and high, the state, and "
                  "two labels. Times are in seconds.\n",
                  gnuplot_bounds_name(chart));
    for (size_t panel = 0; panel < chart->panel_count; panel++) {
        buffer_format(text, "%s# %zu", panel ? "\n\n" : "", panel);
        gnuplot_comment(text, ", ", chart->panels[panel].title);
        buffer_add_char(text, '\n');
        for (const struct chart_cell *cell = chart->cells; cell < cells_end(chart); cell++)
            if (cell->panel == panel)
                write_cell(chart, cell, text);
    }
}

static bool labels_fit(const struct script *script, size_t panel, bool is_short)
{
    const struct chart *chart = script->chart;
    const struct box *box = &script->layout->panels[panel].box;
    const double room = box->width / (double)chart->x.count - CELL_PADDING;
    for (const struct chart_cell *cell = chart->cells; cell < cells_end(chart); cell++)
        if (cell->panel == panel && isfinite(cell->y.value) &&
            font_width(label_of(chart, cell, is_short).text) > room)
            return false;
    return box->height / (double)chart->rows.count >= TEXT_LINE;
}

static void set_colours(const struct script *script, size_t number)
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
    gnuplot_place(script, "    set colorbox vertical user noborder origin",
                  panel->box.left + panel->box.width + COLOUR_BAR_GAP,
                  panel->box.top + panel->box.height);
    buffer_format(text, " size screen %.4f, %.4f\n    set cbtics ",
                  COLOUR_BAR_WIDTH / layout->width, panel->box.height / layout->height);
    gnuplot_ticks(script, &panel->y, true, scale);
}

/* Plots the cells whose state is from `first` to `last`. */
static void add_layer(const struct script *script, size_t panel, enum cell_state first,
                      enum cell_state last, const char *style)
{
    for (enum cell_state state = first; state <= last; state++)
        if (has_cell(script->chart, panel, state))
            gnuplot_clause(script, "data index %zu using (only(\"%s\")):2%s", panel,
                           state_names[state], style);
}

static void plot(const struct script *script, size_t panel)
{
    const struct axis *rows = &script->chart->rows;
    /* Numbers grow upwards, and names are read from the top. */
    buffer_format(script->text, "    set yrange [%.14g:%.14g]\n    set ytics ",
                  rows->has_numbers ? rows->minimum : rows->maximum,
                  rows->has_numbers ? rows->maximum : rows->minimum);
    gnuplot_ticks(script, &script->layout->rows, script->layout->panels[panel].labels_side, NULL);
    set_colours(script, panel);

    buffer_add(script->text, "    plot NaN");
    add_layer(script, panel, CELL_MEASURED, CELL_BEST,
              ":(0.5):(0.5):(shade($3)) with boxxyerror fc palette fill solid 1 border");
    add_layer(script, panel, CELL_FAILED, CELL_SKIPPED,
              ":(0.5):(0.5) with boxxyerror fc rgb gap_colour fill solid 1 noborder");
    add_layer(script, panel, CELL_FAILED, CELL_FAILED, " with points ls 101 pt 2 ps size");
    add_layer(script, panel, CELL_BEST, CELL_BEST,
              ":(0.5):(0.5) with boxxyerror ls 102 fill empty border");
    if (labels_fit(script, panel, false))
        add_layer(script, panel, CELL_MEASURED, CELL_BEST,
                  ":7:(ink(shade($3))) with labels textcolor rgb variable");
    else if (labels_fit(script, panel, true))
        add_layer(script, panel, CELL_MEASURED, CELL_BEST,
                  ":8:(ink(shade($3))) with labels textcolor rgb variable");
    buffer_add_char(script->text, '\n');
}

const struct figure_type heatmap_figure = {
    .name = "heatmap",
    .frame = "heatmap_frame",
    .is_categorical = true,
    .has_rows = true,
    .has_one_implementation = true,
    .has_place = has_place,
    .if_none_has_place = "no case matches it and uses both its x and its series",
    .build = build,
    .fit = fit,
    .note_marks = note_marks,
    .write_data = write_data,
    .plot = plot,
};
