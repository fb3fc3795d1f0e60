#include "report/figure/layout.h"

#include <math.h>

enum { MOST_CURVES_NAMED = 8, MOST_LABEL_LINES = 3, MOST_PANEL_ROWS = 4 };

/* The width of the text on a page with margins of an inch. */
static const double USUAL_WIDTH = 6.5;

/* A legend stands at the side if it leaves the panels this much, and takes no more of the page. */
static const double LEAST_BESIDE_LEGEND = 3.6, MOST_LEGEND_SHARE = 0.33;
static const double LEGEND_GAP = 0.12;

static const double TICK_ROOM = 0.09, USUAL_TICK_LABEL = 0.4, PANEL_GAP = 0.12;
static const double NARROW_PANEL = 1.0, NARROW_WITH_ROWS = 1.5, LEAST_PANEL = 0.25;
static const double TALLEST_GRID = 4.6, TALLEST_STRIP = 0.75;

static double whole_points(double inches)
{
    return ceil(inches * 72 - 1e-6) / 72;
}

static double clamp(double value, double least, double most)
{
    return fmax(fmin(value, most), least);
}

static struct paragraph label_of(const char *text, double room)
{
    return (struct paragraph){text, TEXT_POINTS, room, MOST_LABEL_LINES};
}

static double entry_width(const struct legend_entry *entry)
{
    return font_width(entry->name) + font_width(entry->series) +
           (*entry->name && *entry->series ? font_width(", ") : 0);
}

static void list_legend(struct figure_layout *layout, const struct chart *chart, bool is_compact)
{
    layout->legend.count = 0;
    if (chart->type->list_legend)
        chart->type->list_legend(chart, is_compact, &layout->legend);
}

double layout_legend_column(const struct figure_layout *layout, size_t column)
{
    double widest = 0;
    for (size_t i = column * layout->legend_rows;
         i < (column + 1) * layout->legend_rows && i < layout->legend.count; i++)
        widest = fmax(widest, entry_width(&layout->legend.entries[i]));
    return layout->swatch_width + SWATCH_GAP + fmin(widest, layout->longest_entry) + LEGEND_GAP;
}

static void set_legend_rows(struct figure_layout *layout, size_t rows)
{
    layout->legend_rows = rows;
    layout->legend_box = (struct box){.width = -LEGEND_GAP, .height = LEGEND_LINE * (double)rows};
    for (size_t column = 0; column * rows < layout->legend.count; column++)
        layout->legend_box.width += layout_legend_column(layout, column);
}

static bool ends_a_column_with_heading(const struct figure_layout *layout)
{
    for (size_t i = layout->legend_rows - 1; layout->legend_rows > 1 && i < layout->legend.count;
         i += layout->legend_rows)
        if (layout->legend.entries[i].marks == 0)
            return true;
    return false;
}

static void fold_legend(struct figure_layout *layout, double room)
{
    for (size_t rows = 1; rows <= layout->legend.count; rows++) {
        set_legend_rows(layout, rows);
        if (layout->legend_box.width <= room && !ends_a_column_with_heading(layout))
            return;
    }
}

/* Returns whether the legend stands at the side of the panels; else it is below them. */
static bool size_legend(struct figure_layout *layout, const struct chart *chart)
{
    const double room = layout->width - 2 * PAGE_EDGE;
    layout->swatch_width = chart->x.names ? 0.18 : 0.28;
    layout->longest_entry = room - layout->swatch_width - SWATCH_GAP;
    list_legend(layout, chart, false);
    if (layout->legend.count == 0)
        return false;
    if (layout->legend.count > MOST_CURVES_NAMED)
        list_legend(layout, chart, true);
    set_legend_rows(layout, layout->legend.count);
    if (chart->panel_count == 1 && room - layout->legend_box.width >= LEAST_BESIDE_LEGEND &&
        layout->legend_box.width <= MOST_LEGEND_SHARE * room && layout->legend_box.height < 2.8)
        return true;

    fold_legend(layout, room);
    const size_t rows = layout->legend_rows;
    if (rows > 3 && layout->legend.count <= MOST_CURVES_NAMED) {
        list_legend(layout, chart, true);
        fold_legend(layout, room);
        if (layout->legend_rows >= rows) {
            list_legend(layout, chart, false);
            fold_legend(layout, room);
        }
    }
    return false;
}

/* What a panel keeps free on its left and right, apart from the labels of the whole grid. */
struct margins {
    double left, right, gap;
};

