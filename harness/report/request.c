#include "report/request.h"

#include "base/name.h"
#include "config/view.h"
#include "model/cell.h"

#include <fnmatch.h>
#include <string.h>

enum { MAX_REQUESTS = 200 };

/* The label exists only in comparisons, which a config cannot ask for. */
static bool is_axis(const struct schema *schema, int column)
{
    return schema_has_dimension(schema, column) && column != COLUMN_LABEL;
}

static bool is_grouping(const struct schema *schema, int column)
{
    return is_axis(schema, column) && !column_is_output(column);
}

static bool require_dimension(const struct schema *schema, const struct node *place,
                              const char *name, column_test *test, int *dimension,
                              struct speedup_error *error)
{
    return schema_require(schema, test, "parameter", name, dimension, error) ||
           NODE_BLAME(place, error);
}

static bool read_dimension(const struct schema *schema, const struct node *node, const char *key,
                           column_test *test, int *dimension, struct speedup_error *error)
{
    const char *name = NULL;
    *dimension = COLUMN_NONE;
    return node_text(node, key, &name, error) &&
           (!name || require_dimension(schema, node, name, test, dimension, error));
}

static bool read_dimensions(const struct schema *schema, const struct node *entry, const char *key,
                            struct dimensions *set, struct speedup_error *error)
{
    const struct node *list = node_find(entry, key);
    for (size_t i = 0; i < node_length(list); i++) {
        int dimension = COLUMN_NONE;
        if (!read_dimension(schema, node_item(list, i), key, is_grouping, &dimension, error))
            return false;
        dimensions_add(set, dimension);
    }
    return true;
}

/* A missing key leaves *position as it is. */
static bool read_choice(const struct node *entry, const char *key, const char *const *choices,
                        size_t count, size_t *position, struct speedup_error *error)
{
    const struct node *node = node_find(entry, key);
    const char *text = NULL;
    return node_text(node, key, &text, error) &&
           (!text || name_require(key, text, choices, count, position, error) ||
            NODE_BLAME(node, error));
}

static bool check_where(const struct schema *schema, const struct node *where,
                        struct speedup_error *error)
{
    if (where && where->kind != NODE_MAP)
        return NODE_FAIL(where, error, "where must be made of 'parameter: value' entries");
    for (size_t i = 0; where && i < where->count; i++) {
        const struct node *condition = &where->items[i];
        int dimension = COLUMN_NONE;
        if (!require_dimension(schema, condition, condition->key, is_grouping, &dimension, error))
            return false;
        for (size_t j = 0; j < node_length(condition); j++) {
            const char *pattern = NULL;
            if (!node_text(node_item(condition, j), condition->key, &pattern, error))
                return false;
        }
    }
    return true;
}

static bool read_name(const struct node *entry, const char **name, struct speedup_error *error)
{
    const struct node *node = node_find(entry, "name");
    return node ? node_file_name(node, "name", name, error)
                : NODE_FAIL(entry, error, "the key 'name' is missing");
}

static bool read_common(const struct schema *schema, const struct node *entry,
                        struct common_request *request, struct speedup_error *error)
{
    static const char *const spreads[SPREAD_COUNT] = {"none", "deviation", "interval", "range"};
    size_t spread = SPREAD_NONE;
    request->where = node_find(entry, "where");
    request->has_spread = node_find(entry, "errors") != NULL;
    if (!read_name(entry, &request->name, error) ||
        !node_text(node_find(entry, "title"), "title", &request->title, error) ||
        !node_text(node_find(entry, "note"), "note", &request->note, error) ||
        !check_where(schema, request->where, error) ||
        !read_dimensions(schema, entry, "best", &request->best, error) ||
        !read_choice(entry, "errors", spreads, SPREAD_COUNT, &spread, error))
        return false;
    request->spread = (enum spread)spread;
    for (size_t i = 0; i < request->best.count; i++)
        if (!dimension_is_tuning(schema, request->best.items[i]))
            return NODE_FAIL(node_find(entry, "best"), error,
                             "best takes tuning parameters, which '%s' is not",
                             schema_name(schema, request->best.items[i]));
    return true;
}

static bool read_measure(const struct schema *schema, const struct node *node, const char *key,
                         int *measure, struct speedup_error *error)
{
    const char *name = "";
    return node_text(node, key, &name, error) &&
           (measure_require(schema, name, measure, error) || NODE_BLAME(node, error));
}

