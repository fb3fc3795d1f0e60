#include "report/request.h"

#include <string.h>

/* Looks up the columns that one entry of `figures` or `tables` names. */
struct view_reader {
    const struct schema *schema;
    struct view_config view;
    struct speedup_error *error;
};

static bool find_dimension(const struct view_reader *reader, const struct node *place,
                           const char *name, column_test *test, int *dimension)
{
    return schema_require(reader->schema, test, "parameter", name, dimension, reader->error) ||
           NODE_BLAME(place, reader->error);
}

static bool read_dimension(const struct view_reader *reader, const struct node *node,
                           const char *key, column_test *test, int *dimension)
{
    const char *name = NULL;
    *dimension = COLUMN_NONE;
    return node_text(node, key, &name, reader->error) &&
           (!name || find_dimension(reader, node, name, test, dimension));
}

static bool read_dimensions(const struct view_reader *reader, const struct node *list,
                            struct dimensions *set)
{
    for (size_t i = 0; i < node_length(list); i++) {
        int dimension = COLUMN_NONE;
        if (!read_dimension(reader, node_item(list, i), list->key, dimension_is_grouping,
                            &dimension))
            return false;
        dimensions_add(set, dimension);
    }
    return true;
}

static bool read_measure(const struct view_reader *reader, const struct node *node, const char *key,
                         int *measure)
{
    const char *name = "";
    return node_text(node, key, &name, reader->error) &&
           (measure_require(reader->schema, name, measure, reader->error) ||
            NODE_BLAME(node, reader->error));
}

bool measures_share_unit(const struct schema *schema, int a, int b)
{
    const struct column *left = schema_column(schema, a);
    const struct column *right = schema_column(schema, b);
    return column_quantity(left) == column_quantity(right) &&
           (column_quantity(left) == QUANTITY_TIME || strcmp(left->unit, right->unit) == 0);
}

static bool read_y(const struct view_reader *reader, struct figure_request *figure)
{
    const struct schema *schema = reader->schema;
    const struct node *list = reader->view.y;
    const size_t count = node_length(list);
    if (count == 0 || count > 1 + MOST_MORE_Y)
        return NODE_FAIL(list, reader->error, "y takes from 1 to %d measures", 1 + MOST_MORE_Y);
    if (count > 1 && (figure->type->has_rows || figure->type->own_measure))
        return NODE_FAIL(list, reader->error, "a figure of type %s takes one measure in y",
                         figure->type->name);
    if (!read_measure(reader, node_item(list, 0), "y", &figure->y))
        return false;
    for (size_t i = 1; i < count; i++) {
        int *measure = &figure->more_y[figure->more_count++];
        if (!read_measure(reader, node_item(list, i), "y", measure))
            return false;
        for (size_t j = 0; j < i; j++) {
            const int other = request_measure(figure, j);
            if (other == *measure)
                return NODE_FAIL(list, reader->error, "y names %s twice",
                                 schema_name(schema, other));
        }
    }
    return true;
}

static bool read_common(const struct view_reader *reader, struct common_request *request)
{
    const struct view_config *view = &reader->view;
    *request = (struct common_request){view->name,
                                       view->title,
                                       view->note,
                                       view->where,
                                       .has_spread = view->errors >= 0,
                                       .spread = (enum spread)view->errors};
    for (size_t i = 0; view->where && i < view->where->count; i++) {
        const struct node *condition = &view->where->items[i];
        int dimension = COLUMN_NONE;
        if (!find_dimension(reader, condition, condition->key, dimension_is_grouping, &dimension))
            return false;
    }
    if (!read_dimensions(reader, view->best, &request->best))
        return false;
    for (size_t i = 0; i < request->best.count; i++)
        if (!dimension_is_tuning(reader->schema, request->best.items[i]))
            return NODE_FAIL(view->best, reader->error,
                             "best takes tuning parameters, which '%s' is not",
                             schema_name(reader->schema, request->best.items[i]));
    return true;
}

static bool check_roles(const struct view_reader *reader, const struct figure_request *figure)
{
    /* Implementations always have curves of their own, so naming them in `series` adds nothing. */
    const struct dimensions series =
        dimensions_without(figure->series, dimensions_of(COLUMN_IMPLEMENTATION));
    const struct dimensions roles[] = {series, figure->pool, dimensions_of(figure->panels),
                                       figure->common.best};
    struct dimensions seen = dimensions_of(figure->x);
    for (size_t i = 0; i < SPEEDUP_COUNT(roles); i++) {
        const struct dimensions twice = dimensions_among(roles[i], seen);
        if (twice.count > 0)
            return NODE_FAIL(reader->view.node, reader->error,
                             "'%s' can be in only one of x, series, pool, panels and best",
                             schema_name(reader->schema, twice.items[0]));
        seen = dimensions_join(seen, roles[i]);
    }
    for (size_t i = 0; i < figure->pool.count; i++)
        if (dimension_is_implementation(figure->pool.items[i]))
            return NODE_FAIL(reader->view.pool, reader->error, "implementations cannot be pooled");
    return true;
}

static bool check_rows(const struct view_reader *reader, struct figure_request *figure)
{
    const struct node *place = reader->view.series ? reader->view.series : reader->view.node;
    if (figure->series.count > 1)
        figure->series = dimensions_without(figure->series, dimensions_of(COLUMN_IMPLEMENTATION));
    if (figure->series.count != 1)
        return NODE_FAIL(place, reader->error, "a %s needs one parameter in series, for its rows",
                         figure->type->name);
    const int rows = figure->series.items[0];
    return (rows != figure->x && rows != figure->panels) ||
           NODE_FAIL(place, reader->error, "'%s' gives the rows, so it cannot also be x or panels",
                     schema_name(reader->schema, rows));
}

