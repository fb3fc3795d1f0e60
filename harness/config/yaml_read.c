#include "config/yaml.h"

#include "base/error.h"
#include "base/name.h"

#include <string.h>
#include <yaml.h>

struct reader {
    struct arena *arena;
    const char *text, *source;
    bool number_lines;
    struct speedup_error *error;
    yaml_parser_t parser;
    yaml_event_t event;
    struct node anchors; /* a map from anchor to node */
    size_t node_count, text_bytes;
};

static struct node node_on_line(const struct reader *reader, size_t line_from_zero)
{
    return (struct node){
        .source = reader->source,
        .line = reader->number_lines ? line_from_zero + 1 : 0,
    };
}

static bool fail_syntax(const struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (!parser->problem)
        return FAIL_NO_MEMORY(reader->error);

    size_t line = parser->problem_mark.line;
    const char *hint = "";
    if (parser->error == YAML_READER_ERROR) {
        for (size_t i = 0; i < parser->problem_offset; i++)
            line += reader->text[i] == '\n';
    } else {
        const char *at = reader->text;
        for (size_t i = 0; i < line && strchr(at, '\n'); i++)
            at = strchr(at, '\n') + 1;
        if (at[strspn(at, " ")] == '\t')
            hint = "; indent with spaces, not tabs";
        else if (strstr(reader->text, "\xc2\xa0"))
            hint = "; the file holds a no-break space, which YAML does not take for a space";
    }
    const struct node place = node_on_line(reader, line);
    if (parser->context && reader->number_lines && parser->context_mark.line != line)
        return NODE_FAIL(&place, reader->error, "bad YAML: %s %s from line %zu%s", parser->problem,
                         parser->context, parser->context_mark.line + 1, hint);
    return NODE_FAIL(&place, reader->error, "bad YAML: %s%s", parser->problem, hint);
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || fail_syntax(reader);
}

/* Counts a node, or everything that an alias stands for, against the limits. */
static bool check_limits(struct reader *reader, const struct node *place, const struct node *node,
                         int depth)
{
    if (depth > YAML_MAX_DEPTH)
        return NODE_FAIL(place, reader->error, "values are nested deeper than the limit of %d",
                         YAML_MAX_DEPTH);
    if (++reader->node_count > YAML_MAX_NODES)
        return NODE_FAIL(place, reader->error, "there are more values than the limit of %d",
                         YAML_MAX_NODES);
    reader->text_bytes +=
        (node->key ? strlen(node->key) : 0) + (node->text ? strlen(node->text) : 0);
    if (reader->text_bytes > YAML_MAX_ALIASED_BYTES)
        return NODE_FAIL(place, reader->error,
                         "the aliases stand for more text than the limit of %d MiB",
                         YAML_MAX_ALIASED_BYTES >> 20);
    for (size_t i = 0; i < node->count; i++)
        if (!check_limits(reader, place, &node->items[i], depth + 1))
            return false;
    return true;
}

bool yaml_is_null(const char *text)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL"};
    return name_find(text, nulls, SPEEDUP_COUNT(nulls)) >= 0;
}

static bool read_scalar(struct reader *reader, struct node *node)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    if (strlen(text) != reader->event.data.scalar.length)
        return NODE_FAIL(node, reader->error, "a value holds a NUL character");
    node->is_quoted = reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    node->kind = !node->is_quoted && yaml_is_null(text) ? NODE_NULL : NODE_SCALAR;
    node->text = arena_copy(reader->arena, text, reader->error);
    return node->text != NULL;
}

static bool read_alias(struct reader *reader, struct node *node, int depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const struct node *target = node_find(&reader->anchors, name);
    if (!target)
        return NODE_FAIL(node, reader->error, "the alias *%s has no anchor before it", name);
    if (!check_limits(reader, node, target, depth))
        return false;
    *node = *target;
    node->key = NULL;
    return true;
}

static bool read_node(struct reader *reader, struct node *node, int depth);

