/* The sentences and tables of a comparison. Each table's builder fills a zeroed table. */
#ifndef REPORT_COMPARE_SECTIONS_H
#define REPORT_COMPARE_SECTIONS_H

#include "report/compare/inputs.h"

/* What an experiment's comparison comes to: a sentence for each folder after the first. */
void compare_conclusion(struct document *document, const struct comparison *comparison);

/* How many cases were faster, slower and inconclusive, for each experiment and folder. */
void compare_overview_table(const struct compare_inputs *inputs, struct table *table);

/* A row for each shared case: its times, then its ratios and verdicts. */
void compare_times_table(const struct comparison *comparison, struct table *table);

/* A row for each shared case, later folder and metric: both means, their ratio and the verdict. */
void compare_metrics_table(const struct comparison *comparison, struct table *table);

/* The cases that are ok in some folder but not in all. */
void compare_unmatched_table(const struct comparison *comparison, struct table *table);

void compare_answers_table(const struct comparison *comparison, struct table *table);

#endif
