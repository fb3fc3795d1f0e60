/* A chart as a gnuplot script and its data, which together redraw it anywhere. */
#ifndef REPORT_FIGURE_GNUPLOT_H
#define REPORT_FIGURE_GNUPLOT_H

#include "report/figure/chart.h"

void gnuplot_data(const struct chart *chart, struct buffer *text);
void gnuplot_script(const struct chart *chart, struct buffer *text);

/* The `plot` command of a panel, and the one that draws the legend. Parts of gnuplot_script. */
void gnuplot_plot(const struct chart *chart, size_t panel, struct buffer *text);
void gnuplot_legend(const struct chart *chart, struct buffer *text);

struct legend_size {
    size_t entries, characters;
};

struct legend_size gnuplot_legend_size(const struct chart *chart);

#endif