static bool check_new_key(struct reader *reader, const struct node *map, const struct node *key)
{
    if (!key->text)
        return NODE_FAIL(key, reader->error, "a key must be a plain name");
    if (map->count == YAML_MAX_KEYS)
        return NODE_FAIL(key, reader->error, "there are more keys than the limit of %d",
                         YAML_MAX_KEYS);
    const struct node *earlier = node_entry(map, key->text);
    return !earlier ||
           NODE_FAIL(key, reader->error, "the key '%s' is repeated; it is also on line %zu",
                     key->text, earlier->line);
}

/* Reads the items of a list, or the entries of a map. */
static bool read_items(struct reader *reader, struct node *parent, int depth)
{
    const bool is_map = reader->event.type == YAML_MAPPING_START_EVENT;
    parent->kind = is_map ? NODE_MAP : NODE_LIST;
    while (advance(reader)) {
        if (reader->event.type == (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
            return true;
        struct node key = {0};
        struct node item;
        if ((is_map && !(read_node(reader, &key, depth + 1) &&
                         check_new_key(reader, parent, &key) && advance(reader))) ||
            !read_node(reader, &item, depth + 1))
            break;
        item.key = key.text;
        item.line = is_map ? key.line : item.line;
        if (!node_append(reader->arena, parent, &item, reader->error))
            break;
    }
    return false;
}

static const char *anchor_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return (const char *)event->data.sequence_start.anchor;
    return (const char *)event->data.mapping_start.anchor;
}

/* Reads the node that starts at the current event, and stops on its last one. */
static bool read_node(struct reader *reader, struct node *node, int depth)
{
    const yaml_event_type_t type = reader->event.type;
    *node = node_on_line(reader, reader->event.start_mark.line);
    if (type == YAML_ALIAS_EVENT)
        return read_alias(reader, node, depth);
    if (!check_limits(reader, node, node, depth))
        return false;

    const char *anchor = anchor_of(&reader->event);
    if (anchor && reader->anchors.count == YAML_MAX_KEYS)
        return NODE_FAIL(node, reader->error, "there are more anchors than the limit of %d",
                         YAML_MAX_KEYS);
    const char *kept_anchor = anchor ? arena_copy(reader->arena, anchor, reader->error) : NULL;
    if (anchor && !kept_anchor)
        return false;

    const bool ok =
        type == YAML_SCALAR_EVENT ? read_scalar(reader, node) : read_items(reader, node, depth);
    if (!ok || !kept_anchor)
        return ok;
    struct node anchored = *node;
    anchored.key = kept_anchor;
    return node_put(reader->arena, &reader->anchors, &anchored, reader->error);
}

static bool read_stream(struct reader *reader, struct node *documents)
{
    *documents = node_on_line(reader, 0);
    documents->kind = NODE_LIST;
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        struct node document;
        if (!advance(reader) || !read_node(reader, &document, 0))
            break;
        if (document.kind == NODE_NULL)
            continue;
        if (documents->count == YAML_MAX_DOCUMENTS)
            return NODE_FAIL(&document, reader->error,
                             "there are more documents than the limit of %d", YAML_MAX_DOCUMENTS);
        if (!node_append(reader->arena, documents, &document, reader->error))
            break;
    }
    return false;
}

bool yaml_read_all(struct arena *arena, const char *text, const char *source, bool number_lines,
                   struct node *documents, struct speedup_error *error)
{
    struct reader reader = {arena, text, source, number_lines, error, .anchors.kind = NODE_MAP};
    if (!yaml_parser_initialize(&reader.parser))
        return FAIL_NO_MEMORY(error);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, strlen(text));
    const bool ok = read_stream(&reader, documents);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return ok;
}

bool yaml_read(struct arena *arena, const char *text, const char *source, bool number_lines,
               struct node *root, struct speedup_error *error)
{
    struct node documents;
    if (!yaml_read_all(arena, text, source, number_lines, &documents, error))
        return false;
    if (documents.count > 1)
        return NODE_FAIL(&documents.items[1], error, "a second document starts here");
    *root = documents.count ? documents.items[0]
                            : (struct node){.source = source, .line = documents.line};
    return true;
}
