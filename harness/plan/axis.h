/* The values that one parameter is swept over. */
#ifndef PLAN_AXIS_H
#define PLAN_AXIS_H

#include "config/node.h"

enum { MAX_CASES = 1000000 };

struct axis {
    const struct node *node; /* NULL if the config leaves the parameter out */
    size_t count;            /* at least 1 */
    struct speedup_value *values;
};

/* Sets `node` and `count` alone, so that too large a sweep is refused before it is built. */
bool axis_measure(const struct speedup_parameter *parameter, const struct node *node,
                  struct axis *axis, struct speedup_error *error);

bool axis_expand(struct arena *arena, const struct speedup_parameter *parameter, const char *folder,
                 struct axis *axis, struct speedup_error *error);

#endif
