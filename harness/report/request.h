/* What a config asks for under `figures` and `tables`. */
#ifndef REPORT_REQUEST_H
#define REPORT_REQUEST_H

#include "analysis/experiment.h"
#include "analysis/measure.h"

enum { REQUEST_MAX_VALUES = 16 };

/* What figures and tables have in common: which cases they show, and how. */
struct common_request {
    const char *name;
    const char *title, *note; /* may be NULL */
    const struct node *where; /* a map from dimensions to patterns; may be NULL */
    struct dimensions best;   /* of cases that differ only in these, the fastest is kept */
    bool has_spread;          /* if not, ratios get their interval and times their deviation */
    enum spread spread;
};

enum figure_kind { FIGURE_LINES, FIGURE_BARS, FIGURE_HEATMAP, FIGURE_TYPE_COUNT };

struct figure_request {
    struct common_request common;
    int x, y;                       /* a dimension and a measure */
    struct dimensions series, pool; /* a heat map has one series: its rows */
    enum figure_kind type;
    int panels;   /* a dimension, or COLUMN_NONE */
    bool has_log; /* if not, an axis that spans a wide range is logarithmic too */
    bool log_x, log_y;
    bool omits_baseline;
    bool has_own_scales;           /* each panel has, whatever the panels are by */
    bool has_bare, is_bare;        /* without the first, the config decides */
    const char *x_label, *y_label; /* may be NULL */
    double width;                  /* inches; 0 leaves it to the config */
};

struct table_value {
    bool is_measure;
    int number; /* of a measure, else of a dimension */
};

struct table_request {
    struct common_request common;
    struct dimensions rows, columns;
    struct table_value values[REQUEST_MAX_VALUES];
    size_t value_count;
};

struct requests {
    struct figure_request *figures;
    size_t figure_count;
    struct table_request *tables;
    size_t table_count;
};

bool requests_read(struct arena *arena, const struct config *config, const struct schema *schema,
                   struct requests *requests, struct speedup_error *error);

bool requests_have_table(const struct requests *requests, const char *name);

enum spread request_spread(const struct common_request *request, const struct schema *schema,
                           int measure);

/* The cases that `where` and `best` leave. */
bool request_select(const struct common_request *request, const struct experiment *experiment,
                    struct arena *arena, struct selection *cases, struct speedup_error *error);

#endif
