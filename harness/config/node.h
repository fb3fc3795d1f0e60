/* A YAML document as a tree whose nodes remember where they were written. */
#ifndef CONFIG_NODE_H
#define CONFIG_NODE_H

#include "base/arena.h"

enum node_kind { NODE_NULL, NODE_SCALAR, NODE_LIST, NODE_MAP };

struct node {
    enum node_kind kind;
    const char *key;  /* of an entry in a map, else NULL */
    const char *text; /* of a scalar */
    bool is_quoted;
    struct node *items; /* of a list or a map, grown by node_append */
    size_t count;

    const char *source; /* a file, or an option on the command line */
    size_t line;        /* 0 on the command line */
};

/* The entry of a map, or NULL if `map` is NULL or lacks the key. node_find also gives NULL for an
 * entry that has no value. */
struct node *node_entry(const struct node *map, const char *key);
const struct node *node_find(const struct node *map, const char *key);

/* A list's items; any other node counts as a list of itself alone, and NULL as an empty one. */
size_t node_length(const struct node *node);
const struct node *node_item(const struct node *node, size_t index);

/* New nodes, whose mistakes are blamed on `place`. The list, NULL on failure, has `count` items for
 * the caller to fill in. */
struct node node_scalar(const struct node *place, const char *key, const char *text);
struct node *node_list(struct arena *arena, const struct node *place, size_t count,
                       struct speedup_error *error);

bool node_append(struct arena *arena, struct node *parent, const struct node *item,
                 struct speedup_error *error);

/* Adds `entry` to a map, or replaces the entry that has its key. */
bool node_put(struct arena *arena, struct node *map, const struct node *entry,
              struct speedup_error *error);

/* Whether `has(text, name)` holds for any text in or below a node, which may be NULL. */
bool node_has_text(const struct node *node, bool (*has)(const char *text, const char *name),
                   const char *name);

/* Fails with the first difference, whatever the order of the keys: "params.size is 64 there and 128
 * here". */
bool node_require_equal(const struct node *there, const struct node *here,
                        struct speedup_error *error);

/* The same without a message. Either may be NULL. */
bool node_is_same(const struct node *a, const struct node *b);

/* Puts "file:line: " in front of the error's message. */
void node_blame(const struct node *node, struct speedup_error *error);

/* Adds a line: "warning: file:line: ...". */
SPEEDUP_PRINTF(3)
void node_warn(const struct node *node, struct buffer *lines, const char *format, ...);

/* Both are false. */
#define NODE_BLAME(node, error) (node_blame(node, error), false)
#define NODE_FAIL(node, error, ...) \
    (speedup_set_error(error, NULL, false, __VA_ARGS__), NODE_BLAME(node, error))

/* Typed reading. `name` is for the message. A NULL node leaves *value as it is. */
bool node_text(const struct node *node, const char *name, const char **value,
               struct speedup_error *error);
bool node_integer(const struct node *node, const char *name, int64_t minimum, int64_t maximum,
                  int64_t *value, struct speedup_error *error);
bool node_real(const struct node *node, const char *name, double minimum, double maximum,
               double *value, struct speedup_error *error);
bool node_choice(const struct node *node, const char *name, const char *const *choices,
                 size_t count, size_t *position, struct speedup_error *error);

/* The node must be a scalar. */
bool node_boolean(const struct node *node, const char *name, bool *value,
                  struct speedup_error *error);

/* A text that can stand in the name of a file, and in a script, as it is. */
bool node_file_name(const struct node *node, const char *name, const char **value,
                    struct speedup_error *error);

#endif
