/* The best value so far against the number of cases tried: a figure for each problem. */
#ifndef REPORT_SEARCH_FIGURE_H
#define REPORT_SEARCH_FIGURE_H

#include "analysis/contest.h"
#include "report/document.h"

bool search_figures(struct document *document, const struct contests *contests, const char *folder,
                    struct speedup_error *error);

#endif
