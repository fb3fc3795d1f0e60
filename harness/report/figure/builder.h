/* Makes charts of an experiment's cases, with steps that all types of figure share.
 *
 * A step that returns false ends the work on its chart: it has set the chart's `problem`, which the
 * report shows in place of the picture, or it has run out of memory. A failed allocation is
 * remembered until charts_add returns, and meanwhile texts and groups come back empty. */
#ifndef REPORT_FIGURE_BUILDER_H
#define REPORT_FIGURE_BUILDER_H

#include "report/figure/chart.h"
#include "report/request.h"

struct chart_builder {
    const struct experiment *experiment;
    const struct figure_request *request;
    struct palette *palette;
    const char *machine; /* its name, or "" */
    struct speedup_error *error;
    bool failed;
    struct chart *chart; /* the one at hand */
};

/* Adds a chart for each value of the swept parameters that the request gives no place. If that
 * would be more than `limit`, it adds one whose problem says so. False only after a failure. */
bool charts_add(struct charts *charts, const struct experiment *experiment,
                struct figure_request request, size_t limit, struct palette *palette,
                const char *machine, struct speedup_error *error);

/* Sets the chart's problem, and is false. */
bool builder_refuse(struct chart_builder *builder, const char *problem);
/* The same, with the reason why none of the cases has a value. */
bool builder_refuse_empty(struct chart_builder *builder, struct selection cases);
/* Refuses more cases than a picture can show. */
bool builder_check_size(struct chart_builder *builder, struct selection cases);

/* These last as long as the chart. The array is NULL after a failure. builder_take frees `text`. */
void *builder_array(struct chart_builder *builder, size_t count, size_t size);
const char *builder_take(struct chart_builder *builder, struct buffer *text);
struct groups builder_group(struct chart_builder *builder, struct selection cases,
                            struct dimensions by);
/* "size 64, 8 threads" */
const char *builder_describe(struct chart_builder *builder, const struct summary *summary,
                             struct dimensions by);
/* Adds a panel for the example's value of the request's `panels`. */
bool builder_add_panel(struct chart_builder *builder, const struct summary *example);
/* Adds the title, the axis labels and the notes. `fixed` tells the request's charts apart. */
void builder_add_caption(struct chart_builder *builder, struct selection cases,
                         const struct summary *example, struct dimensions fixed);

/* The values of a dimension, as evenly spaced places along an axis. */
struct categories {
    struct dimensions by;
    struct groups groups;
};

struct categories categories_find(struct chart_builder *builder, struct selection cases,
                                  int dimension, struct axis *axis);
/* "" for a case that has no place on the axis. */
const char *category_name(struct chart_builder *builder, const struct summary *summary,
                          int dimension);
size_t category_place(struct chart_builder *builder, const struct categories *categories,
                      const struct summary *summary);

/* A pool is the cases that are averaged into one point or cell. Ratios get a geometric mean. */
struct estimate pool_mean(const struct chart *chart, struct selection pool);
/* How many problems a complete pool has: the most that a panel's cases have at one x. */
size_t pool_count_problems(struct chart_builder *builder, struct selection cases);
/* Leaves out the pools that lack a case or a problem, whose means would mislead. */
void pool_drop_incomplete(struct chart_builder *builder, size_t problems_wanted,
                          struct groups *pools);

#endif
