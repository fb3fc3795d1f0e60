/* A tree of nodes to YAML text, through libyaml. */
#ifndef CONFIG_YAML_WRITE_H
#define CONFIG_YAML_WRITE_H

#include "base/buffer.h"
#include "config/node.h"

/* Adds the document to `text`. Entries of a map that have no value are left out. */
bool yaml_write(const struct node *root, struct buffer *text, struct speedup_error *error);

#endif
