/* A chart is one picture: its data, axes and texts, before they are placed on a page. */
#ifndef REPORT_FIGURE_CHART_H
#define REPORT_FIGURE_CHART_H

#include "report/figure/axis.h"
#include "report/figure/palette.h"
#include "report/figure/type.h"

enum { CHART_MAX_PANELS = 9, CHART_MAX_CURVES = 200 };

struct point {
    double x;
    const char *name; /* of its category, or NULL */
    struct estimate y;
};

/* A curve's line of ideal scaling, and Amdahl's fit. The two meet at `start_processors`. */
struct scaling_guides {
    double serial_value;    /* of the ideal line on one processor; NaN if there is no such line */
    double serial_fraction; /* NaN if there is no fit */
    double start_processors, processors_per_x;
    bool is_per_processor; /* both are divided by the processors, as an efficiency is */
};

/* A series of points. The chart's type decides whether they become a line, markers or bars. */
struct curve {
    size_t panel;
    const char *implementation;
    const char *series;     /* what sets it apart within the implementation: "8 threads", or "" */
    int series_number;      /* from 1; 0 for "" */
    struct selection cases; /* that its points come from */
    struct point *points;
    size_t count;
    struct line_style style;
    struct scaling_guides guides;
    bool is_level; /* x does not apply to it, so its one point is a horizontal line */
    int off_scale; /* 1 or -1 for a level that is far above or below its axis, else 0 */
    bool is_cut_below, is_cut_above; /* an error bar goes on beyond that end of the axis */
};

struct panel {
    const char *title;
    struct axis y; /* of the measure: the vertical axis, or the colour bar */
};

struct chart {
    const struct figure_type *type;
    struct arena *arena;    /* that of its list */
    const char *name;       /* of its files */
    const char *experiment; /* NULL for a suite's */
    const char *title, *x_label, *y_label, *notes;
    const char *problem; /* why it cannot be drawn; NULL if it can */
    double width;        /* inches; 0 for the usual */
    bool is_bare;        /* the picture has neither title nor notes */

    int measure;
    enum quantity quantity;
    enum spread spread;
    enum axis_scale y_scale;
    bool shares_y; /* all panels have the same axis */
    struct axis x;
    struct panel panels[CHART_MAX_PANELS];
    size_t panel_count;

    struct curve *curves;
    size_t curve_count;
    const char *series[MARKER_COUNT]; /* by their number, less 1 */
    size_t series_count;
    const char *label_at_one; /* of a horizontal line at 1; NULL for no such line */
    bool colours_series; /* colour shows the series and dash the implementation, or the reverse */
    bool names_implementations; /* the x axis names them, so the legend need not */
    double bar_width;
    struct selection off_log_axis; /* the cases of points at 0 or less, which cannot be drawn */

    /* Only for a type that has rows, which defines struct chart_cell itself. */
    struct axis rows;
    const char *rows_label;
    struct chart_cell *cells;
    size_t cell_count;
};

/* A zeroed list is empty. It must not move once it has a chart. */
struct charts {
    struct chart *items;
    size_t count;
    struct arena arena;
    struct hash_table names;
};

/* Adds an empty chart, which is valid until the next is added. A name that is taken gets a number.
 * To fill it by hand, add each panel and then its curves, and call chart_fit. */
struct chart *charts_new(struct charts *charts, const struct figure_type *type, const char *name,
                         const struct schema *schema, int measure, struct speedup_error *error);
void charts_free(struct charts *charts);

void chart_add_panel(struct chart *chart, const char *title);

/* Adds to the last panel. A curve without points is left out, but still reserves its colour. */
bool chart_add_curve(struct chart *chart, struct palette *palette, const char *implementation,
                     struct point *points, size_t count, struct speedup_error *error);

static inline void chart_fit(struct chart *chart)
{
    chart->type->fit(chart);
}

static inline void chart_note_marks(const struct chart *chart, struct buffer *notes)
{
    chart->type->note_marks(chart, notes);
}

#endif
