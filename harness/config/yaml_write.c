#include "config/yaml.h"

#include "base/error.h"

#include <yaml.h>

static int add_to_buffer(void *buffer, unsigned char *bytes, size_t length)
{
    buffer_add_bytes(buffer, bytes, length);
    return 1;
}

static bool emit_scalar(yaml_emitter_t *emitter, const char *text, bool is_quoted)
{
    yaml_event_t event;
    return yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, -1, 1, 1,
                                        is_quoted ? YAML_SINGLE_QUOTED_SCALAR_STYLE
                                                  : YAML_PLAIN_SCALAR_STYLE) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit_node(yaml_emitter_t *emitter, const struct node *node);

static bool emit_list(yaml_emitter_t *emitter, const struct node *list)
{
    const bool holds_maps = list->count > 0 && list->items[0].kind == NODE_MAP;
    yaml_event_t event;
    bool ok = yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
                                                   holds_maps ? YAML_BLOCK_SEQUENCE_STYLE
                                                              : YAML_FLOW_SEQUENCE_STYLE) &&
              yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; ok && i < list->count; i++)
        ok = emit_node(emitter, &list->items[i]);
    return ok && yaml_sequence_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
}

static bool emit_map(yaml_emitter_t *emitter, const struct node *map)
{
    yaml_event_t event;
    bool ok =
        yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, YAML_BLOCK_MAPPING_STYLE) &&
        yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; ok && i < map->count; i++)
        if (map->items[i].kind != NODE_NULL)
            ok = emit_scalar(emitter, map->items[i].key, false) &&
                 emit_node(emitter, &map->items[i]);
    return ok && yaml_mapping_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
}

static bool emit_node(yaml_emitter_t *emitter, const struct node *node)
{
    switch (node->kind) {
    case NODE_SCALAR:
        return emit_scalar(emitter, node->text, node->is_quoted);
    case NODE_LIST:
        return emit_list(emitter, node);
    case NODE_MAP:
        return emit_map(emitter, node);
    default:
        return emit_scalar(emitter, "null", false);
    }
}

bool yaml_write(const struct node *root, struct buffer *text, struct speedup_error *error)
{
    yaml_emitter_t emitter;
    if (!yaml_emitter_initialize(&emitter))
        return FAIL_NO_MEMORY(error);
    yaml_emitter_set_output(&emitter, add_to_buffer, text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);

    yaml_event_t event;
    const bool ok = yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
                    yaml_emitter_emit(&emitter, &event) &&
                    yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1) &&
                    yaml_emitter_emit(&emitter, &event) && emit_node(&emitter, root) &&
                    yaml_document_end_event_initialize(&event, 1) &&
                    yaml_emitter_emit(&emitter, &event) &&
                    yaml_stream_end_event_initialize(&event) && yaml_emitter_emit(&emitter, &event);
    if (!ok)
        speedup_set_error(error, NULL, false, "cannot write YAML: %s",
                          emitter.problem ? emitter.problem : "a value is not valid UTF-8");
    yaml_emitter_delete(&emitter);
    return ok && buffer_check(text, error);
}
