/* The parts of a search's report. */
#ifndef REPORT_SEARCH_SECTIONS_H
#define REPORT_SEARCH_SECTIONS_H

#include "analysis/search_outcome.h"
#include "report/document.h"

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
