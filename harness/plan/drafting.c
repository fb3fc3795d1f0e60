#include "plan/drafting.h"

#include "base/name.h"
#include "config/override.h"
#include "model/cell.h"
#include "plan/extent.h"
#include "plan/first_build.h"
#include "plan/typed_paths.h"

#include <string.h>

static bool add_derived_name(struct design *design, const struct node *entry,
                             struct speedup_error *error)
{
    struct formulas *formulas = &design->formulas;
    const char *name = entry->key;
    if (node_find(node_find(&design->config.root, "params"), name))
        return NODE_FAIL(entry, error, "%s is derived, so params cannot give it values", name);
    int position = name_find(name, formulas->names, design->parameter_count);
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
        formulas->names[position] = design->parameters[position].name = name;
    }
    if ((size_t)position > design_threads_index(design) ||
        parameter_set_has(design->runner->inferred_set, (size_t)position) ||
        (design->runner->operations->runs_programs &&
         (size_t)position != design_threads_index(design))) {
        design->untyped_set |= parameter_bit((size_t)position);
        design->parameters[position].type = SPEEDUP_INTEGER;
    }
    return true;
}

static bool list_parameters(struct design *design, struct speedup_error *error)
{
    const struct speedup_workload *workload = design->workload;
    const struct node *derived = design->config.derived;
    struct formulas *formulas = &design->formulas;
    for (size_t p = 0; p <= workload->parameter_count; p++) {
        design->parameters[p] =
            p < workload->parameter_count ? workload->parameters[p] : threads_parameter;
        formulas->names[design->parameter_count++] = design->parameters[p].name;
    }
    for (size_t i = 0; derived && i < derived->count; i++)
        if (!add_derived_name(design, &derived->items[i], error))
            return false;
    formulas->name_count = design->parameter_count;
    for (size_t p = 0; p < workload->parameter_count; p++)
        if (!override_check_parameter(&design->config, workload->parameters[p].name, error))
            return false;
    return formulas_read(formulas, &design->config, error);
}

/* What follows from tuning parameters is one itself, unless it is the size in weak scaling. */
static bool settle_roles(struct design *design, struct speedup_error *error)
{
    const struct formulas *formulas = &design->formulas;
    for (size_t p = 0; p < design->parameter_count; p++)
        if (design->parameters[p].role == SPEEDUP_PROBLEM &&
            !parameter_set_has(formulas->derived_set, p))
            design->problem_set |= parameter_bit(p);
    for (const struct formula *each = formulas->derived;
         each < formulas->derived + formulas->derived_count; each++) {
        struct speedup_parameter *parameter = &design->parameters[each->parameter];
        design->expressed_set |= each->needs;
        const bool follows_tuning = (each->needs & ~design->problem_set) != 0;
        if (parameter_set_has(design->untyped_set, each->parameter))
            parameter->role =
                follows_tuning && !design->config.is_weak ? SPEEDUP_TUNING : SPEEDUP_PROBLEM;
        /* A search does not see all the values beforehand, and only text holds any. */
        if (parameter_set_has(design->untyped_set, each->parameter) && follows_tuning &&
            design->config.search.node)
            parameter->type = SPEEDUP_TEXT;
        if (parameter->role != SPEEDUP_PROBLEM || !follows_tuning)
            continue;
        if (!design->config.is_weak)
            return NODE_FAIL(each->expression.node, error,
                             "%s changes the answer, so it can follow a tuning parameter only with "
                             "'scaling: weak'",
                             parameter->name);
        design->size_set |= parameter_bit(each->parameter);
    }
    for (size_t i = 0; i < formulas->condition_count; i++)
        design->expressed_set |= formulas->conditions[i].needs;
    return !design->config.is_weak || design->size_set ||
           NODE_FAIL(node_find(&design->config.root, "scaling"), error,
                     "weak scaling needs a size that is derived from a tuning parameter, as in "
                     "'derived: {n: 1000 * threads}'");
}

