/* A chart as a gnuplot script, which with its .dat file redraws it anywhere; and the pieces of
 * gnuplot's language that the types of figure write their panels with. Places are in inches from
 * the top left of the page. */
#ifndef REPORT_FIGURE_GNUPLOT_H
#define REPORT_FIGURE_GNUPLOT_H

#include "report/figure/layout.h"

void gnuplot_script(const struct chart *chart, struct buffer *text);

struct script {
    const struct chart *chart;
    const struct figure_layout *layout;
    struct buffer *text;
    struct buffer *scratch; /* for one label at a time */
};

/* Adds a clause to a `plot` command. The format must be a literal. */
#define gnuplot_clause(script, ...) buffer_format((script)->text, ", \\\n         " __VA_ARGS__)

/* Adds `before`, and then " screen x, y". */
void gnuplot_place(const struct script *script, const char *before, double x, double y);

void gnuplot_label(const struct script *script, const char *plain, double x, double y,
                   const char *options);

/* The list of a `set xtics`. With a `scale`, ticks stand at their positions along it. */
void gnuplot_ticks(const struct script *script, const struct ticks *ticks, bool is_labelled,
                   const struct axis *scale);

/* The options of a line, a marker and a bar in this style. */
void gnuplot_dash(struct buffer *text, struct line_style style);
void gnuplot_marker(struct buffer *text, struct line_style style);
void gnuplot_fill(struct buffer *text, struct line_style style);

/* Draws marks as a legend does, from `left` to `right` at the height `y`. */
void gnuplot_swatch(const struct script *script, struct line_style style, unsigned marks,
                    double left, double right, double y);

/* For a .dat file: the columns y, low and high; what the last two hold; and a part of a comment,
 * after `before` unless it is empty. */
void gnuplot_estimate(struct buffer *text, struct estimate y);
const char *gnuplot_bounds_name(const struct chart *chart);
void gnuplot_comment(struct buffer *text, const char *before, const char *plain);

#endif
