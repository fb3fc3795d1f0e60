/* The figures and tables that a report is asked for, with their columns looked up. */
#ifndef REPORT_REQUEST_H
#define REPORT_REQUEST_H

#include "config/view.h"
#include "report/figure/axis.h"
#include "report/figure/type.h"

/* How many figures one entry may split into. */
enum { MOST_SPLITS_ASKED_FOR = 100, MOST_SPLITS_BY_DEFAULT = 12 };

/* What figures and tables have in common: which cases they show, and how. */
struct common_request {
    const char *name;
    const char *title, *note; /* may be NULL */
    const struct node *where; /* a map from dimensions to patterns; may be NULL */
    struct dimensions best;   /* of cases that differ only in these, the fastest is kept */
    bool has_spread; /* if not, a ratio gets its interval and anything else its deviation */
    enum spread spread;
};

enum { MOST_MORE_Y = 9 };

struct figure_request {
    struct common_request common;
    const struct figure_type *type;
    int x, y;                /* a dimension and a measure */
    int more_y[MOST_MORE_Y]; /* measures of y's unit, each with curves of its own */
    size_t more_count;
    struct dimensions
        splits; /* more that give a figure for each value, as any unplaced axis does */
    struct dimensions series, pool; /* a type that has rows has one series, which gives them */
    int panels;                     /* a dimension, or COLUMN_NONE */
    enum axis_scale x_scale, y_scale;
    const char *x_label, *y_label; /* may be NULL */
    double width;                  /* inches; 0 for the usual */
    size_t least_limit; /* it may split into so many figures, even where others may not */
    bool is_bare, omits_baseline;
    bool has_own_scales; /* no two panels share their y axis */
};

/* The figure's measures by number, of which there are 1 + more_count. */
static inline int request_measure(const struct figure_request *figure, size_t number)
{
    return number == 0 ? figure->y : figure->more_y[number - 1];
}

/* Whether two measures can share an axis. */
bool measures_share_unit(const struct schema *schema, int a, int b);

struct table_value {
    bool is_measure;
    int column;
};

struct table_request {
    struct common_request common;
    struct dimensions rows, columns;
    struct table_value values[MOST_TABLE_VALUES];
    size_t value_count;
};

struct requests {
    struct figure_request *figures;
    size_t figure_count;
    bool are_configured; /* the config has `figures`, so there are none by default */
    struct table_request *tables;
    size_t table_count;
};

bool requests_read(struct arena *arena, const struct config *config, const struct schema *schema,
                   struct requests *requests, struct speedup_error *error);

/* For a config that is yet to run. In stored results, such a figure only goes undrawn. */
bool requests_check_units(const struct requests *requests, const struct config *config,
                          const struct schema *schema, struct speedup_error *error);

bool requests_have_table(const struct requests *requests, const char *name);

enum spread request_spread(const struct common_request *request, const struct schema *schema,
                           int measure);

/* The cases that `where` and `best` leave. */
bool request_select(const struct common_request *request, const struct experiment *experiment,
                    struct arena *arena, struct selection *cases, struct speedup_error *error);

/* Adds the figures that follow from what was swept, for a config that lists none. The figures of
 * `requests` must be zeroed. */
bool default_figures_add(struct requests *requests, struct arena *arena,
                         const struct experiment *experiment, struct speedup_error *error);
/* Adds the figure `losses` if any case has them, unless there is a figure of that type. */
bool losses_figure_add(struct requests *requests, struct arena *arena,
                       const struct experiment *experiment, struct speedup_error *error);
/* As default_figures_add for the joined cases of several folders, with a panel for each folder. */
bool comparison_figures_add(struct requests *requests, struct arena *arena,
                            const struct experiment *joined, struct speedup_error *error);
/* Gives each folder a curve or a panel in the figures of `requests`, which are the config's, or by
 * default those of speedups. `own` is that of a comparison. None keeps a name that is `taken`. */
bool folder_figures_arrange(struct requests *requests, struct arena *arena,
                            const struct experiment *own, const struct requests *taken,
                            size_t folder_count, struct speedup_error *error);

#endif
