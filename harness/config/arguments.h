/* The key `arguments`: what a kernel is called with. */
#ifndef CONFIG_ARGUMENTS_H
#define CONFIG_ARGUMENTS_H

#include "config/node.h"
#include "model/element.h"

enum { MAX_ARGUMENTS = 64, LONGEST_ARGUMENT_NAME = 63 };

enum fill_kind { FILL_NONE, FILL_RANDOM, FILL_INDEX, FILL_NUMBER, FILL_FILE };

struct argument_config {
    const struct node *node; /* its entry, whose key is its name */
    enum element_type type;
    const struct node *count, *value; /* expressions: an array has the first, a scalar the second */
    enum fill_kind fill_kind;
    const struct node *fill;  /* an expression for the number, or the file's path */
    const struct node *below; /* an expression, or NULL */
    bool output;
    double tolerance, absolute; /* of an output, each NaN if the config leaves it to the default */
};

#endif
