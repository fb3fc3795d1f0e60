/* An expression's text, parsed into a tree. */
#ifndef CONFIG_EXPRESSION_TREE_H
#define CONFIG_EXPRESSION_TREE_H

#include "config/arithmetic.h"

enum datum_type { DATUM_NUMBER, DATUM_BOOLEAN, DATUM_TEXT };

/* The value of a part of an expression. */
struct datum {
    enum datum_type type;
    bool is_true;
    const char *text; /* also a number as it was written; NULL if it was computed */
    struct number number;
};

enum term_kind {
    TERM_LITERAL,
    TERM_PARAMETER,
    TERM_ARITHMETIC,
    TERM_EQUALITY,
    TERM_ORDER,
    TERM_EXTREME, /* min and max */
    TERM_JOIN,
    TERM_NOT,
    TERM_AND,
    TERM_OR,
};

enum { HOLDS_IF_LESS = 1, HOLDS_IF_EQUAL = 2, HOLDS_IF_GREATER = 4 };

/* An operator or a function. */
struct term_operation {
    const char *name;
    enum term_kind kind;
    bool groups_right;
    number_operation *arithmetic;
    number_function *function; /* in its place, for one operand */
    unsigned holds; /* of a comparison; for min and max, when the left operand is the result */
    int precedence;
};

struct term {
    enum term_kind kind;
    const struct term_operation *operation;
    const struct term *left, *right; /* `right` is NULL for an operation on one value */
    size_t parameter;
    struct datum literal;
};

#endif
