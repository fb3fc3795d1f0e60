/* The values that one parameter is swept over. */
#ifndef CONFIG_VALUE_LIST_H
#define CONFIG_VALUE_LIST_H

#include "config/node.h"

enum { MAX_CASES = 1000000 };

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
