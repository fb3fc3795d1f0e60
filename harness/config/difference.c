#include "config/node.h"

#include "base/file.h"

#include <string.h>

static void add_value(const struct node *node, struct buffer *text)
{
    if (!node || node->kind == NODE_NULL) {
        buffer_add(text, "not set");
    } else if (node->kind == NODE_SCALAR) {
        buffer_add(text, node->text);
    } else {
        buffer_add(text, node->kind == NODE_LIST ? "[" : "{");
        for (size_t i = 0; i < node->count; i++) {
            const char *key = node->items[i].key;
            buffer_format(text, "%s%s%s", i ? ", " : "", key ? key : "", key ? ": " : "");
            add_value(&node->items[i], text);
        }
        buffer_add(text, node->kind == NODE_LIST ? "]" : "}");
    }
}

static bool compare_values(const struct node *there, const struct node *here, const char *path,
                           struct speedup_error *error)
{
    struct buffer before = {0};
    struct buffer after = {0};
    add_value(there, &before);
    add_value(here, &after);
    const bool ok = buffer_check(&before, error) && buffer_check(&after, error) &&
                    (strcmp(buffer_text(&before), buffer_text(&after)) == 0 ||
                     SPEEDUP_FAIL(error, "%s is %.200s there and %.200s here", path,
                                  buffer_text(&before), buffer_text(&after)));
    buffer_free(&before);
    buffer_free(&after);
    return ok;
}

/* `path` holds the keys that lead to the two nodes. */
static bool compare(const struct node *there, const struct node *here, const char *path,
                    struct speedup_error *error)
{
    if (!there || !here || there->kind != NODE_MAP || here->kind != NODE_MAP)
        return compare_values(there, here, path, error);
    for (size_t i = 0; i < there->count + here->count; i++) {
        const char *key = (i < there->count ? there->items[i] : here->items[i - there->count]).key;
        if ((i < there->count || !node_find(there, key)) &&
            !compare(node_find(there, key), node_find(here, key),
                     path_format("%s%s%s", path, *path ? "." : "", key).text, error))
            return false;
    }
    return true;
}

bool node_require_equal(const struct node *there, const struct node *here,
                        struct speedup_error *error)
{
    return compare(there, here, "", error);
}

bool node_is_same(const struct node *a, const struct node *b)
{
    struct speedup_error difference;
    return a && b ? node_require_equal(a, b, &difference) : a == b;
}