static void list_columns(struct design *design)
{
    const struct speedup_workload *workload = design->workload;
    struct schema *schema = &design->schema;
    schema->step_name = workload->step_name ? workload->step_name : "";
    schema->work_unit = workload->work_unit ? workload->work_unit : "";
    schema->features = (design->config.energy ? FEATURE_ENERGY : 0U) |
                       (design->runner->builder ? FEATURE_BUILDS : 0U);
    schema->parameter_count = design->parameter_count;
    schema->output_count = workload->column_count;
    for (size_t i = 0; i < schema->parameter_count; i++) {
        const struct speedup_parameter *parameter = &design->parameters[i];
        const enum column_role role =
            parameter->role == SPEEDUP_TUNING ? ROLE_TUNING : ROLE_PROBLEM;
        schema->parameters[i] = (struct column){parameter->name, role, parameter->type, .unit = ""};
    }
    for (size_t i = 0; i < schema->output_count; i++) {
        const struct speedup_column *output = &workload->columns[i];
        const enum column_role role = output->role == SPEEDUP_FACT ? ROLE_FACT : ROLE_RESULT;
        schema->outputs[i] = (struct column){
            output->name,      role,
            output->type,      output->unit ? output->unit : "",
            output->tolerance, .better = workload->better ? workload->better[i] : SPEEDUP_BY_UNIT};
    }
    for (size_t i = 0; i < design->runner->output_count; i++)
        schema->outputs[schema->output_count++] = design->runner->outputs[i];
}

static bool measure_lists(struct design *design, struct speedup_error *error)
{
    const struct node *params = node_find(&design->config.root, "params");
    const char *names[SPEEDUP_MAX_PARAMETERS];
    for (size_t i = 0; i < design->parameter_count; i++)
        names[i] = design->parameters[i].name;

    for (size_t i = 0; params && i < params->count; i++) {
        const struct node *entry = &params->items[i];
        size_t index = 0;
        if (!name_require("parameter", entry->key, names, design->parameter_count, &index, error))
            return NODE_BLAME(entry, error);
    }
    for (size_t i = 0; i < design->parameter_count; i++)
        if (!value_list_measure(&design->parameters[i], node_find(params, names[i]),
                                &design->lists[i], error))
            return false;
    return true;
}

static bool read_count(struct design *design, struct planned_implementation *implementation,
                       const char *key, struct formula *formula, struct speedup_error *error)
{
    const struct node *map = node_find(&design->config.root, "implementations");
    const struct node *node = node_find(node_find(map, implementation->entry->name), key);
    if (node && !formulas_compile(&design->formulas, node, key, formula, error))
        return false;
    design->expressed_set |= formula->needs;
    implementation->uses |= (formula->expression.names | formula->needs) & ~design->problem_set;
    return true;
}

/* To be given a derived parameter is to use those that it follows, except for `threads`. */
static void use_what_is_needed(const struct design *design,
                               struct planned_implementation *implementation)
{
    const struct formulas *formulas = &design->formulas;
    const parameter_set threads = parameter_bit(design_threads_index(design));
    if (!design->runner->operations->runs_programs)
        implementation->uses |= design->size_set;
    for (const struct formula *each = formulas->derived;
         each < formulas->derived + formulas->derived_count; each++)
        if (parameter_set_has(implementation->uses, each->parameter))
            implementation->uses |= each->needs & ~design->problem_set & ~threads;
}

static bool describe_implementations(struct design *design, struct speedup_error *error)
{
    for (size_t i = 0; i < design->workload->implementation_count; i++) {
        const struct speedup_implementation *entry = design->workload->implementations[i];
        struct planned_implementation *implementation = &design->implementations[i];
        *implementation = (struct planned_implementation){.entry = entry, .index = i};
        if (!implementation_backend(entry->name, &implementation->backend, error) ||
            !read_count(design, implementation, "processors", &implementation->processors, error) ||
            !read_count(design, implementation, "nodes", &implementation->nodes, error))
            return false;
        for (size_t p = 0; p < design->parameter_count; p++)
            if (name_find(design->parameters[p].name, entry->tuning, name_count(entry->tuning)) >=
                0)
                implementation->uses |= parameter_bit(p);
        if (implementation->backend->has_team)
            implementation->uses |= parameter_bit(design_threads_index(design));
        use_what_is_needed(design, implementation);
    }
    return true;
}

static bool find_implementation(struct design *design, const struct node *node,
                                struct planned_implementation **implementation,
                                struct speedup_error *error)
{
    const size_t count = design->workload->implementation_count;
    const char *names[SPEEDUP_MAX_IMPLEMENTATIONS];
    for (size_t i = 0; i < count; i++)
        names[i] = design->workload->implementations[i]->name;
    const char *name = "";
    size_t index = 0;
    if (!node_text(node, "an implementation", &name, error))
        return false;
    if (!name_require("implementation", name, names, count, &index, error))
        return NODE_BLAME(node, error);
    *implementation = &design->implementations[index];
    return true;
}

