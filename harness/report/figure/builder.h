/* Makes charts of an experiment's cases, with steps that all types of figure share.
 *
 * A step that returns false ends the work on its chart. Either it has set the chart's `problem`,
 * which the report shows in place of the picture, or else it has failed and set `error`. */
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
    struct chart *chart; /* the one at hand */
};

/* Adds a chart for each value of the swept parameters that the request gives no place. If that
 * would be more than `limit`, it adds one whose problem says so. False only after a failure. */
bool charts_add(struct charts *charts, struct chart_builder builder, size_t limit);

/* Sets the chart's problem, and is false. */
bool builder_refuse(const struct chart_builder *builder, const char *problem);
/* The same, with the reason why none of the cases has a value. */
bool builder_refuse_empty(const struct chart_builder *builder, struct selection cases);
/* Refuses more cases than a picture can show. */
bool builder_check_size(const struct chart_builder *builder, struct selection cases);

bool builder_group(const struct chart_builder *builder, struct selection cases,
                   struct dimensions by, struct groups *groups);
/* "size 64, 8 threads", or NULL after a failure. */
const char *builder_describe(const struct chart_builder *builder, const struct summary *summary,
                             struct dimensions by);
/* Adds a panel for the example's value of the request's `panels`. */
bool builder_add_panel(const struct chart_builder *builder, const struct summary *example);
/* Adds the title, the axis labels and the notes. `fixed` tells the request's charts apart. */
bool builder_add_caption(const struct chart_builder *builder, struct selection cases,
                         const struct summary *example, struct dimensions fixed);

/* The values of a dimension, as evenly spaced places along an axis. */
struct categories {
    struct dimensions by;
    struct groups groups;
};

bool categories_find(const struct chart_builder *builder, struct selection cases, int dimension,
                     struct categories *categories, struct axis *axis);
/* "" for a case that has no place on the axis. */
const char *category_name(const struct chart_builder *builder, const struct summary *summary,
                          int dimension);
size_t category_place(const struct chart_builder *builder, const struct categories *categories,
                      const struct summary *summary);

/* A pool is the cases that are averaged into one point or cell. Ratios get a geometric mean. */
struct estimate pool_mean(const struct chart *chart, struct selection pool);
/* How many problems a complete pool has: the most that a panel's cases have at one x. */
bool pool_count_problems(const struct chart_builder *builder, struct selection cases, size_t *most);
/* Leaves out the pools that lack a case or a problem, whose means would mislead. */
bool pool_drop_incomplete(const struct chart_builder *builder, size_t problems_wanted,
                          struct groups *pools);

#endif
