#include "mlp/table/roles.h"

#include "base/error.h"

#include <stdlib.h>
#include <strings.h>

enum { NAMES_IN_MESSAGE = 12 };

/* One item of a list such as "id, 3". */
struct item {
    const char *text;
    size_t length;
};

/* Returns false at the end of the list. */
static bool next_item(const char **list, const char *separators, struct item *item)
{
    if (!*list)
        return false;
    while (**list == ' ' || (**list && strchr(separators, **list)))
        ++*list;
    *item = (struct item){*list, strcspn(*list, separators)};
    *list += item->length;
    while (item->length > 0 && item->text[item->length - 1] == ' ')
        item->length--;
    return item->length > 0;
}

static bool is_number(struct item item)
{
    return strspn(item.text, "0123456789") >= item.length;
}

/* Counts the columns with this name, minding the case of letters only where it tells them apart. */
static size_t find_by_name(const struct grid *grid, struct item item, size_t *index)
{
    size_t matches = 0;
    for (int is_exact = 1; is_exact >= 0 && matches == 0; is_exact--) {
        for (size_t i = 0; i < grid->column_count; i++) {
            const char *name = grid->columns[i].first;
            if ((is_exact ? strncmp : strncasecmp)(name, item.text, item.length) == 0 &&
                !name[item.length]) {
                *index = i;
                matches++;
            }
        }
    }
    return matches;
}

static bool list_uses_names(const struct grid *grid, const char *list, const char *separators)
{
    size_t index = 0;
    for (struct item item; next_item(&list, separators, &item);) {
        if (!is_number(item) && find_by_name(grid, item, &index) > 0)
            return true;
    }
    return false;
}

bool roles_use_names(const struct grid *grid, const struct mlp_table_options *options)
{
    return list_uses_names(grid, options->target, "") ||
           list_uses_names(grid, options->ignore, ",") ||
           list_uses_names(grid, options->labels, ",");
}

static void append_columns(const struct grid *grid, struct speedup_error *error)
{
    error_append(error, "; give a number from 1 to %zu", grid->column_count);
    for (size_t i = 0; grid->has_header && i < grid->column_count && i < NAMES_IN_MESSAGE; i++)
        error_append(error, "%s%s",
                     i ? ", " : " or a name: ", excerpt_of(grid->columns[i].first).text);
    if (grid->has_header && grid->column_count > NAMES_IN_MESSAGE)
        error_append(error, ", ...");
}

static bool find_column(const struct grid *grid, struct item item, const char *parameter,
                        size_t *index, struct speedup_error *error)
{
    const size_t matches = grid->has_header ? find_by_name(grid, item, index) : 0;
    if (matches == 1)
        return true;
    if (is_number(item)) {
        *index = (size_t)strtoull(item.text, NULL, 10) - 1;
        if (*index < grid->column_count)
            return true;
    }
    speedup_set_error(error, parameter, false, "%s has %s column '%.*s'", grid->name,
                      matches ? "more than one" : "no", (int)item.length, item.text);
    append_columns(grid, error);
    return false;
}

/* Spreadsheets leave such columns beside a table and between its parts. */
static bool is_blank(const struct grid *grid, const struct grid_column *column)
{
    size_t row = 0;
    while (row < grid->row_count && cell_is_word(column->cells[row]) &&
           cell_word(column->cells[row]) == WORD_EMPTY)
        row++;
    return row == grid->row_count && !*column->first;
}

static bool assign_target(const struct grid *grid, const char *target, struct role *roles,
                          struct speedup_error *error)
{
    size_t used = 0;
    size_t index = 0;
    for (size_t i = 0; i < grid->column_count; i++) {
        if (!roles[i].is_ignored) {
            used++;
            index = i;
        }
    }
    struct item item;
    if (next_item(&target, "", &item) && !find_column(grid, item, "target", &index, error))
        return false;
    if (used < 2)
        return SPEEDUP_REFUSE(error, "ignore", "%s: no column is left as an input", grid->name);
    if (roles[index].is_ignored)
        return SPEEDUP_REFUSE(error, "target", "%s: column %zu is the target, but is %s",
                              grid->name, index + 1,
                              is_blank(grid, &grid->columns[index]) ? "empty" : "ignored");
    roles[index].is_target = true;
    return true;
}

bool roles_assign(const struct grid *grid, const struct mlp_table_options *options,
                  struct role *roles, struct speedup_error *error)
{
    for (size_t i = 0; i < grid->column_count; i++)
        roles[i].is_ignored = i < options->id_columns || is_blank(grid, &grid->columns[i]);

    struct item item;
    size_t index = 0;
    for (const char *list = options->ignore; next_item(&list, ",", &item);) {
        if (!find_column(grid, item, "ignore", &index, error))
            return false;
        roles[index].is_ignored = true;
    }
    for (const char *list = options->labels; next_item(&list, ",", &item);) {
        if (!find_column(grid, item, "labels", &index, error))
            return false;
        roles[index].has_labels = true;
    }
    return assign_target(grid, options->target, roles, error);
}
