/* A design's parameters: their names, roles and values. */
#include "plan/private.h"

#include "base/name.h"
#include "config/override.h"

#include <string.h>

/* The parameters whose type is only a guess from the config's values, and which the workload gets
 * as the config spells them. */
static parameter_set guessed_set(const struct design *design)
{
    const struct runner *runner = design->runner;
    return runner->operations->passes_text || runner->is_provisional
               ? parameter_bit(design_threads_index(design)) - 1
               : runner->inferred_set;
}

static bool add_derived_name(struct design *design, const struct node *entry,
                             struct speedup_error *error)
{
    const char *name = entry->key;
    if (node_find(design->config.params, name))
        return NODE_FAIL(entry, error, "%s is derived, so params cannot give it values", name);
    int position = name_find(name, design->names, design->parameter_count);
    if (position < 0) {
        bool is_taken = column_name_is_reserved(name) || !*name;
        for (size_t i = 0; i < design->workload->column_count; i++)
            is_taken |= strcmp(name, design->workload->columns[i].name) == 0;
        if (is_taken)
            return NODE_FAIL(entry, error, "a parameter cannot be called '%s': that is a column",
                             name);
        if (design->parameter_count == SPEEDUP_MAX_PARAMETERS)
            return NODE_FAIL(entry, error, "there are more parameters than the limit of %d",
                             SPEEDUP_MAX_PARAMETERS - 1);
        position = (int)design->parameter_count++;
        design->names[position] = design->parameters[position].name = name;
    }
    if ((size_t)position > design_threads_index(design) ||
        parameter_set_has(guessed_set(design), (size_t)position)) {
        design->untyped_set |= parameter_bit((size_t)position);
        design->parameters[position].type = SPEEDUP_INTEGER;
    }
    return true;
}

bool design_list_parameters(struct design *design, struct speedup_error *error)
{
    const struct speedup_workload *workload = design->workload = design->runner->workload;
    const struct node *derived = design->config.derived;
    for (size_t p = 0; p <= workload->parameter_count; p++) {
        design->parameters[p] =
            p < workload->parameter_count ? workload->parameters[p] : threads_parameter;
        design->names[design->parameter_count++] = design->parameters[p].name;
        if (!override_check_parameter(&design->config, design->names[p], error))
            return false;
    }
    for (size_t i = 0; derived && i < derived->count; i++)
        if (!add_derived_name(design, &derived->items[i], error))
            return false;
    const parameter_set built = design_tuning_of(design, workload->implementations[0]);
    return formulas_read(&design->formulas, &design->config, design->names, design->parameter_count,
                         design->runner->is_provisional ? &built : NULL, error);
}

/* What is derived from a tuning parameter is one itself, unless it is the size in weak scaling. */
static bool settle_derived_role(struct design *design, const struct formula *formula,
                                struct speedup_error *error)
{
    const struct config *config = &design->config;
    struct speedup_parameter *parameter = &design->parameters[formula->parameter];
    const bool follows_tuning = (formula->needs & ~design->problem_set) != 0;
    if (parameter_set_has(design->untyped_set, formula->parameter)) {
        parameter->role = follows_tuning && !config->is_weak ? SPEEDUP_TUNING : SPEEDUP_PROBLEM;
        /* A search does not see all the values beforehand, and only text can hold any value. */
        if (follows_tuning && config->search.node)
            parameter->type = SPEEDUP_TEXT;
    }
    if (parameter->role != SPEEDUP_PROBLEM || !follows_tuning)
        return true;
    design->size_set |= parameter_bit(formula->parameter);
    return config->is_weak ||
           NODE_FAIL(formula->expression.node, error,
                     "%s changes the answer, so it can follow a tuning parameter only with "
                     "'scaling: weak'",
                     parameter->name);
}

bool design_settle_roles(struct design *design, struct speedup_error *error)
{
    const struct config *config = &design->config;
    const struct formulas *formulas = &design->formulas;
    for (size_t p = 0; p < design->parameter_count; p++)
        if (design->parameters[p].role == SPEEDUP_PROBLEM &&
            !parameter_set_has(formulas->derived_set, p))
            design->problem_set |= parameter_bit(p);
    for (size_t i = 0; i < formulas->derived_count; i++)
        if (!settle_derived_role(design, &formulas->derived[i], error))
            return false;
    return !config->is_weak || design->size_set ||
           NODE_FAIL(config_node(config, &config->is_weak), error,
                     "weak scaling needs a size that is derived from a tuning parameter, as in "
                     "'derived: {n: 1000 * threads}'");
}

bool design_count_values(struct design *design, struct speedup_error *error)
{
    const struct node *params = design->config.params;
    size_t position = 0;
    for (size_t i = 0; params && i < params->count; i++)
        if (!name_require("parameter", params->items[i].key, design->names, design->parameter_count,
                          &position, error))
            return NODE_BLAME(&params->items[i], error);
    for (size_t p = 0; p < design->parameter_count; p++)
        if (!value_list_measure(&design->parameters[p], node_find(params, design->names[p]),
                                &design->lists[p], error))
            return false;
    return true;
}

/* A problem parameter without a value would silently turn a condition off. */
static bool require_values(const struct design *design, const struct formula *formulas,
                           size_t count, struct speedup_error *error)
{
    for (const struct formula *each = formulas; each < formulas + count; each++)
        for (size_t p = 0; p < design_threads_index(design); p++)
            if (parameter_set_has(each->expression.names & design->problem_set, p) &&
                !design->lists[p].node && !design->lists[p].values->is_set)
                return NODE_FAIL(each->expression.node, error,
                                 "%s has no value; give it one in params",
                                 design->parameters[p].name);
    return true;
}

bool design_list_values(struct design *design, struct speedup_error *error)
{
    struct config *config = &design->config;
    const struct formulas *formulas = &design->formulas;
    for (size_t p = 0; p < design->parameter_count; p++) {
        design->lists[p].keeps_spelling = parameter_set_has(guessed_set(design), p);
        if (!value_list_expand(&config->arena, &design->parameters[p], config->folder,
                               &design->lists[p], error))
            return false;
    }
    return require_values(design, formulas->derived, formulas->derived_count, error) &&
           require_values(design, formulas->conditions, formulas->condition_count, error);
}

bool design_blame(const struct design *design, struct speedup_error *error)
{
    const struct node *node =
        error->parameter ? node_find(design->config.params, error->parameter) : NULL;
    for (size_t p = 0; !node && p < design->parameter_count; p++)
        node = design->lists[p].node;
    return NODE_BLAME(node ? node : &design->config.root, error);
}
