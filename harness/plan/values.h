/* One value of a parameter, read from a config and checked against the parameter's table entry. */
#ifndef PLAN_VALUES_H
#define PLAN_VALUES_H

#include "config/node.h"

/* Whether the node leaves the parameter at its default: null, or `auto` for a number. */
bool value_is_default(const struct speedup_parameter *parameter, const struct node *node);

/* A NULL node gives the default. A relative path starts at `folder`. A number keeps its spelling
 * in `text`. */
bool value_read(struct arena *arena, const struct speedup_parameter *parameter,
                const struct node *node, const char *folder, struct speedup_value *value,
                struct speedup_error *error);

#endif
