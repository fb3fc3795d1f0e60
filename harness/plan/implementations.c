/* A design's implementations: the parameters that each uses, which are measured, and which are the
 * baseline and the reference. */
#include "plan/private.h"

#include "base/name.h"
#include "model/cell.h"

parameter_set design_tuning_of(const struct design *design,
                               const struct speedup_implementation *entry)
{
    parameter_set set = 0;
    for (size_t p = 0; p < design->parameter_count; p++)
        if (name_find(design->names[p], entry->tuning, name_count(entry->tuning)) >= 0)
            set |= parameter_bit(p);
    return set;
}

/* Compiles `processors` or `nodes`, if the config has it. */
static bool read_count(struct design *design, struct planned_implementation *implementation,
                       const struct node *node, struct formula *formula,
                       struct speedup_error *error)
{
    if (node && !formulas_compile(&design->formulas, node, node->key, formula, error))
        return false;
    implementation->uses |= (formula->expression.names | formula->needs) & ~design->problem_set;
    return true;
}

/* Finds an implementation's back end, and the parameters that it uses. */
static bool describe(struct design *design, size_t index, struct speedup_error *error)
{
    const struct formulas *formulas = &design->formulas;
    const struct speedup_implementation *entry = design->workload->implementations[index];
    const struct program_config *program = config_program(&design->config, entry->name);
    const parameter_set threads = parameter_bit(design_threads_index(design));
    struct planned_implementation *implementation = &design->implementations[index];
    *implementation =
        (struct planned_implementation){entry, index, .uses = design_tuning_of(design, entry)};
    if (!implementation_backend(entry->name, &implementation->backend, error) ||
        !read_count(design, implementation, program->processors, &implementation->processors,
                    error) ||
        !read_count(design, implementation, program->nodes, &implementation->nodes, error))
        return false;
    implementation->uses |= implementation->backend->has_team ? threads : 0;
    /* A command gets only the sizes that it names; any other workload gets them all. */
    implementation->uses |= design->config.kind == WORKLOAD_COMMAND ? 0 : design->size_set;
    /* Using a derived parameter is using those that it is derived from, except for `threads`. But a
     * provisional implementation stands for all the real ones, some of which may have threads. */
    const bool is_provisional = design->runner->is_provisional;
    const parameter_set excluded = design->problem_set | (is_provisional ? 0 : threads);
    implementation->uses |= is_provisional ? formulas->derived_set & threads : 0;
    implementation->is_listed = is_provisional;
    for (size_t i = 0; i < formulas->derived_count; i++)
        if (parameter_set_has(implementation->uses, formulas->derived[i].parameter))
            implementation->uses |= formulas->derived[i].needs & ~excluded;
    return true;
}

bool design_describe_implementations(struct design *design, struct speedup_error *error)
{
    for (size_t i = 0; i < design->workload->implementation_count; i++)
        if (!describe(design, i, error))
            return false;
    return true;
}

/* The one that a node names, or NULL. */
static struct planned_implementation *find_named(struct design *design, const struct node *node,
                                                 struct speedup_error *error)
{
    const size_t count = design->workload->implementation_count;
    const char *names[SPEEDUP_MAX_IMPLEMENTATIONS];
    for (size_t i = 0; i < count; i++)
        names[i] = design->workload->implementations[i]->name;
    const char *name = "";
    size_t index = 0;
    const bool ok = node_text(node, "an implementation", &name, error) &&
                    node_choice(node, "implementation", names, count, &index, error);
    return ok ? &design->implementations[index] : NULL;
}

static bool list_measured(struct design *design, struct speedup_error *error)
{
    const struct node *list = design->config.implementations;
    const size_t count = list ? node_length(list) : design_default_count(design);
    if (list && count == 0)
        return NODE_FAIL(list, error, "the list of implementations is empty");
    for (size_t i = 0; i < count; i++) {
        struct planned_implementation *implementation =
            list ? find_named(design, node_item(list, i), error) : &design->implementations[i];
        if (!implementation)
            return false;
        if (list && implementation->is_listed)
            return NODE_FAIL(node_item(list, i), error, "%s is listed twice",
                             implementation->entry->name);
        implementation->is_listed = true;
        design->listed[design->listed_count++] = implementation;
    }
    return true;
}

static bool choose_baseline(struct design *design, struct speedup_error *error)
{
    const struct node *node = design->config.baseline_node;
    const struct node *list = design->config.implementations;
    design->baseline = node ? find_named(design, node, error) : design->listed[0];
    if (!node || !design->baseline || design->baseline->is_listed)
        return design->baseline != NULL;
    /* Narrowing the list with --set should not need a second --set for the file's baseline. */
    design->baseline = design->listed[0];
    return (node->line > 0 && list && list->line == 0) ||
           NODE_FAIL(node, error, "the baseline %s is not among the implementations", node->text);
}

bool design_choose_implementations(struct design *design, struct speedup_error *error)
{
    if (!list_measured(design, error) || !choose_baseline(design, error))
        return false;
    design->reference = design->runner->operations->ranks_implementations ? design->implementations
                                                                          : design->baseline;
    if (design->config.reference)
        design->reference = find_named(design, design->config.reference, error);
    return design->reference != NULL;
}

static bool find_baseline_value(struct design *design, const struct node *entry,
                                struct speedup_error *error)
{
    size_t p = 0;
    if (!name_require("parameter", entry->key, design->names, design->parameter_count, &p, error))
        return NODE_BLAME(entry, error);
    if (design->parameters[p].role != SPEEDUP_TUNING ||
        parameter_set_has(design->formulas.derived_set, p))
        return NODE_FAIL(entry, error,
                         "each problem has its own baseline, so this takes swept tuning "
                         "parameters, which %s is not",
                         entry->key);
    if (!parameter_set_has(design->baseline->uses, p))
        return NODE_FAIL(entry, error, "the baseline %s does not use %s",
                         design->baseline->entry->name, entry->key);
    for (size_t i = 0; i < design->lists[p].count; i++) {
        const struct speedup_value *value = &design->lists[p].values[i];
        if (value_is_spelt(value->is_set ? value->text : "", entry->text)) {
            design->baseline_values[p] = value;
            return true;
        }
    }
    return NODE_FAIL(entry, error, "the baseline's %s, %s, is not among its values", entry->key,
                     entry->text);
}

bool design_find_baseline_values(struct design *design, struct speedup_error *error)
{
    const struct node *map = design->config.baseline_values;
    for (size_t i = 0; map && i < map->count; i++)
        if (&map->items[i] != design->config.baseline_node &&
            !find_baseline_value(design, &map->items[i], error))
            return false;
    return true;
}
