#include "config/value.h"

#include "base/error.h"
#include "base/file.h"
#include "base/hash_table.h"
#include "base/name.h"
#include "config/range.h"
#include "model/cell.h"

#include <float.h>
#include <string.h>

static bool is_number(const struct speedup_parameter *parameter)
{
    return parameter->type == SPEEDUP_INTEGER || parameter->type == SPEEDUP_REAL;
}

static int64_t saturate(double limit)
{
    if (limit >= 0x1p63)
        return INT64_MAX;
    return limit <= -0x1p63 ? INT64_MIN : (int64_t)limit;
}

static bool read_path(struct arena *arena, const struct speedup_parameter *parameter,
                      const struct node *node, const char *folder, struct speedup_value *value,
                      struct speedup_error *error)
{
    const size_t choice_count = name_count(parameter->choices);
    if (name_find(value->text, parameter->choices, choice_count) >= 0)
        return true;
    if (!*value->text)
        return NODE_FAIL(node, error, "%s is empty; it must name a file", parameter->name);
    value->path = path_join(arena, folder, value->text, error);
    if (!value->path)
        return false;
    if (file_exists(value->path))
        return true;
    speedup_set_error(error, NULL, false, "%s: there is no file %s", parameter->name, value->path);
    if (!strpbrk(value->text, "./"))
        name_suggest(error, value->text, parameter->choices, choice_count);
    return NODE_BLAME(node, error);
}

static bool read_scalar(struct arena *arena, const struct speedup_parameter *parameter,
                        const struct node *node, const char *folder, struct speedup_value *value,
                        struct speedup_error *error)
{
    const char *name = parameter->name;
    const bool has_limits = parameter->minimum != 0 || parameter->maximum != 0;
    const double minimum = has_limits ? parameter->minimum : -DBL_MAX;
    const double maximum = has_limits ? parameter->maximum : DBL_MAX;
    bool is_true = false;
    size_t choice = 0;

    *value = (struct speedup_value){.is_set = true};
    if (!node_text(node, name, &value->text, error))
        return false;
    switch (parameter->type) {
    case SPEEDUP_INTEGER:
        return node_integer(node, name, saturate(minimum), saturate(maximum), &value->integer,
                            error);
    case SPEEDUP_REAL:
        return node_real(node, name, minimum, maximum, &value->real, error);
    case SPEEDUP_BOOLEAN:
        if (!node_boolean(node, name, &is_true, error))
            return false;
        value->integer = is_true;
        return true;
    case SPEEDUP_PATH:
        return read_path(arena, parameter, node, folder, value, error);
    default:
        return !parameter->choices || node_choice(node, name, parameter->choices,
                                                  name_count(parameter->choices), &choice, error);
    }
}

bool value_read(struct arena *arena, const struct speedup_parameter *parameter,
                const struct node *node, const char *folder, struct speedup_value *value,
                struct speedup_error *error)
{
    const bool is_auto =
        is_number(parameter) && node && node->text && strcmp(node->text, "auto") == 0;
    if (node && node->kind != NODE_NULL && !is_auto)
        return read_scalar(arena, parameter, node, folder, value, error);

    *value = (struct speedup_value){0};
    const struct node fallback = {
        .kind = NODE_SCALAR,
        .text = parameter->default_value,
        .source = "the workload's default",
    };
    return !fallback.text || read_scalar(arena, parameter, &fallback, folder, value, error);
}

/* Gives a count of 0 for an item that is not a range. */
static bool read_range(const struct speedup_parameter *parameter, const struct node *item,
                       struct range *range, double *count, struct speedup_error *error)
{
    *count = 0;
    if (!is_number(parameter) || item->kind != NODE_SCALAR || !strstr(item->text, ".."))
        return true;
    if (!range_parse(item->text, range))
        return NODE_FAIL(item, error,
                         "%s: '%s' is not a range such as 1..5, 32..1024 +32 or 32..4096 x2",
                         parameter->name, item->text);
    return range_count(range, count, error) ||
           FAIL_WITHIN(error, "%s: the range '%s' ", parameter->name, item->text) ||
           NODE_BLAME(item, error);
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