static struct margins margins_of(const struct chart *chart, double y_depth, double rows_depth)
{
    if (!chart->type->has_rows)
        return (struct margins){.left = y_depth + TICK_ROOM,
                                .gap = PANEL_GAP + (chart->shares_y ? 0 : y_depth + TICK_ROOM / 2)};
    const double bar = COLOUR_BAR_GAP + COLOUR_BAR_WIDTH + TICK_ROOM + y_depth;
    return (struct margins){rows_depth + TICK_ROOM, bar, PANEL_GAP + (chart->shares_y ? 0 : bar)};
}

static double panel_width(struct margins margins, double room, size_t across)
{
    const double gaps = (double)(across - 1) * margins.gap;
    return fmax((room - margins.left - margins.right - gaps) / (double)across, LEAST_PANEL);
}

struct arrangement {
    size_t across, down;
    double room; /* for the grid and its labels */
    double panel_width, panel_height;
    struct margins margins;
};

static double wanted_height(const struct arrangement *grid, const struct chart *chart)
{
    const double width = grid->panel_width;
    if (chart->type->has_rows)
        return clamp(0.7 * width / (double)chart->x.count, 0.22, 0.4) * (double)chart->rows.count;
    return grid->down > 1 ? clamp(0.7 * width, 1.1, 0.3 * grid->room)
                          : fmax(0.62 * width, 0.75 + grid->room / 4);
}

static void arrange(struct arrangement *grid, const struct chart *chart)
{
    const struct margins usual = margins_of(chart, USUAL_TICK_LABEL, USUAL_TICK_LABEL);
    const double narrow = chart->type->has_rows ? NARROW_WITH_ROWS : NARROW_PANEL;
    const size_t count = chart->panel_count;
    grid->across = count < 2 ? 1 : count == 2 || count == 4 ? 2 : 3;
    for (;; grid->across--) {
        grid->panel_width = panel_width(usual, grid->room - TEXT_LINE, grid->across);
        /* Narrow panels are better than a figure that is taller than a page. */
        const bool would_tower = count > MOST_PANEL_ROWS * (grid->across - 1);
        if (grid->across == 1 || grid->panel_width >= (would_tower ? 0.5 : narrow))
            break;
    }
    grid->down = (count + grid->across - 1) / grid->across;
    const double tallest = fmin(TALLEST_GRID / (double)grid->down, fmax(2.8, 0.4 * grid->room));
    grid->panel_height = clamp(wanted_height(grid, chart), 0.8, tallest);
}

static struct strip strip_of(const struct chart *chart, size_t panel, int side)
{
    size_t counts[CHART_MAX_PANELS] = {0};
    for (size_t i = 0; i < chart->curve_count; i++)
        counts[chart->curves[i].panel] += chart->curves[i].off_scale == side;
    size_t most = counts[panel];
    for (size_t i = 0; chart->shares_y && i < chart->panel_count; i++)
        most = counts[i] > most ? counts[i] : most;
    return (struct strip){counts[panel],
                          most ? BREAK_ROOM + fmin(TEXT_LINE * (double)most, TALLEST_STRIP) : 0};
}

/* Makes all panels taller by the strips beyond breaks, then fits the side margins to the ticks. */
static void fit_sides(struct figure_layout *layout, const struct chart *chart,
                      struct arrangement *grid)
{
    double tallest_strips = 0;
    for (size_t i = 0; i < chart->panel_count; i++) {
        struct panel_layout *panel = &layout->panels[i];
        panel->above = strip_of(chart, i, 1);
        panel->below = strip_of(chart, i, -1);
        tallest_strips = fmax(tallest_strips, panel->above.height + panel->below.height);
    }
    grid->panel_height += tallest_strips;
    double depth = 0;
    for (size_t i = 0; i < chart->panel_count; i++) {
        struct panel_layout *panel = &layout->panels[i];
        ticks_upward(&panel->y, &chart->panels[i].y,
                     grid->panel_height - panel->above.height - panel->below.height, 0);
        depth = fmax(depth, panel->y.depth);
    }
    const bool has_rows = chart->type->has_rows;
    if (has_rows)
        ticks_upward(&layout->rows, &chart->rows, grid->panel_height, grid->room / 3);
    grid->margins = margins_of(chart, depth, layout->rows.depth);

    const double height = (double)grid->down * grid->panel_height + TEXT_LINE;
    layout->side_label = label_of(has_rows ? chart->rows_label : chart->y_label, height);
    layout->colour_label = label_of(has_rows ? chart->y_label : "", height);
    grid->margins.left += paragraph_height(layout->side_label) + 0.03;
    grid->margins.right += paragraph_height(layout->colour_label) + 0.02;
}

