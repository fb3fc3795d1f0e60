
#include "base/error.h"
#include "base/hash_table.h"
#include "config/range.h"
#include "config/value.h"
#include "model/cell.h"

#include <string.h>

/* Gives a count of 0 for an item that is not a range. */
static bool read_range(const struct speedup_parameter *parameter, const struct node *item,
                       struct range *range, double *count, struct speedup_error *error)
{
    *count = 0;
    const bool is_number = parameter->type == SPEEDUP_INTEGER || parameter->type == SPEEDUP_REAL;
    if (!is_number || item->kind != NODE_SCALAR || !strstr(item->text, ".."))
        return true;
    if (!range_parse(item->text, range))
        return NODE_FAIL(item, error,
                         "%s: '%s' is not a range such as 1..5, 32..1024 +32 or 32..4096 x2",
                         parameter->name, item->text);
    if (range_count(range, count, error))
        return true;
    error_prefix(error, "%s: the range '%s' ", parameter->name, item->text);
    return NODE_BLAME(item, error);
}

bool value_list_measure(const struct speedup_parameter *parameter, const struct node *node,
                        struct value_list *list, struct speedup_error *error)
{
    *list = (struct value_list){.node = node, .count = 1};
    if (!node)
        return true;
    double total = 0;
    for (size_t i = 0; i < node_length(node); i++) {
        struct range range;
        double count = 0;
        if (!read_range(parameter, node_item(node, i), &range, &count, error))
            return false;
        total += count > 0 ? count : 1;
    }
    if (total == 0)
        return NODE_FAIL(node, error, "%s: the list is empty", parameter->name);
    if (!(total <= MAX_CASES))
        return NODE_FAIL(node, error, "%s has %.0f values, more than the limit of %d cases",
                         parameter->name, total, MAX_CASES);
    list->count = (size_t)total;
    return true;
}

static bool expand_item(struct arena *arena, const struct speedup_parameter *parameter,
                        const struct node *item, const char *folder, struct speedup_value **next,
                        struct speedup_error *error)
{
    struct range range;
    double count = 0;
    if (!read_range(parameter, item, &range, &count, error))
        return false;
    if (count == 0)
        return value_read(arena, parameter, item, folder, (*next)++, error);

    struct node single = *item;
    for (size_t i = 0; i < (size_t)count; i++) {
        single.text = arena_copy(arena, range_item(&range, i).text, error);
        if (!single.text || !value_read(arena, parameter, &single, folder, (*next)++, error))
            return false;
    }
    return true;
}

/* A repeated value would be measured twice and reported as one case. */
static bool refuse_repeats(const struct speedup_parameter *parameter, const struct value_list *list,
                           struct speedup_error *error)
{
    struct hash_table seen = {0};
    struct buffer cell = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < list->count; i++) {
        const struct speedup_value *value = &list->values[i];
        size_t first = 0;
        buffer_truncate(&cell, 0);
        value_format(parameter->type, value, &cell);
        text_flatten(&cell, 0);
        ok = buffer_check(&cell, error) &&
             hash_table_add(&seen, buffer_text(&cell), cell.length, &first, error) &&
             (first == i || NODE_FAIL(list->node, error, "%s has the value %s twice",
                                      parameter->name, value->is_set ? value->text : "auto"));
    }
    buffer_free(&cell);
    hash_table_free(&seen);
    return ok;
}

bool value_list_expand(struct arena *arena, const struct speedup_parameter *parameter,
                       const char *folder, struct value_list *list, struct speedup_error *error)
{
    list->values = arena_array(arena, list->count, sizeof *list->values, error);
    if (!list->values)
        return false;
    if (!list->node)
        return value_read(arena, parameter, NULL, folder, list->values, error);

    struct speedup_value *next = list->values;
    for (size_t i = 0; i < node_length(list->node); i++)
        if (!expand_item(arena, parameter, node_item(list->node, i), folder, &next, error))
            return false;
    for (size_t i = 0; list->keeps_spelling && i < list->count; i++)
        value_keep_spelling(parameter->type, &list->values[i]);
    return refuse_repeats(parameter, list, error);
}
