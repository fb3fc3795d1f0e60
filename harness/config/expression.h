/* Expressions over the parameters. A number, a text or a truth value is never taken for another of
 * the three, except that a text equals the value that it spells. */
#ifndef CONFIG_EXPRESSION_H
#define CONFIG_EXPRESSION_H

#include "base/hash_table.h"
#include "config/node.h"
#include "model/schema.h"

enum { LONGEST_EXPRESSION = 1000 };

/* A whole number is always an integer. Texts last as long as the evaluator. */
struct operand {
    enum speedup_type type;
    int64_t integer;  /* also a boolean */
    double real;      /* also of an integer */
    const char *text; /* also a number as it was written, or NULL */
};

/* What the expressions over one list of names share. It must not move while they are in use. */
struct evaluator {
    const char *const *names;
    size_t name_count;
    struct arena terms;
    struct hash_table texts;
};

static inline struct evaluator evaluator_over(const char *const *names, size_t count)
{
    return (struct evaluator){names, .name_count = count};
}

struct expression {
    const struct node *node; /* NULL: there is none */
    struct evaluator *evaluator;
    parameter_set names;
    const struct term *root;
};

/* `key` is for messages, which name the node's line. */
bool expression_compile(struct evaluator *evaluator, const struct node *node, const char *key,
                        struct expression *expression, struct speedup_error *error);

/* `values` has one for each name. A message names the line, the expression and its values. */
bool expression_evaluate(const struct expression *expression, const struct operand *values,
                         struct operand *result, struct speedup_error *error);

/* Puts the same three in front of a message about its result. Always false. */
bool expression_blame(const struct expression *expression, const struct operand *values,
                      struct speedup_error *error);

/* Whether any expression in or below a node, which may be NULL, has this name. */
bool expression_mentions(const struct node *node, const char *name);

/* The number or truth value that a text spells, or else the text. */
struct operand operand_parse(const char *text);

void operand_format(const struct operand *operand, struct buffer *text);

void evaluator_free(struct evaluator *evaluator);

#endif
