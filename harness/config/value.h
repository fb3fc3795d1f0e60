/* One value of a parameter, read from a config and checked against the parameter's table entry. */
#ifndef CONFIG_VALUE_H
#define CONFIG_VALUE_H

#include "config/node.h"

/* A NULL node, null, and `auto` for a number give the default. A relative path starts at `folder`.
 * A number keeps its spelling in `text`. */
bool value_read(struct arena *arena, const struct speedup_parameter *parameter,
                const struct node *node, const char *folder, struct speedup_value *value,
                struct speedup_error *error);

#endif