static bool check_roles(const struct schema *schema, const struct node *entry,
                        const struct figure_request *figure, struct speedup_error *error)
{
    /* Implementations always have curves of their own, so naming them in `series` adds nothing. */
    const struct dimensions series =
        dimensions_without(figure->series, dimensions_of(COLUMN_IMPLEMENTATION));
    const struct dimensions roles[] = {dimensions_of(figure->x), series, figure->pool,
                                       dimensions_of(figure->panels), figure->common.best};
    struct dimensions seen = {0};
    for (size_t role = 0; role < SPEEDUP_COUNT(roles); role++) {
        for (size_t i = 0; i < roles[role].count; i++)
            if (dimensions_have(&seen, roles[role].items[i]))
                return NODE_FAIL(entry, error,
                                 "'%s' can be in only one of x, series, pool, panels and best",
                                 schema_name(schema, roles[role].items[i]));
        seen = dimensions_join(seen, roles[role]);
    }
    for (int whole = COLUMN_IMPLEMENTATION; whole <= COLUMN_VARIANT; whole++)
        if (dimensions_have(&figure->pool, whole))
            return NODE_FAIL(node_find(entry, "pool"), error, "implementations cannot be pooled");
    return true;
}

static bool check_rows(const struct schema *schema, const struct node *entry,
                       struct figure_request *figure, struct speedup_error *error)
{
    const struct node *series = node_find(entry, "series");
    if (figure->series.count > 1)
        figure->series = dimensions_without(figure->series, dimensions_of(COLUMN_IMPLEMENTATION));
    if (figure->series.count != 1)
        return NODE_FAIL(series ? series : entry, error,
                         "a heatmap needs one parameter in series, for its rows");
    const int rows = figure->series.items[0];
    return (rows != figure->x && rows != figure->panels) ||
           NODE_FAIL(series, error, "'%s' gives the rows, so it cannot also be x or panels",
                     schema_name(schema, rows));
}

static bool read_appearance(const struct node *entry, struct figure_request *figure,
                            struct speedup_error *error)
{
    static const char *const types[FIGURE_TYPE_COUNT] = {"lines", "bars", "heatmap"};
    size_t type = FIGURE_LINES;
    const bool ok = read_choice(entry, "type", types, FIGURE_TYPE_COUNT, &type, error) &&
                    node_inches(node_find(entry, "width"), "width", NARROWEST_FIGURE, WIDEST_FIGURE,
                                &figure->width, error) &&
                    node_boolean(node_find(entry, "bare"), "bare", &figure->is_bare, error);
    figure->type = (enum figure_kind)type;
    figure->has_bare = node_find(entry, "bare") != NULL;
    return ok;
}

static bool read_figure(const struct schema *schema, const struct node *entry,
                        struct figure_request *figure, struct speedup_error *error)
{
    static const char *const keys[] = {"name",    "title", "x",     "y",      "series", "panels",
                                       "pool",    "best",  "where", "errors", "log",    "x_label",
                                       "y_label", "note",  "type",  "width",  "bare"};
    static const char *const logs[] = {"none", "x", "y", "xy"};
    size_t log = 0;
    if (!node_check_keys(entry, "a figure", keys, SPEEDUP_COUNT(keys), error) ||
        !read_common(schema, entry, &figure->common, error) ||
        !read_appearance(entry, figure, error))
        return false;
    const struct node *x = node_find(entry, "x");
    const struct node *y = node_find(entry, "y");
    if (!x || !y)
        return NODE_FAIL(entry, error, "the key '%s' is missing", x ? "y" : "x");
    if (!read_dimension(schema, x, "x", is_axis, &figure->x, error) ||
        !read_measure(schema, y, "y", &figure->y, error) ||
        !read_dimensions(schema, entry, "series", &figure->series, error) ||
        !read_dimensions(schema, entry, "pool", &figure->pool, error) ||
        !read_dimension(schema, node_find(entry, "panels"), "panels", is_grouping, &figure->panels,
                        error) ||
        !read_choice(entry, "log", logs, SPEEDUP_COUNT(logs), &log, error) ||
        !node_text(node_find(entry, "x_label"), "x_label", &figure->x_label, error) ||
        !node_text(node_find(entry, "y_label"), "y_label", &figure->y_label, error))
        return false;
    figure->has_log = node_find(entry, "log") != NULL;
    figure->log_x = strchr(logs[log], 'x') != NULL;
    figure->log_y = strchr(logs[log], 'y') != NULL;
    return check_roles(schema, entry, figure, error) &&
           (figure->type != FIGURE_HEATMAP || check_rows(schema, entry, figure, error));
}

/* A dimension is shown as it was recorded, unless it is a real output, which may vary. */
static bool read_value(const struct schema *schema, const struct node *node,
                       struct table_value *value, struct speedup_error *error)
{
    value->number = node->kind == NODE_SCALAR ? dimension_find(schema, node->text) : COLUMN_NONE;
    const struct column *column = schema_column(schema, value->number);
    value->is_measure = value->number == COLUMN_NONE || value->number == COLUMN_LABEL ||
                        (column_is_output(value->number) && column->type == SPEEDUP_REAL);
    return !value->is_measure || read_measure(schema, node, "values", &value->number, error);
}