static enum axis_scale scale_of(const struct view_config *view, int axis)
{
    return view->log < 0 ? SCALE_AUTO : view->log & axis ? SCALE_LOG : SCALE_LINEAR;
}

static bool read_figure(const struct view_reader *reader, struct figure_request *figure)
{
    const struct view_config *view = &reader->view;
    struct speedup_error *error = reader->error;
    const char *type = lines_figure.name;
    *figure = (struct figure_request){.x_scale = scale_of(view, LOG_X),
                                      .y_scale = scale_of(view, LOG_Y),
                                      .x_label = view->x_label,
                                      .y_label = view->y_label,
                                      .width = view->width,
                                      .is_bare = view->bare};
    return read_common(reader, &figure->common) && node_text(view->type, "type", &type, error) &&
           (figure_type_require(type, &figure->type, error) || NODE_BLAME(view->type, error)) &&
           read_dimension(reader, view->x, "x", dimension_is_axis, &figure->x) &&
           read_y(reader, figure) && read_dimensions(reader, view->series, &figure->series) &&
           read_dimensions(reader, view->pool, &figure->pool) &&
           read_dimension(reader, view->panels, "panels", dimension_is_grouping, &figure->panels) &&
           check_roles(reader, figure) && (!figure->type->has_rows || check_rows(reader, figure));
}

/* A dimension is shown as it was recorded, unless it is a real output, which may vary. */
static bool read_value(const struct view_reader *reader, const struct node *node,
                       struct table_value *value)
{
    const struct schema *schema = reader->schema;
    const int column = node->kind == NODE_SCALAR ? schema_find(schema, node->text) : COLUMN_NONE;
    value->column = column;
    value->is_measure =
        !dimension_is_axis(schema, column) ||
        (column_is_output(column) && schema_column(schema, column)->type == SPEEDUP_REAL);
    return !value->is_measure || read_measure(reader, node, "values", &value->column);
}

static bool read_table(const struct view_reader *reader, struct table_request *table)
{
    const struct view_config *view = &reader->view;
    bool ok =
        read_common(reader, &table->common) && read_dimensions(reader, view->rows, &table->rows) &&
        read_dimensions(reader, view->columns, &table->columns) &&
        (dimensions_among(table->rows, table->columns).count == 0 ||
         NODE_FAIL(view->node, reader->error, "a parameter cannot be in both rows and columns"));
    table->value_count = node_length(view->values);
    for (size_t i = 0; ok && i < table->value_count; i++)
        ok = read_value(reader, node_item(view->values, i), &table->values[i]);
    return ok;
}

bool requests_read(struct arena *arena, const struct config *config, const struct schema *schema,
                   struct requests *requests, struct speedup_error *error)
{
    const size_t figure_count = node_length(config->figures);
    const size_t table_count = node_length(config->tables);
    struct table_request *tables = arena_array(arena, table_count, sizeof *tables, error);
    struct view_reader reader = {.schema = schema, .error = error};
    *requests = (struct requests){
        .are_configured = config->figures != NULL, .tables = tables, .table_count = table_count};
    struct figure_request figure;
    bool ok = tables != NULL;
    for (size_t i = 0; ok && i < figure_count; i++)
        ok = config_read_figure(config, i, &reader.view, error) && read_figure(&reader, &figure) &&
             ARENA_APPEND(arena, requests->figures, requests->figure_count, figure, error);
    for (size_t i = 0; ok && i < table_count; i++)
        ok = config_read_table(config, i, &reader.view, error) && read_table(&reader, &tables[i]);
    return ok;
}

/* A command's metric may get its unit only from what the program prints. */
static bool may_get_unit(const struct schema *schema, int measure)
{
    return column_is_output(measure) && !*schema_column(schema, measure)->unit;
}

bool requests_check_units(const struct requests *requests, const struct config *config,
                          const struct schema *schema, struct speedup_error *error)
{
    for (size_t i = 0; i < requests->figure_count; i++) {
        const struct figure_request *figure = &requests->figures[i];
        int first = COLUMN_NONE;
        for (size_t j = 0; j <= figure->more_count; j++) {
            const int measure = request_measure(figure, j);
            if (may_get_unit(schema, measure))
                continue;
            first = first == COLUMN_NONE ? measure : first;
            if (!measures_share_unit(schema, first, measure))
                return NODE_FAIL(node_item(config->figures, i), error,
                                 "%s and %s have different units, so they cannot share a figure",
                                 schema_name(schema, first), schema_name(schema, measure));
        }
    }
    return true;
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
    const bool is_ratio = column_quantity(schema_column(schema, measure)) == QUANTITY_RATIO;
    return request->has_spread ? request->spread : is_ratio ? SPREAD_INTERVAL : SPREAD_DEVIATION;
}

/* Keeps the cases that match, and those that do not use the parameter. */
static void apply_condition(const struct schema *schema, const struct node *condition,
                            struct selection *cases)
{
    const int dimension = dimension_find(schema, condition->key);
    size_t kept = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (!summary_uses(cases->items[i], schema, dimension) ||
            cell_matches(condition, summary_cell(cases->items[i], dimension)))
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

    const struct dimensions others = dimensions_without(experiment_axes(experiment), request->best);
    struct groups rivals;
    if (!experiment_group(experiment, arena, *cases, others, &rivals, error))
        return false;
    for (cases->count = 0; cases->count < rivals.count; cases->count++)
        cases->items[cases->count] = selection_fastest(rivals.items[cases->count]);
    return true;
}
