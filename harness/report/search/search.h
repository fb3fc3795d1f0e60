/* What a report says of a search: best.csv, the winners, what mattered, and how it got there. */
#ifndef REPORT_SEARCH_SEARCH_H
#define REPORT_SEARCH_SEARCH_H

#include "report/document.h"

/* For an experiment with the key `search`. Adds to `advice` the lines that say how to run each
 * problem's winner. */
bool search_report(struct document *document, const struct stored_experiment *stored,
                   const char *tables_folder, const char *figures_folder, struct buffer *advice,
                   struct speedup_error *error);

#endif
