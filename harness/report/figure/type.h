/* The types of figure that a config can ask for. Each is a file that fills in this structure, and a
 * row in type.c. A type that draws series of points can take its operations from curves.h. */
#ifndef REPORT_FIGURE_TYPE_H
#define REPORT_FIGURE_TYPE_H

#include "analysis/experiment.h"

struct chart;
struct chart_builder;
struct figure_request;
struct legend;
struct script;

/* What stands for a value, in a panel and in the legend; a set of these. */
enum { MARK_LINE = 1 << 0, MARK_POINT = 1 << 1, MARK_BAR = 1 << 2, MARK_FIT = 1 << 3 };

struct figure_type {
    const char *name;         /* in a config */
    const char *frame;        /* the commands in plots/style.gp that set its border and grid */
    const char *spread_marks; /* what the notes call its error bars; NULL if it draws none */
    const char *own_measure;  /* what it shows whatever `y` is, which note_marks defines; or NULL */
    unsigned marks;
    bool is_categorical; /* the values of x are evenly spaced, even if they are numbers */
    bool has_rows;       /* `series` runs up the side, and a colour bar is the measure's axis */
    bool has_one_implementation; /* in a panel, as it has no curves to tell them apart */

    /* Whether it can show a case, and the problem if it can show none. NULL if it shows all. */
    bool (*has_place)(const struct experiment *experiment, const struct figure_request *request,
                      const struct summary *summary);
    const char *if_none_has_place;

    /* Adds the panels, their contents and the x axis. See builder.h for the result. */
    bool (*build)(struct chart_builder *builder, struct selection cases);
    /* Fits each panel's axis to its contents, and settles where and in what style those go. */
    void (*fit)(struct chart *chart);
    /* Adds a sentence, after a space, for each kind of mark in the picture that needs one. */
    void (*note_marks)(const struct chart *chart, struct buffer *notes);
    /* Adds the entries, or with `is_compact` fewer that say the same. NULL for no legend. */
    void (*list_legend)(const struct chart *chart, bool is_compact, struct legend *legend);
    /* Writes the .dat file. */
    void (*write_data)(const struct chart *chart, struct buffer *text);
    /* Writes the gnuplot commands that set a panel's vertical axis and plot its data. */
    void (*plot)(const struct script *script, size_t panel);
};

/* Other code names these, for the figures that a report draws by default. */
extern const struct figure_type lines_figure, bars_figure, heatmap_figure, losses_figure;

bool figure_type_require(const char *name, const struct figure_type **type,
                         struct speedup_error *error);

#endif
