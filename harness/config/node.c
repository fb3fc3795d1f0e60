#include "config/node.h"

#include "base/error.h"
#include "base/name.h"
#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

struct node *node_entry(const struct node *map, const char *key)
{
    for (size_t i = 0; map && map->kind == NODE_MAP && i < map->count; i++)
        if (strcmp(map->items[i].key, key) == 0)
            return &map->items[i];
    return NULL;
}

const struct node *node_find(const struct node *map, const char *key)
{
    const struct node *entry = node_entry(map, key);
    return entry && entry->kind != NODE_NULL ? entry : NULL;
}

size_t node_length(const struct node *node)
{
    if (!node)
        return 0;
    return node->kind == NODE_LIST ? node->count : 1;
}

const struct node *node_item(const struct node *node, size_t index)
{
    return node->kind == NODE_LIST ? &node->items[index] : node;
}

struct node node_scalar(const struct node *place, const char *key, const char *text)
{
    return (struct node){NODE_SCALAR, key, text, .source = place->source, .line = place->line};
}

struct node *node_list(struct arena *arena, const struct node *place, size_t count,
                       struct speedup_error *error)
{
    struct node *list = arena_array(arena, 1 + count, sizeof *list, error);
    if (list)
        *list = (struct node){NODE_LIST, .items = list + 1, count, place->source, place->line};
    return list;
}

bool node_append(struct arena *arena, struct node *parent, const struct node *item,
                 struct speedup_error *error)
{
    return ARENA_APPEND(arena, parent->items, parent->count, *item, error);
}

bool node_put(struct arena *arena, struct node *map, const struct node *entry,
              struct speedup_error *error)
{
    struct node *existing = node_entry(map, entry->key);
    if (!existing)
        return node_append(arena, map, entry, error);
    *existing = *entry;
    return true;
}

bool node_has_text(const struct node *node, bool (*has)(const char *text, const char *name),
                   const char *name)
{
    for (size_t i = 0; node && i < node->count; i++)
        if (node_has_text(&node->items[i], has, name))
            return true;
    return node && node->kind == NODE_SCALAR && has(node->text, name);
}

void node_blame(const struct node *node, struct speedup_error *error)
{
    if (node->line > 0)
        error_prefix(error, "%s:%zu: ", node->source, node->line);
    else
        error_prefix(error, "%s: ", node->source);
}

void node_warn(const struct node *node, struct buffer *lines, const char *format, ...)
{
    struct speedup_error warning = {0};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    node_blame(node, &warning);
    buffer_format(lines, "warning: %s\n", warning.message);
}

bool node_text(const struct node *node, const char *name, const char **value,
               struct speedup_error *error)
{
    if (!node)
        return true;
    if (node->kind == NODE_NULL)
        return NODE_FAIL(node, error, "%s has no value", name);
    if (node->kind == NODE_LIST)
        return NODE_FAIL(node, error, "%s must be a single value, not a list", name);
    if (node->kind == NODE_MAP)
        return NODE_FAIL(node, error,
                         "%s must be a single value, not a map; put text with braces or ': ' "
                         "in quotes",
                         name);
    *value = node->text;
    return true;
}

bool node_file_name(const struct node *node, const char *name, const char **value,
                    struct speedup_error *error)
{
    enum { LONGEST = 64 };
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    if (!node)
        return true;
    if (!node_text(node, name, value, error))
        return false;
    const size_t length = strspn(*value, plain);
    return ((*value)[length] == '\0' && length <= LONGEST && !strchr("-.", **value)) ||
           NODE_FAIL(node, error,
                     "%s '%.100s' cannot be a file's: use up to %d letters, digits, '-', '_' and "
                     "'.', starting with a letter or digit",
                     name, *value, LONGEST);
}

bool node_boolean(const struct node *node, const char *name, bool *value,
                  struct speedup_error *error)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < SPEEDUP_COUNT(words); i++) {
        *value = i % 2 == 1;
        if (strcasecmp(node->text, words[i]) == 0)
            return true;
    }
    return NODE_FAIL(node, error, "%s must be true or false, not '%s'", name, node->text);
}

bool node_integer(const struct node *node, const char *name, int64_t minimum, int64_t maximum,
                  int64_t *value, struct speedup_error *error)
{
    const char *text = NULL;
    if (!node_text(node, name, &text, error))
        return false;
    if (!text)
        return true;

    double real = 0;
    bool is_whole = number_parse_integer(text, value);
    if (!is_whole && number_parse_real(text, &real) && real == floor(real) && fabs(real) < 0x1p53) {
        *value = (int64_t)real; /* such as 1e6 */
        is_whole = true;
    }
    if (is_whole && *value >= minimum && *value <= maximum)
        return true;
    if (minimum == INT64_MIN && maximum == INT64_MAX)
        return NODE_FAIL(node, error, "%s must be a whole number, not '%s'", name, text);
    return NODE_FAIL(node, error,
                     "%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%s'", name,
                     minimum, maximum, text);
}

bool node_real(const struct node *node, const char *name, double minimum, double maximum,
               double *value, struct speedup_error *error)
{
    const char *text = NULL;
    if (!node_text(node, name, &text, error))
        return false;
    if (!text)
        return true;
    if (!number_parse_real(text, value))
        return NODE_FAIL(node, error, "%s must be a number, not '%s'%s", name, text,
                         strchr(text, ',') ? "; the decimal point is a full stop" : "");
    if (*value < minimum || *value > maximum)
        return NODE_FAIL(node, error, "%s must be from %g to %g, not %s", name, minimum, maximum,
                         text);
    return true;
}

bool node_choice(const struct node *node, const char *name, const char *const *choices,
                 size_t count, size_t *position, struct speedup_error *error)
{
    const char *text = NULL;
    return node_text(node, name, &text, error) &&
           (!text || name_require(name, text, choices, count, position, error) ||
            NODE_BLAME(node, error));
}
