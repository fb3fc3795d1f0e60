/* One figure as curves or cells, axes and texts, before anything of gnuplot's. */
#ifndef REPORT_FIGURE_CHART_H
#define REPORT_FIGURE_CHART_H

#include "report/figure/axis.h"
#include "report/figure/palette.h"
#include "report/request.h"

enum {
    CHART_MAX_PANELS = 9,
    CHART_MAX_MARKERS = 10, /* as in plots/style.gp */
    CHART_MAX_CURVES = 200,
    CHART_MAX_POINTS = 20000,
};

struct point {
    double x;
    const char *name; /* of its category, or NULL */
    struct estimate y;
};

/* Numbers from 1 for what plots/style.gp defines. A marker or dash of 0 is the style's own. */
struct look {
    int style, marker;
    int dash; /* of a bar, its hatching */
};

struct curve {
    size_t panel;
    const char *implementation;
    const char *detail; /* what sets it apart within the implementation: "8 threads", or "" */
    int detail_number;  /* from 1; 0 if it has none */
    struct look look;
    bool is_level; /* x means nothing to it, so its one point is drawn right across */
    int beyond;    /* 1 or -1 for a level that lies far above or below its axis, else 0 */
    bool has_cut_bound;
    struct point *points;
    size_t count;

    /* On a scaling figure, else NaN: the ideal line's value on one processor, and Amdahl's
     * fraction. The two lines meet on `start_processors`. */
    double serial_value, serial_fraction;
    double start_processors, processors_per_x;
};

enum cell_state { CELL_MEASURED, CELL_BEST, CELL_FAILED, CELL_SKIPPED, CELL_STATE_COUNT };

struct heat_cell {
    size_t panel, column, row;
    enum cell_state state;
    struct estimate y; /* NaN if it failed or was skipped */
};

struct panel {
    const char *title;
    struct axis y; /* of a heat map, the scale of its colours */
};

struct chart {
    const char *name;       /* of its files */
    const char *experiment; /* NULL for a suite's */
    const char *title, *x_label, *y_label, *notes;
    const char *problem; /* why it cannot be drawn; NULL if it can */
    double width;        /* inches; 0 for the usual */
    bool is_bare;
    struct arena *arena;

    enum figure_kind type;
    int measure;
    enum quantity quantity;
    enum spread spread;
    bool has_categories, shares_y;
    union {
        const char *unity, *label_at_one; /* what a line at 1 means, or NULL for none */
    };
    struct axis x;
    struct panel *panels;
    size_t panel_count;

    struct curve *curves;
    size_t curve_count;
    const char *details[CHART_MAX_MARKERS]; /* by their number, less 1 */
    size_t detail_count;
    bool colours_details;       /* and dashes give the implementation; else the other way round */
    bool names_implementations; /* x does, so the legend need not */
    double bar_width;
    struct selection off_log_axis; /* the cases of points at 0 or less, which cannot be drawn */

    struct heat_cell *cells;
    size_t cell_count;
    struct axis rows;
    const char *rows_label;
};

struct charts {
    struct chart *items;
    size_t count;
    struct arena arena;
    struct hash_table names;
};

struct chart_source {
    const struct experiment *experiment;
    const struct figure_request *request;
    struct palette *palette;
    const char *label; /* of the machine, or "" */
};

/* Adds a chart for each value of the swept parameters that the request gives no place, or, if
 * there would be more than `limit`, one that says so. */
bool charts_add(struct charts *charts, const struct chart_source *asked, size_t limit,
                struct speedup_error *error);

struct figure_type {
    enum figure_kind kind;
};

extern const struct figure_type lines_figure, bars_figure;

/* To make a chart by hand: charts_new, then each panel followed by its curves, then chart_fit. */
struct chart *charts_new(struct charts *charts, const struct figure_type *type, const char *name,
                         const struct schema *schema, int measure, struct speedup_error *error);
void chart_add_panel(struct chart *chart, const char *title);
bool chart_add_curve(struct chart *chart, struct palette *palette, const char *implementation,
                     struct point *points, size_t count, struct speedup_error *error);
void chart_fit(struct chart *chart);

void charts_free(struct charts *charts);

/* The steps that make one chart of its cases. Each may set `problem`, which ends the work. */
bool chart_add_curves(struct chart *chart, struct arena *arena, const struct chart_source *source,
                      struct selection cases, struct speedup_error *error);
bool chart_add_axes(struct chart *chart, struct arena *arena, const struct chart_source *source,
                    struct speedup_error *error);
bool chart_add_cells(struct chart *chart, struct arena *arena, const struct chart_source *source,
                     struct selection cases, struct speedup_error *error);
void chart_choose_looks(struct chart *chart);
bool chart_add_texts(struct chart *chart, struct arena *arena, const struct chart_source *source,
                     struct selection cases, struct speedup_error *error);

/* Sets `problem` to why none of the cases has a value. */
bool chart_explain_absence(struct chart *chart, struct arena *arena, struct selection cases,
                           struct speedup_error *error);

/* Fits the y axes to the curves. `request` may be NULL. */
void chart_fit_y(struct chart *chart, const struct figure_request *request);

/* Adds a sentence, after a space, for each kind of mark in the picture that needs one. */
void chart_note_marks(const struct chart *chart, struct buffer *notes);

/* In one panel, or in any if `panel` is SIZE_MAX. */
bool chart_has_cell(const struct chart *chart, size_t panel, enum cell_state state);

/* What a curve would reach at x if it scaled perfectly. */
double chart_ideal(const struct chart *chart, const struct curve *curve, double x);

#endif
