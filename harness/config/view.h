/* The entries of a config's `figures` and `tables`. */
#ifndef CONFIG_VIEW_H
#define CONFIG_VIEW_H

#include "config/config.h"

/* In inches. */
#define NARROWEST_FIGURE 1.5
#define WIDEST_FIGURE 30.0

enum { MOST_TABLE_VALUES = 16 };

/* A bit for each axis. */
enum { LOG_X = 1, LOG_Y = 2 };

/* A figure or a table. A key that is left out is NULL, or -1 for a choice. The nodes name columns
 * and figure types, which the report looks up. */
struct view_config {
    const struct node *node;
    const char *name, *title, *note;
    const struct node *where; /* a map from columns to a text or a list of texts */
    const struct node *best;
    int errors; /* none, deviation, interval or range, from 0 */

    /* Of a figure, which always has `x` and `y`. */
    const struct node *type, *x, *y, *series, *panels, *pool;
    const char *x_label, *y_label;
    int log;      /* LOG_X and LOG_Y */
    bool bare;    /* its own, or else the config's */
    double width; /* the same, in inches; 0: the usual */

    /* Of a table, which always has `values`. */
    const struct node *rows, *columns, *values;
};

/* Read entry number `index` of config->figures and of config->tables. Call them in order, from 0.
 * They are apart from config_parse, so that a mistake in a figure stops only the report. */
bool config_read_figure(const struct config *config, size_t index, struct view_config *figure,
                        struct speedup_error *error);
bool config_read_table(const struct config *config, size_t index, struct view_config *table,
                       struct speedup_error *error);

/* What claims share with those: a map such as their `where`, which may be NULL; and an entry's
 * name, which no earlier one in the list may have. */
bool config_check_patterns(const struct node *where, struct speedup_error *error);
bool config_check_entry_name(const struct node *list, size_t index, struct speedup_error *error);

#endif