static bool read_table(const struct schema *schema, const struct node *entry,
                       struct table_request *table, struct speedup_error *error)
{
    static const char *const keys[] = {"name", "title", "rows",   "columns", "values",
                                       "best", "where", "errors", "note"};
    if (!node_check_keys(entry, "a table", keys, SPEEDUP_COUNT(keys), error) ||
        !read_common(schema, entry, &table->common, error) ||
        !read_dimensions(schema, entry, "rows", &table->rows, error) ||
        !read_dimensions(schema, entry, "columns", &table->columns, error))
        return false;
    if (dimensions_without(table->rows, table->columns).count < table->rows.count)
        return NODE_FAIL(entry, error, "a parameter cannot be in both rows and columns");
    const struct node *values = node_find(entry, "values");
    table->value_count = node_length(values);
    if (table->value_count == 0 || table->value_count > REQUEST_MAX_VALUES)
        return NODE_FAIL(values ? values : entry, error, "a table needs from 1 to %d values",
                         REQUEST_MAX_VALUES);
    for (size_t i = 0; i < table->value_count; i++)
        if (!read_value(schema, node_item(values, i), &table->values[i], error))
            return false;
    return true;
}

/* For entries up to `last`, which have been read already. */
static bool check_unique(const struct node *list, size_t last, struct speedup_error *error)
{
    const struct node *name = node_find(node_item(list, last), "name");
    for (size_t i = 0; i < last; i++)
        if (strcmp(node_find(node_item(list, i), "name")->text, name->text) == 0)
            return NODE_FAIL(name, error, "the name '%s' is used twice", name->text);
    return last < MAX_REQUESTS ||
           NODE_FAIL(name, error, "there are more than %d %s", MAX_REQUESTS, list->key);
}

bool requests_read(struct arena *arena, const struct config *config, const struct schema *schema,
                   struct requests *requests, struct speedup_error *error)
{
    const struct node *figures = node_find(&config->root, "figures");
    const struct node *tables = node_find(&config->root, "tables");
    *requests = (struct requests){
        .figures = arena_array(arena, node_length(figures), sizeof *requests->figures, error),
        .figure_count = node_length(figures),
        .tables = arena_array(arena, node_length(tables), sizeof *requests->tables, error),
        .table_count = node_length(tables),
    };
    bool ok = requests->figures && requests->tables;
    for (size_t i = 0; ok && i < requests->figure_count; i++)
        ok = read_figure(schema, node_item(figures, i), &requests->figures[i], error) &&
             check_unique(figures, i, error);
    for (size_t i = 0; ok && i < requests->table_count; i++)
        ok = read_table(schema, node_item(tables, i), &requests->tables[i], error) &&
             check_unique(tables, i, error);
    return ok;
}

bool requests_have_table(const struct requests *requests, const char *name)
{
    for (size_t i = 0; i < requests->table_count; i++)
        if (strcmp(requests->tables[i].common.name, name) == 0)
            return true;
    return false;
}

enum spread request_spread(const struct common_request *request, const struct schema *schema,
                           int measure)
{
    if (request->has_spread)
        return request->spread;
    return column_quantity(schema_column(schema, measure)) == QUANTITY_RATIO ? SPREAD_INTERVAL
                                                                             : SPREAD_DEVIATION;
}

static bool matches(const struct node *patterns, const char *cell)
{
    for (size_t i = 0; i < node_length(patterns); i++) {
        const char *pattern = node_item(patterns, i)->text;
        if (value_is_spelt(cell, pattern) || fnmatch(pattern, cell, 0) == 0)
            return true;
    }
    return false;
}

/* Keeps the cases that match, and those to which the parameter means nothing. */
static void apply_condition(const struct schema *schema, const struct node *condition,
                            struct selection *cases)
{
    const int dimension = dimension_find(schema, condition->key);
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (!summary_uses(cases->items[i], schema, dimension) ||
            matches(condition, summary_cell(cases->items[i], dimension)))
            cases->items[kept++] = cases->items[i];
    cases->count = kept;
}

bool request_select(const struct common_request *request, const struct experiment *experiment,
                    struct arena *arena, struct selection *cases, struct speedup_error *error)
{
    *cases = experiment->cases;
    cases->items = arena_array(arena, cases->count, sizeof *cases->items, error);
    if (!cases->items)
        return false;
    memcpy(cases->items, experiment->cases.items, cases->count * sizeof *cases->items);
    for (size_t i = 0; request->where && i < request->where->count; i++)
        apply_condition(experiment->schema, &request->where->items[i], cases);
    if (request->best.count == 0)
        return true;

    struct groups rivals;
    if (!experiment_group(experiment, arena, *cases,
                          dimensions_without(experiment_axes(experiment), request->best), &rivals,
                          error))
        return false;
    for (cases->count = 0; cases->count < rivals.count; cases->count++)
        cases->items[cases->count] = selection_fastest(rivals.items[cases->count]);
    return true;
}
