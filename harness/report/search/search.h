/* What a report says of a search: best.csv, the winners, what mattered, and how it got there. */
#ifndef REPORT_SEARCH_SEARCH_H
#define REPORT_SEARCH_SEARCH_H

#include "analysis/search_outcome.h"
#include "report/document.h"

/* For an experiment with the key `search`. Adds to `advice` the lines that say how to run each
 * problem's winner. */
bool search_report(struct document *document, const struct stored_experiment *stored,
                   const char *tables_folder, const char *figures_folder, struct buffer *advice,
                   struct speedup_error *error);

/* ---- Its parts ------------------------------------------------------------------------------- */

/* Each fills and names a zeroed table: the winners with their gains and their equals, and which
 * parameters mattered. */
void winners_table(const struct search_outcomes *search, struct table *table);
void importance_table(const struct search_outcomes *search, struct table *table);

/* The best value so far against the number of cases tried: a figure for each problem. */
bool search_figures(struct document *document, const struct search_outcomes *search,
                    const char *folder, struct speedup_error *error);

/* The tuning parameters to which the config gives values, in its order. */
struct dimensions settings_searched(const struct experiment *experiment);

/* "tile=4 unroll=2", without the values that `other` shares. That may be NULL. */
void settings_describe(struct buffer *text, const struct experiment *experiment,
                       const struct summary *summary, const struct summary *other);

/* The `--set` words that narrow the config to one case, quoted for a shell. */
void settings_add_words(struct buffer *text, const struct experiment *experiment,
                        const struct summary *summary);

#endif
