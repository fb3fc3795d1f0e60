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

static bool emit_start(yaml_emitter_t *emitter, const struct node *node)
{
    const bool holds_maps = node->count > 0 && node->items[0].kind == NODE_MAP;
    const yaml_sequence_style_t style =
        holds_maps ? YAML_BLOCK_SEQUENCE_STYLE : YAML_FLOW_SEQUENCE_STYLE;
    yaml_event_t event;
    return (node->kind == NODE_MAP
                ? yaml_mapping_start_event_initialize(&event, NULL, NULL, 1,
                                                      YAML_BLOCK_MAPPING_STYLE)
                : yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, style)) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit_node(yaml_emitter_t *emitter, const struct node *node)
{
    if (node->kind == NODE_NULL)
        return emit_scalar(emitter, "null", false);
    if (node->kind == NODE_SCALAR)
        return emit_scalar(emitter, node->text, node->is_quoted);
    const bool is_map = node->kind == NODE_MAP;
    bool ok = emit_start(emitter, node);
    for (size_t i = 0; ok && i < node->count; i++)
        if (!is_map || node->items[i].kind != NODE_NULL)
            ok = (!is_map || emit_scalar(emitter, node->items[i].key, false)) &&
                 emit_node(emitter, &node->items[i]);
    yaml_event_t event;
    return ok &&
           (is_map ? yaml_mapping_end_event_initialize
                   : yaml_sequence_end_event_initialize)(&event) &&
           yaml_emitter_emit(emitter, &event);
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
