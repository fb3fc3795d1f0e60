/* YAML text to a tree of nodes and back, through libyaml. */
#ifndef CONFIG_YAML_H
#define CONFIG_YAML_H

#include "base/buffer.h"
#include "config/node.h"

enum {
    YAML_MAX_BYTES = 1 << 20,
    YAML_MAX_ALIASED_BYTES = 1 << 20, /* of text, over all uses of aliases */
    YAML_MAX_DEPTH = 16,
    YAML_MAX_DOCUMENTS = 64,
    YAML_MAX_KEYS = 1000,    /* in one map */
    YAML_MAX_NODES = 100000, /* counting each use of an alias in full */
};

/* Reads UTF-8 text as a list of its documents, without the empty ones. `source` must outlive
 * the nodes. */
bool yaml_read_all(struct arena *arena, const char *text, const char *source, bool number_lines,
                   struct node *documents, struct speedup_error *error);

/* The same for text that must hold one document at most. */
bool yaml_read(struct arena *arena, const char *text, const char *source, bool number_lines,
               struct node *root, struct speedup_error *error);

/* Adds the document to `text`. Entries of a map that have no value are left out. */
bool yaml_write(const struct node *root, struct buffer *text, struct speedup_error *error);

/* Whether a text without quotes means that there is no value. */
bool yaml_is_null(const char *text);

#endif