/* Labels that reach past the ends of x narrow the panels, which may change the labels. */
static void fit_x(struct figure_layout *layout, const struct chart *chart, struct arrangement *grid)
{
    struct margins *margins = &grid->margins;
    for (int pass = 0; pass < 4; pass++) {
        const struct ticks *x = &layout->x;
        margins->left = fmax(margins->left, x->before);
        margins->right = fmax(margins->right, x->after);
        margins->gap = fmax(margins->gap, x->angle ? 0 : x->before + x->after + TICK_ROOM);
        grid->panel_width = panel_width(*margins, grid->room, grid->across);
        ticks_across(&layout->x, &chart->x, grid->panel_width);
    }
}

/* Returns where the tick labels of the last row end. */
static double place_panels(struct figure_layout *layout, const struct chart *chart,
                           const struct arrangement *grid)
{
    double above = TEXT_LINE / 2;
    for (size_t i = 0; i < chart->panel_count; i++) {
        layout->panels[i].title =
            label_of(chart->panels[i].title, grid->panel_width + PANEL_GAP / 2);
        above = fmax(above, paragraph_height(layout->panels[i].title) + 0.05);
    }
    /* Turned names are long, so they stand only where no panel follows. */
    const double below = layout->x.depth + TICK_ROOM / 2;
    const double between = above + (layout->x.angle ? 0 : below) + 0.09;
    const double step_across = grid->panel_width + grid->margins.gap;
    const double step_down = grid->panel_height + between;
    layout->grid = (struct box){PAGE_EDGE + grid->margins.left, layout->head + PAGE_EDGE + above,
                                (double)grid->across * step_across - grid->margins.gap,
                                (double)grid->down * step_down - between};
    for (size_t i = 0; i < chart->panel_count; i++) {
        struct panel_layout *panel = &layout->panels[i];
        const size_t column = i % grid->across;
        const size_t row = i / grid->across;
        panel->box = (struct box){layout->grid.left + (double)column * step_across,
                                  layout->grid.top + (double)row * step_down, grid->panel_width,
                                  grid->panel_height};
        panel->labels_x = !layout->x.angle || i + grid->across >= chart->panel_count;
        panel->labels_side = column == 0 || !(chart->shares_y || chart->type->has_rows);
        panel->has_colour_bar =
            chart->type->has_rows &&
            (!chart->shares_y || column + 1 == grid->across || i + 1 == chart->panel_count);
    }
    return layout->grid.top + layout->grid.height + below;
}

void layout_chart(struct figure_layout *layout, const struct chart *chart)
{
    *layout = (struct figure_layout){
        .width = floor(72 * (chart->width > 0 ? chart->width : USUAL_WIDTH) + 1e-6) / 72};
    const double room = layout->width - 2 * PAGE_EDGE;
    layout->title = layout->notes = label_of("", room);
    if (!chart->is_bare) {
        layout->title = (struct paragraph){chart->title, TITLE_POINTS, room, SIZE_MAX};
        layout->notes = (struct paragraph){chart->notes, NOTE_POINTS, room, SIZE_MAX};
        layout->head = whole_points(paragraph_height(layout->title) + 2 * PAGE_EDGE);
        layout->foot = whole_points(paragraph_height(layout->notes) + 3 * PAGE_EDGE);
    }

    const bool is_beside = size_legend(layout, chart);
    struct box *legend = &layout->legend_box;
    struct arrangement grid = {.room = room - (is_beside ? legend->width + LEGEND_GAP : 0)};
    arrange(&grid, chart);
    fit_sides(layout, chart, &grid);
    fit_x(layout, chart, &grid);
    layout->x_label_top = place_panels(layout, chart, &grid) + 0.04;
    const double middle = layout->grid.left + layout->grid.width / 2;
    const double half_label = fmin(font_width(chart->x_label), room) / 2;
    layout->x_label = label_of(chart->x_label, room);
    layout->x_label_middle = clamp(middle, PAGE_EDGE + half_label, PAGE_EDGE + room - half_label);

    double bottom = layout->x_label_top + paragraph_height(layout->x_label);
    legend->top = is_beside ? layout->grid.top : bottom + 0.05;
    legend->left =
        is_beside ? PAGE_EDGE + room - legend->width
                  : clamp(middle - legend->width / 2, PAGE_EDGE, PAGE_EDGE + room - legend->width);
    if (layout->legend.count > 0)
        bottom = fmax(bottom, legend->top + legend->height);
    layout->height = whole_points(bottom + PAGE_EDGE) + layout->foot;
}
