/* The page of a figure: the title on top, panels in a grid, the legend to their right or below, and
 * the notes at the bottom. Every place is set here, in inches from the top left, so that all three
 * formats look alike and text keeps its size at any width. */
#ifndef REPORT_FIGURE_LAYOUT_H
#define REPORT_FIGURE_LAYOUT_H

#include "report/figure/chart.h"
#include "report/figure/font.h"

#define PAGE_EDGE 0.03
#define COLOUR_BAR_GAP 0.06
#define COLOUR_BAR_WIDTH 0.09
#define BREAK_ROOM 0.08
#define LEGEND_LINE 0.15
#define SWATCH_GAP 0.05

struct tick {
    double at;
    const char *name; /* of a category, else NULL */
    char text[32];    /* of a number; "" for a minor tick */
};

struct ticks {
    struct tick items[AXIS_MAX_NAMES];
    size_t count;
    double longest;       /* a name that is wider is shortened */
    int angle;            /* in degrees, of names that do not fit side by side */
    double depth;         /* how far the labels reach away from the axis */
    double before, after; /* and past the ends of a horizontal one */
};

static inline const char *tick_label(const struct tick *tick)
{
    return tick->name ? tick->name : tick->text;
}

/* Both choose the ticks of an axis that is `length` long. */
void ticks_across(struct ticks *ticks, const struct axis *axis, double length);
void ticks_upward(struct ticks *ticks, const struct axis *axis, double length, double longest);

struct legend_entry {
    const char *name, *series; /* either may be "" */
    struct line_style style;
    unsigned marks; /* of its swatch; without any, it is a heading for the entries that follow */
};

struct legend {
    struct legend_entry entries[2 * CHART_MAX_CURVES + MARKER_COUNT + 2];
    size_t count;
};

struct box {
    double left, top, width, height;
};

/* The part of a panel, beyond a break in its axis, that holds the levels that are off its scale. */
struct strip {
    size_t count;
    double height;
};

struct panel_layout {
    struct box box; /* inside the axes */
    struct paragraph title;
    struct ticks y;
    struct strip above, below;
    bool labels_x, labels_side, has_colour_bar;
};

struct figure_layout {
    double width, height; /* whole points, as a PDF's page has */
    double head, foot;    /* the room of the title and of the notes; whole points too */
    struct paragraph title, notes, x_label, side_label, colour_label;
    struct box grid; /* around all panels */
    double x_label_middle, x_label_top;
    struct ticks x, rows;
    struct panel_layout panels[CHART_MAX_PANELS];

    struct legend legend; /* filled in column by column */
    struct box legend_box;
    size_t legend_rows;
    double swatch_width, longest_entry;
};

void layout_chart(struct figure_layout *layout, const struct chart *chart);

/* The width of a column of the legend, with the gap after it. */
double layout_legend_column(const struct figure_layout *layout, size_t column);

#endif
