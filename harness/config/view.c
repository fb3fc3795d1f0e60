#include "config/view.h"

#include "config/keys.h"

#include <string.h>

enum { MOST_VIEWS = 200 };

static const char *const spreads[] = {"none", "deviation", "interval", "range", NULL};
static const char *const logs[] = {"none", [LOG_X] = "x", [LOG_Y] = "y", "xy", NULL};

static const struct key figure_keys[] = {
    {KEY(view_config, name, KEY_FILE_NAME), .is_required = true},
    {KEY(view_config, title, KEY_TEXT)},
    {KEY(view_config, x, KEY_NODE), .is_required = true},
    {KEY(view_config, y, KEY_NODE), .is_required = true},
    {KEY(view_config, series, KEY_NODE)},
    {KEY(view_config, panels, KEY_NODE)},
    {KEY(view_config, pool, KEY_NODE)},
    {KEY(view_config, best, KEY_NODE)},
    {KEY(view_config, where, KEY_MAP), .form = "parameter: value"},
    {KEY(view_config, errors, KEY_CHOICE), .choices = spreads},
    {KEY(view_config, log, KEY_CHOICE), .choices = logs},
    {KEY(view_config, x_label, KEY_TEXT)},
    {KEY(view_config, y_label, KEY_TEXT)},
    {KEY(view_config, note, KEY_TEXT)},
    {KEY(view_config, type, KEY_NODE)},
    {KEY(view_config, width, KEY_INCHES), .minimum = NARROWEST_FIGURE, WIDEST_FIGURE},
    {KEY(view_config, bare, KEY_BOOLEAN)},
};

static const struct key table_keys[] = {
    {KEY(view_config, name, KEY_FILE_NAME), .is_required = true},
    {KEY(view_config, title, KEY_TEXT)},
    {KEY(view_config, rows, KEY_NODE)},
    {KEY(view_config, columns, KEY_NODE)},
    {KEY(view_config, values, KEY_NODE)},
    {KEY(view_config, best, KEY_NODE)},
    {KEY(view_config, where, KEY_MAP), .form = "parameter: value"},
    {KEY(view_config, errors, KEY_CHOICE), .choices = spreads},
    {KEY(view_config, note, KEY_TEXT)},
};

bool config_check_patterns(const struct node *where, struct speedup_error *error)
{
    const char *pattern = NULL;
    for (size_t i = 0; where && i < where->count; i++)
        for (size_t j = 0; j < node_length(&where->items[i]); j++)
            if (!node_text(node_item(&where->items[i], j), where->items[i].key, &pattern, error))
                return false;
    return true;
}

bool config_check_entry_name(const struct node *list, size_t index, struct speedup_error *error)
{
    const struct node *name = node_find(node_item(list, index), "name");
    for (size_t i = 0; i < index; i++)
        if (strcmp(node_find(node_item(list, i), "name")->text, name->text) == 0)
            return NODE_FAIL(name, error, "the name '%s' is used twice", name->text);
    return index < MOST_VIEWS ||
           NODE_FAIL(name, error, "there are more than %d %s", MOST_VIEWS, list->key);
}

static bool read_view(const struct node *list, size_t index, const char *what,
                      struct name_table keys, struct view_config *view, struct speedup_error *error)
{
    view->node = node_item(list, index);
    view->errors = view->log = -1;
    return keys_read(view->node, what, keys, view, error) &&
           config_check_patterns(view->where, error) && config_check_entry_name(list, index, error);
}

bool config_read_figure(const struct config *config, size_t index, struct view_config *figure,
                        struct speedup_error *error)
{
    *figure = (struct view_config){.bare = config->bare, .width = config->figure_width};
    return read_view(config->figures, index, "a figure", NAME_TABLE(figure_keys), figure, error);
}

bool config_read_table(const struct config *config, size_t index, struct view_config *table,
                       struct speedup_error *error)
{
    *table = (struct view_config){0};
    if (!read_view(config->tables, index, "a table", NAME_TABLE(table_keys), table, error))
        return false;
    const size_t count = node_length(table->values);
    return (count > 0 && count <= MOST_TABLE_VALUES) ||
           NODE_FAIL(table->values ? table->values : table->node, error,
                     "a table needs from 1 to %d values", MOST_TABLE_VALUES);
}
