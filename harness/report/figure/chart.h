/* One figure as curves, axes and texts, before anything of gnuplot's. */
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

struct curve {
    size_t panel;
    const char *implementation;
    const char *detail; /* what sets it apart within the implementation: "8 threads", or "" */
    int style;
    int marker;    /* from 1 for each detail; 0 for the implementation's own */
    bool is_level; /* x means nothing to it, so its one point is drawn right across */
    struct point *points;
    size_t count;

    /* On a scaling figure, else NaN: the value at one thread, and Amdahl's fraction. */
    double serial_value, serial_fraction;
};

struct panel {
    const char *title;
    struct axis y;
};

struct chart {
    const char *name; /* of its files */
    const char *title, *x_label, *y_label, *notes;
    const char *problem; /* why it cannot be drawn; NULL if it can */

    int measure;
    enum spread spread;
    bool has_categories, has_bars, shares_y;
    const char *unity; /* what a line at 1 means, or NULL for none */
    struct axis x;
    struct panel *panels;
    size_t panel_count, panels_across;
    struct curve *curves;
    size_t curve_count;
    const char *details[CHART_MAX_MARKERS]; /* by marker, less 1 */
    size_t detail_count;
};

struct charts {
    struct chart *items;
    size_t count;
    struct arena arena;
    struct catalogue names;
};

struct chart_source {
    const struct experiment *experiment;
    const struct figure_request *request;
    struct palette *palette;
    const char *label; /* of the machine, or "" */
};

/* Adds a chart for each value of the swept parameters that the request gives no place, or, if
 * there would be more than `limit`, one that says so. */
bool charts_add(struct charts *charts, const struct chart_source *source, size_t limit,
                struct speedup_error *error);

void charts_free(struct charts *charts);

/* The steps that make one chart of its cases. Each may set `problem`, which ends the work. */
bool chart_add_curves(struct chart *chart, struct arena *arena, const struct chart_source *source,
                      struct selection cases, struct speedup_error *error);
bool chart_add_axes(struct chart *chart, struct arena *arena, const struct chart_source *source,
                    struct speedup_error *error);
bool chart_add_texts(struct chart *chart, struct arena *arena, const struct chart_source *source,
                     struct selection cases, struct speedup_error *error);

/* For a chart of bars in one panel that no request describes: fits the y axis to them. */
void chart_fit_bars(struct chart *chart, enum quantity quantity);

/* What a curve would reach on that many threads if `fraction` of the work were serial. */
double chart_amdahl(const struct chart *chart, const struct curve *curve, double fraction,
                    double threads);

#endif