static bool list_implementations(struct design *design, struct speedup_error *error)
{
    const struct node *list = node_find(&design->config.root, "implementations");
    const bool lists_all = !list || design->runner->operations->runs_programs;
    const size_t count = lists_all ? design_default_count(design) : node_length(list);
    if (!lists_all && count == 0)
        return NODE_FAIL(list, error, "the list of implementations is empty");

    for (size_t i = 0; i < count; i++) {
        struct planned_implementation *implementation =
            lists_all ? &design->implementations[i] : NULL;
        if (!lists_all && !find_implementation(design, node_item(list, i), &implementation, error))
            return false;
        if (!lists_all && implementation->is_listed)
            return NODE_FAIL(node_item(list, i), error, "%s is listed twice",
                             implementation->entry->name);
        implementation->is_listed = true;
        design->listed[design->listed_count++] = implementation;
    }
    return true;
}

static bool choose_baseline_and_reference(struct design *design, struct speedup_error *error)
{
    const struct node *baseline = node_find(&design->config.root, "baseline");
    if (design->config.baseline_values)
        baseline = node_find(baseline, "implementation");
    const struct node *reference = node_find(&design->config.root, "reference");
    struct planned_implementation *named = NULL;

    if (baseline && !find_implementation(design, baseline, &named, error))
        return false;
    /* Narrowing the list with --set should not need a second --set for the baseline. */
    const struct node *list = node_find(&design->config.root, "implementations");
    const bool is_outdated = baseline && baseline->line > 0 && list && list->line == 0;
    if (named && !named->is_listed && !is_outdated)
        return NODE_FAIL(baseline, error, "the baseline %s is not among the implementations",
                         baseline->text);
    design->baseline = named && named->is_listed ? named : design->listed[0];

    design->reference =
        design->runner->operations->runs_programs ? design->baseline : design->implementations;
    if (reference && !find_implementation(design, reference, &named, error))
        return false;
    if (reference)
        design->reference = named;
    return true;
}

static bool find_baseline_value(struct design *design, const struct node *entry,
                                struct speedup_error *error)
{
    size_t p = 0;
    if (!name_require("parameter", entry->key, design->formulas.names, design->parameter_count, &p,
                      error))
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

static bool find_baseline_values(struct design *design, struct speedup_error *error)
{
    const struct node *map = design->config.baseline_values;
    for (size_t i = 0; map && i < map->count; i++)
        if (strcmp(map->items[i].key, "implementation") != 0 &&
            !find_baseline_value(design, &map->items[i], error))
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

bool design_build(struct design *design, const struct speedup_workload *const *builtins,
                  struct speedup_error *error)
{
    if (!runner_open(&design->config, builtins, &design->runner, error) ||
        (design->runner->is_provisional && !first_build_load(design->runner, error)))
        return false;
    design->runner->lists = design->lists;
    design->workload = design->runner->workload;
    design->runs_programs = design->runner->operations->runs_programs;
    if (!list_parameters(design, error) || !settle_roles(design, error))
        return false;
    list_columns(design);
    bool ok = describe_implementations(design, error) && list_implementations(design, error) &&
              choose_baseline_and_reference(design, error) && measure_lists(design, error) &&
              extent_count(design, error) &&
              objective_read(&design->config.search, &design->schema, &design->objective, error) &&
              objective_require_direction(&design->config.search, design->objective, error) &&
              typed_paths_anchor(&design->config, design->workload, error);
    for (size_t i = 0; i < design->workload->parameter_count; i++)
        design->lists[i].keeps_spelling = design->runner->operations->runs_programs ||
                                          parameter_set_has(design->runner->inferred_set, i);
    for (size_t i = 0; ok && i < design->parameter_count; i++)
        ok = value_list_expand(&design->config.arena, &design->parameters[i], design->config.folder,
                               &design->lists[i], error);
    const struct formulas *formulas = &design->formulas;
    return ok && find_baseline_values(design, error) &&
           require_values(design, formulas->derived, formulas->derived_count, error) &&
           require_values(design, formulas->conditions, formulas->condition_count, error);
}
