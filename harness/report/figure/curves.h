/* The operations of type.h, and their parts, for the types of figure that draw series of points. */
#ifndef REPORT_FIGURE_CURVES_H
#define REPORT_FIGURE_CURVES_H

#include "report/figure/builder.h"
#include "report/figure/gnuplot.h"

static inline struct curve *curves_end(const struct chart *chart)
{
    return chart->curves + chart->curve_count;
}

static inline bool curve_is_cut(const struct curve *curve)
{
    return curve->is_cut_below || curve->is_cut_above;
}

/* ---- Building -------------------------------------------------------------------------------- */

/* A curve for each implementation and each value of `series`, in each panel. */
bool curves_build(struct chart_builder *builder, struct selection cases);
/* Where a case stands on a numeric x axis; NaN if it has no place there. */
double curves_x_of(struct chart_builder *builder, const struct summary *summary);

/* ---- Fitting --------------------------------------------------------------------------------- */

struct extent {
    double least, most;
};

/* Returns what an axis must span, given what the values span and what their bounds add to that. */
typedef struct extent axis_padding(struct extent values, struct extent bounds, bool is_log);

void curves_fit(struct chart *chart);
/* The same for marks that need room. Those of one category share this `width` of the way to the
 * next. `pad` may be NULL. */
void curves_fit_marks(struct chart *chart, double width, axis_padding *pad);
bool curves_want_log_y(const struct chart *chart);
/* Makes the curves differ in colour, marker and dash. */
void curves_choose_styles(struct chart *chart);

/* What a curve would reach at x if it scaled perfectly; NaN if that is not known. */
double curve_ideal(const struct curve *curve, double x);

/* ---- Drawing --------------------------------------------------------------------------------- */

/* The type's marks, but no lines between categories; and those of one curve. */
unsigned curves_marks(const struct chart *chart);
unsigned curve_marks(const struct chart *chart, const struct curve *curve);
bool curve_has_ideal(const struct chart *chart, const struct curve *curve);
bool curve_has_fit(const struct curve *curve);

void curves_note_marks(const struct chart *chart, struct buffer *notes);
void curves_list_legend(const struct chart *chart, bool is_compact, struct legend *legend);
void curves_write_data(const struct chart *chart, struct buffer *text);
void curves_plot(const struct script *script, size_t panel);

/* The steps of curves_plot. A type may set labels after the first. After the second it may add
 * clauses to the `plot` command, which the third draws error bars, lines and markers over. */
void curves_set_y_axis(const struct script *script, size_t panel);
void curves_start_plot(const struct script *script, size_t panel);
void curves_finish_plot(const struct script *script, size_t panel);

#endif
