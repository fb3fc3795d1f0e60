#include "config/value.h"

#include "base/file.h"
#include "base/name.h"

#include <float.h>
#include <string.h>

static bool has_limits(const struct speedup_parameter *parameter)
{
    return parameter->minimum != 0 || parameter->maximum != 0;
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
    const double minimum = has_limits(parameter) ? parameter->minimum : -DBL_MAX;
    const double maximum = has_limits(parameter) ? parameter->maximum : DBL_MAX;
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
        return !parameter->choices ||
               name_require(name, value->text, parameter->choices, name_count(parameter->choices),
                            &choice, error) ||
               NODE_BLAME(node, error);
    }
}

static bool is_default(const struct speedup_parameter *parameter, const struct node *node)
{
    if (!node || node->kind == NODE_NULL)
        return true;
    const bool is_number = parameter->type == SPEEDUP_INTEGER || parameter->type == SPEEDUP_REAL;
    return is_number && node->kind == NODE_SCALAR && strcmp(node->text, "auto") == 0;
}

bool value_read(struct arena *arena, const struct speedup_parameter *parameter,
                const struct node *node, const char *folder, struct speedup_value *value,
                struct speedup_error *error)
{
    if (!is_default(parameter, node))
        return read_scalar(arena, parameter, node, folder, value, error);

    *value = (struct speedup_value){0};
    const struct node fallback = {
        .kind = NODE_SCALAR,
        .text = parameter->default_value,
        .source = "the workload's default",
    };
    return !fallback.text || read_scalar(arena, parameter, &fallback, folder, value, error);
}
