/* Where two configs differ, whatever the order of their keys. */
#ifndef CONFIG_DIFFERENCE_H
#define CONFIG_DIFFERENCE_H

#include "config/node.h"

/* Fails with the first difference: "params.size is 64 there and 128 here". */
bool node_require_equal(const struct node *there, const struct node *here,
                        struct speedup_error *error);

#endif
