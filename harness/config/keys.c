#include "config/keys.h"

#include "base/error.h"
#include "base/number.h"

#include <inttypes.h>
#include <string.h>

/* Copies a scalar's text without its last `unit_length` characters, and a space before those. */
static struct number_text without_unit(const char *text, size_t unit_length)
{
    struct number_text number = {""};
    size_t length = strlen(text) - unit_length;
    length -= length > 0 && text[length - 1] == ' ';
    memcpy(number.text, text, length < sizeof number.text ? length : 0);
    return number;
}

static bool ends_in_percent(const char *text)
{
    return *text && text[strlen(text) - 1] == '%';
}

static bool read_percent(const struct key *key, const struct node *node, double *value,
                         struct speedup_error *error)
{
    const struct number_text number = without_unit(node->text, ends_in_percent(node->text));
    struct node bare = *node;
    bare.text = *number.text ? number.text : node->text;
    return node_real(&bare, key->name, key->minimum, key->maximum, value, error);
}

static bool read_amount(const struct key *key, const struct node *node, struct amount *amount,
                        struct speedup_error *error)
{
    amount->is_share = ends_in_percent(node->text);
    if (!read_percent(key, node, &amount->value, error))
        return false;
    amount->value /= amount->is_share ? 100 : 1;
    return true;
}

static bool read_inches(const struct key *key, const struct node *node, double *value,
                        struct speedup_error *error)
{
    /* The point is TeX's, in which LaTeX prints \columnwidth. */
    static const char *const units[] = {"in", "cm", "mm", "pt"};
    static const double per_inch[] = {1, 2.54, 25.4, 72.27};
    const char *text = node->text;
    const size_t length = strlen(text);
    const int unit = length > 2 ? name_find(text + length - 2, units, SPEEDUP_COUNT(units)) : -1;
    if (unit < 0 || !number_parse_real(without_unit(text, 2).text, value))
        return NODE_FAIL(node, error,
                         "%s must be a length in in, cm, mm or pt, such as 3.3in or 8.5cm, not "
                         "'%s'%s",
                         key->name, text,
                         strchr(text, ',') ? "; the decimal point is a full stop" : "");
    *value /= per_inch[unit];
    return (*value >= key->minimum && *value <= key->maximum) ||
           NODE_FAIL(node, error, "%s must be from %gin to %gin (%gcm to %gcm), not %s", key->name,
                     key->minimum, key->maximum, 2.54 * key->minimum, 2.54 * key->maximum, text);
}

static bool read_scalar(const struct key *key, const struct node *node, void *field,
                        struct speedup_error *error)
{
    size_t choice = 0;
    if (key->choices &&
        !node_choice(node, key->name, key->choices, name_count(key->choices), &choice, error))
        return false;
    switch (key->type) {
    case KEY_SCALAR:
        *(const struct node **)field = node;
        return true;
    case KEY_FILE_NAME:
        return node_file_name(node, key->name, field, error);
    case KEY_BOOLEAN:
        *(bool *)field = choice == 1;
        return key->choices || node_boolean(node, key->name, field, error);
    case KEY_CHOICE:
        *(int *)field = (int)choice;
        return true;
    case KEY_INTEGER:
        return node_integer(node, key->name, (int64_t)key->minimum, (int64_t)key->maximum, field,
                            error);
    case KEY_JOBS:
        *(int64_t *)field = JOBS_AUTO;
        if (strcmp(node->text, "auto") == 0 || node_integer(node, key->name, (int64_t)key->minimum,
                                                            (int64_t)key->maximum, field, error))
            return true;
        error_append(error, "; auto takes one for each CPU");
        return false;
    case KEY_UNSIGNED:
        return number_parse_unsigned(node->text, field) ||
               NODE_FAIL(node, error, "%s must be a whole number from 0 to %" PRIu64 ", not '%s'",
                         key->name, UINT64_MAX, node->text);
    case KEY_REAL:
        return node_real(node, key->name, key->minimum, key->maximum, field, error);
    case KEY_PERCENT:
        return read_percent(key, node, field, error);
    case KEY_AMOUNT:
        return read_amount(key, node, field, error);
    case KEY_INCHES:
        return read_inches(key, node, field, error);
    default:
        return node_text(node, key->name, field, error);
    }
}

static bool require_map(const struct node *node, const char *what, const char *form,
                        struct speedup_error *error)
{
    return node->kind == NODE_MAP ||
           NODE_FAIL(node, error, "%s must be made of '%s' entries", what, form);
}

static bool read_key(const struct key *key, const struct node *map, void *field,
                     struct speedup_error *error)
{
    const struct node *node = node_find(map, key->name);
    const char *text = NULL;
    if (!node)
        return !key->is_required || NODE_FAIL(map, error, "the key '%s' is missing", key->name);
    if (key->type != KEY_NODE && key->type != KEY_MAP)
        return node_text(node, key->name, &text, error) && read_scalar(key, node, field, error);
    *(const struct node **)field = node;
    return key->type == KEY_NODE || require_map(node, key->name, key->form, error);
}

bool keys_read(const struct node *map, const char *what, struct name_table table, void *structure,
               struct speedup_error *error)
{
    const struct key *keys = table.rows;
    if (!map)
        return true;
    if (!require_map(map, what, "key: value", error))
        return false;
    for (const struct node *entry = map->items; entry < map->items + map->count; entry++) {
        size_t row = 0;
        if (!name_require_row("key", entry->key, strlen(entry->key), table, &row, error))
            return NODE_BLAME(entry, error);
    }
    for (size_t i = 0; i < table.count; i++)
        if (!read_key(&keys[i], map, (char *)structure + keys[i].offset, error))
            return false;
    return true;
}
