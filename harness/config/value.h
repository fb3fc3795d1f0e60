/* A parameter's values, read from a config and checked against its type and limits. */
#ifndef CONFIG_VALUE_H
#define CONFIG_VALUE_H

#include "config/node.h"

enum { MAX_CASES = 1000000 };

/* A NULL node, null, and `auto` for a number give the default. A relative path starts at `folder`.
 * A number keeps its spelling in `text`. */
bool value_read(struct arena *arena, const struct speedup_parameter *parameter,
                const struct node *node, const char *folder, struct speedup_value *value,
                struct speedup_error *error);

/* The values that one parameter is swept over. */
struct value_list {
    const struct node *node; /* NULL if the config leaves the parameter out */
    size_t count;            /* at least 1 */
    struct speedup_value *values;
    bool keeps_spelling; /* set before expanding: the values reach a program as text */
};

/* Sets `node` and `count` alone, so that too large a sweep is refused before it is built. */
bool value_list_measure(const struct speedup_parameter *parameter, const struct node *node,
                        struct value_list *list, struct speedup_error *error);

bool value_list_expand(struct arena *arena, const struct speedup_parameter *parameter,
                       const char *folder, struct value_list *list, struct speedup_error *error);

#endif
