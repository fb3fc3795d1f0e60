/* `derived` and `where`: what they compute from one combination of values, and whether it is a
 * case. */
#ifndef PLAN_FORMULAS_H
#define PLAN_FORMULAS_H

#include "config/config.h"
#include "config/expression.h"

struct formula {
    struct expression expression;
    parameter_set needs; /* the swept parameters that it depends on, also through derived ones */
    size_t parameter;    /* that it derives */
};

struct formulas {
    struct evaluator evaluator;
    struct formula derived[SPEEDUP_MAX_PARAMETERS];
    size_t derived_count;
    parameter_set derived_set;
    struct formula *conditions;
    size_t condition_count;
    parameter_set needed_set; /* what any compiled expression needs */
};

/* The values of one implementation on one problem. */
struct combination {
    struct operand values[SPEEDUP_MAX_PARAMETERS];
    parameter_set known; /* that have a value; `threads` always has */
    parameter_set used;  /* the known swept ones that the implementation uses */
};

/* Compiles the config's expressions over `names`, which must include the derived parameters. Call
 * evaluator_free whatever the result.
 *
 * `built` is NULL except before a plug-in's first build, when it has the parameters that the build
 * names. Other expressions may then name parameters that are not known yet, and are left out. */
bool formulas_read(struct formulas *formulas, struct config *config, const char *const *names,
                   size_t name_count, const parameter_set *built, struct speedup_error *error);

/* For an expression that may name any parameter. */
bool formulas_compile(struct formulas *formulas, const struct node *node, const char *key,
                      struct formula *formula, struct speedup_error *error);

/* Sets *rejection to the first condition that is false. If there is none, it sets it to NULL and
 * adds every derived value that can be computed. */
bool formulas_apply(const struct formulas *formulas, struct combination *combination,
                    const struct formula **rejection, struct speedup_error *error);

/* For an expression whose result must be a whole number from 1. */
bool formula_count(const struct formula *formula, const struct combination *combination, int *count,
                   struct speedup_error *error);

#endif
