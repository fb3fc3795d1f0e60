/* Writes charts' scripts and data, and has gnuplot draw them, several at a time. */
#ifndef REPORT_FIGURE_DRAWING_H
#define REPORT_FIGURE_DRAWING_H

#include "report/figure/chart.h"

/* Images that an earlier report drew from other data are removed. */
bool drawing_write_sources(const struct chart *chart, const char *folder,
                           struct speedup_error *error);

bool drawing_is_possible(void);

/* Draws each chart that has no problem. One that gnuplot fails on gets a problem, is counted in
 * *failures and leaves no file behind. */
bool drawing_run(struct charts *charts, const char *folder, size_t *failures,
                 struct speedup_error *error);

#endif
