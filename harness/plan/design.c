#include "plan/design.h"

#include "base/name.h"
#include "plan/typed_paths.h"

static void list_columns(struct design *design)
{
    const struct speedup_workload *workload = design->workload;
    for (size_t i = 0; i < workload->parameter_count; i++)
        design->parameters[i] = workload->parameters[i];
    design->parameters[workload->parameter_count] = threads_parameter;
    design->parameter_count = workload->parameter_count + 1;

    struct columns *columns = &design->columns;
    columns->step_name = workload->step_name ? workload->step_name : "";
    columns->work_unit = workload->work_unit ? workload->work_unit : "";
    columns->parameter_count = design->parameter_count;
    columns->output_count = workload->column_count;
    for (size_t i = 0; i < columns->parameter_count; i++) {
        const struct speedup_parameter *parameter = &design->parameters[i];
        const enum column_role role =
            parameter->role == SPEEDUP_TUNING ? COLUMN_TUNING : COLUMN_PROBLEM;
        columns->parameters[i] = (struct column){parameter->name, role, parameter->type, "", 0};
    }
    for (size_t i = 0; i < columns->output_count; i++) {
        const struct speedup_column *output = &workload->columns[i];
        const enum column_role role = output->role == SPEEDUP_FACT ? COLUMN_FACT : COLUMN_RESULT;
        columns->outputs[i] = (struct column){output->name, role, output->type,
                                              output->unit ? output->unit : "", output->tolerance};
    }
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

static bool describe_implementations(struct design *design, struct speedup_error *error)
{
    for (size_t i = 0; i < design->workload->implementation_count; i++) {
        const struct speedup_implementation *entry = design->workload->implementations[i];
        struct planned_implementation *implementation = &design->implementations[i];
        *implementation = (struct planned_implementation){.entry = entry, .index = i};
        if (!implementation_backend(entry->name, &implementation->backend, error))
            return false;
        for (size_t p = 0; p < design->parameter_count; p++)
            implementation->uses[p] = name_find(design->parameters[p].name, entry->tuning,
                                                name_count(entry->tuning)) >= 0;
        if (implementation->backend->has_team)
            implementation->uses[design_threads_index(design)] = true;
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

/* Marks the listed ones with a case count of 1, which count_cases multiplies out. */
static bool list_implementations(struct design *design, struct speedup_error *error)
{
    const struct node *list = node_find(&design->config.root, "implementations");
    const bool lists_all = !list || design->runner->operations->runs_programs;
    const size_t count = lists_all ? design->workload->implementation_count : node_length(list);
    if (!lists_all && count == 0)
        return NODE_FAIL(list, error, "the list of implementations is empty");

    for (size_t i = 0; i < count; i++) {
        struct planned_implementation *implementation =
            lists_all ? &design->implementations[i] : NULL;
        if (!lists_all && !find_implementation(design, node_item(list, i), &implementation, error))
            return false;
        if (!lists_all && implementation->case_count > 0)
            return NODE_FAIL(node_item(list, i), error, "%s is listed twice",
                             implementation->entry->name);
        implementation->case_count = 1;
        design->listed[design->listed_count++] = implementation;
    }
    return true;
}

static bool choose_baseline_and_reference(struct design *design, struct speedup_error *error)
{
    const struct node *baseline = node_find(&design->config.root, "baseline");
    const struct node *reference = node_find(&design->config.root, "reference");
    struct planned_implementation *named = NULL;

    if (baseline && !find_implementation(design, baseline, &named, error))
        return false;
    /* Narrowing the list with --set should not need a second --set for the baseline. */
    const struct node *list = node_find(&design->config.root, "implementations");
    const bool is_outdated = baseline && baseline->line > 0 && list && list->line == 0;
    if (named && named->case_count == 0 && !is_outdated)
        return NODE_FAIL(baseline, error, "the baseline %s is not among the implementations",
                         baseline->text);
    design->baseline = named && named->case_count > 0 ? named : design->listed[0];

    design->reference =
        design->runner->operations->runs_programs ? design->baseline : design->implementations;
    if (reference && !find_implementation(design, reference, &named, error))
        return false;
    if (reference)
        design->reference = named;
    return true;
}

static bool count_cases(struct design *design, struct speedup_error *error)
{
    double problems = 1;
    double cases[SPEEDUP_MAX_IMPLEMENTATIONS];
    double cases_per_problem = 0;
    const struct value_list *longest = design->lists;
    for (size_t p = 0; p < design->parameter_count; p++) {
        if (design->parameters[p].role == SPEEDUP_PROBLEM)
            problems *= (double)design->lists[p].count;
        longest = design->lists[p].count > longest->count ? &design->lists[p] : longest;
    }
    for (size_t i = 0; i < design->workload->implementation_count; i++) {
        cases[i] = (double)design->implementations[i].case_count;
        for (size_t p = 0; p < design->parameter_count; p++)
            cases[i] *= design->implementations[i].uses[p] ? (double)design->lists[p].count : 1;
        cases_per_problem += cases[i];
    }
    if (problems * cases_per_problem > MAX_CASES)
        return NODE_FAIL(longest->node, error,
                         "the sweep has %.0f cases, more than the limit of %d; its longest axis is "
                         "%s, with %zu values",
                         problems * cases_per_problem, MAX_CASES, longest->node->key,
                         longest->count);

    for (size_t i = 0; i < design->workload->implementation_count; i++)
        design->implementations[i].case_count = (size_t)cases[i];
    design->problem_count = (size_t)problems;
    design->cases_per_problem = (size_t)cases_per_problem;
    return true;
}

bool design_build(struct design *design, const struct speedup_workload *const *builtins,
                  struct speedup_error *error)
{
    if (!runner_open(&design->config, builtins, &design->runner, error))
        return false;
    design->workload = design->runner->workload;
    list_columns(design);
    bool ok = describe_implementations(design, error) && list_implementations(design, error) &&
              choose_baseline_and_reference(design, error) && measure_lists(design, error) &&
              count_cases(design, error) &&
              typed_paths_anchor(&design->config, design->workload, error);
    for (size_t i = 0; ok && i < design->parameter_count; i++)
        ok = value_list_expand(&design->config.arena, &design->parameters[i], design->config.folder,
                               &design->lists[i], error);
    return ok;
}

void design_add_warnings(const struct design *design, struct buffer *lines)
{
    const struct node *list = node_find(&design->config.root, "implementations");
    for (size_t i = 0; i < design->listed_count; i++) {
        const char *name = design->listed[i]->entry->name;
        const char *meant = implementation_near_backend(name);
        const struct node *place = node_find(list, name);
        if (meant)
            node_warn(place ? place : node_find(&design->config.root, "workload"), lines,
                      "%s is run as a back end that the harness does not know; did you mean '%s'?",
                      name, meant);
    }
}

void design_free(struct design *design)
{
    if (design->runner)
        runner_close(design->runner);
    config_free(&design->config);
}
