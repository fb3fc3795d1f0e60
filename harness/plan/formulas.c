#include "plan/formulas.h"

#include "base/error.h"
#include "base/name.h"

enum { MOST_CONDITIONS = 100, MOST_PROCESSORS = 1 << 24 };

bool formulas_compile(struct formulas *formulas, const struct node *node, const char *key,
                      struct formula *formula, struct speedup_error *error)
{
    if (!expression_compile(&formulas->evaluator, node, key, &formula->expression, error))
        return false;
    formula->needs = formula->expression.names & ~formulas->derived_set;
    parameter_set later = formula->expression.names & formulas->derived_set;
    for (const struct formula *each = formulas->derived;
         each < formulas->derived + formulas->derived_count; each++) {
        if (later & parameter_bit(each->parameter))
            formula->needs |= each->needs;
        later &= ~parameter_bit(each->parameter);
    }
    formulas->needed_set |= formula->needs;
    return !later || NODE_FAIL(node, error, "%s needs %s, which is not derived before it", key,
                               formulas->evaluator.names[__builtin_ctz(later)]);
}

static bool read_derived(struct formulas *formulas, const struct node *map,
                         const parameter_set *built, struct speedup_error *error)
{
    for (size_t i = 0; map && i < map->count; i++) {
        formulas->derived[i].parameter = (size_t)name_find(
            map->items[i].key, formulas->evaluator.names, formulas->evaluator.name_count);
        formulas->derived_set |= parameter_bit(formulas->derived[i].parameter);
    }
    for (size_t i = 0; map && i < map->count; i++, formulas->derived_count++) {
        struct formula *formula = &formulas->derived[i];
        if (!formulas_compile(formulas, &map->items[i], map->items[i].key, formula, error)) {
            if (!built)
                return false;
            formula->needs = ALL_PARAMETERS; /* so neither it nor its users are evaluated */
        }
        if (built && formula->needs == ALL_PARAMETERS &&
            parameter_set_has(*built, formula->parameter)) {
            error_append(error, "; what a plug-in's build rests on must be in params");
            return false;
        }
    }
    return true;
}

bool formulas_read(struct formulas *formulas, struct config *config, const char *const *names,
                   size_t name_count, const parameter_set *built, struct speedup_error *error)
{
    const struct node *where = config->where;
    const size_t count = node_length(where);
    if (count > MOST_CONDITIONS)
        return NODE_FAIL(where, error, "there are more conditions than the limit of %d",
                         MOST_CONDITIONS);
    *formulas = (struct formulas){.evaluator = evaluator_over(names, name_count)};
    formulas->conditions = arena_array(&config->arena, count, sizeof *formulas->conditions, error);
    bool ok = formulas->conditions && read_derived(formulas, config->derived, built, error);
    for (size_t i = 0; ok && i < count; i++) {
        const bool compiles =
            formulas_compile(formulas, node_item(where, i), "where",
                             &formulas->conditions[formulas->condition_count], error);
        formulas->condition_count += compiles;
        ok = compiles || built;
    }
    return ok;
}

/* Derives only what is `wanted`, so that a condition can guard a later division. */
static bool derive(const struct formulas *formulas, parameter_set wanted,
                   struct combination *combination, struct speedup_error *error)
{
    wanted &= formulas->derived_set & ~combination->known;
    for (size_t i = formulas->derived_count; wanted && i-- > 0;)
        if (wanted & parameter_bit(formulas->derived[i].parameter))
            wanted |= formulas->derived[i].expression.names & ~combination->known;
    for (size_t i = 0; wanted && i < formulas->derived_count; i++) {
        const struct formula *formula = &formulas->derived[i];
        if (!(wanted & parameter_bit(formula->parameter)) || formula->needs & ~combination->known)
            continue;
        struct operand result;
        if (!expression_evaluate(&formula->expression, combination->values, &result, error))
            return false;
        combination->values[formula->parameter] = result;
        combination->known |= parameter_bit(formula->parameter);
    }
    return true;
}

bool formulas_apply(const struct formulas *formulas, struct combination *combination,
                    const struct formula **rejection, struct speedup_error *error)
{
    for (size_t i = 0; i < formulas->condition_count; i++) {
        const struct formula *condition = &formulas->conditions[i];
        struct operand result;
        if (condition->needs & ~combination->used)
            continue;
        if (!derive(formulas, condition->expression.names, combination, error) ||
            !expression_evaluate(&condition->expression, combination->values, &result, error))
            return false;
        if (result.type != SPEEDUP_BOOLEAN) {
            speedup_set_error(error, NULL, false,
                              "a condition must be true or false, as 'n %% 2 == 0' is");
            return expression_blame(&condition->expression, combination->values, error);
        }
        if (!result.integer) {
            *rejection = condition;
            return true;
        }
    }
    *rejection = NULL;
    return derive(formulas, formulas->derived_set, combination, error);
}

bool formula_count(const struct formula *formula, const struct combination *combination, int *count,
                   struct speedup_error *error)
{
    const parameter_set missing = formula->expression.names & ~combination->known;
    struct operand result;
    if (missing)
        return NODE_FAIL(formula->expression.node, error, "%s has no value",
                         formula->expression.evaluator->names[__builtin_ctz(missing)]);
    if (!expression_evaluate(&formula->expression, combination->values, &result, error))
        return false;
    *count = (int)result.integer;
    if (result.type == SPEEDUP_INTEGER && result.integer >= 1 && result.integer <= MOST_PROCESSORS)
        return true;
    speedup_set_error(error, NULL, false, "%s must be a whole number from 1 to %d",
                      formula->expression.node->key, MOST_PROCESSORS);
    return expression_blame(&formula->expression, combination->values, error);
}
