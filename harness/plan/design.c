#include "plan/design.h"

#include "base/file.h"
#include "base/name.h"
#include "loader/loader.h"
#include "plan/typed_paths.h"

#include <string.h>

static bool find_workload(struct design *design, const struct speedup_workload *const *builtins,
                          struct speedup_error *error)
{
    struct config *config = &design->config;
    design->workload_source = config->workload;
    design->is_command = strcmp(config->workload, COMMAND_WORKLOAD) == 0;
    if (design->is_command) {
        design->workload = &design->command.workload;
        return command_read(config, &design->command, error);
    }
    if (loader_is_plugin(config->workload))
        design->workload_source =
            path_join(&config->arena, config->folder, config->workload, error);
    return design->workload_source &&
           (loader_find(builtins, design->workload_source, &design->workload, error) ||
            NODE_BLAME(node_find(&config->root, "workload"), error)) &&
           command_refuse_keys(config, error);
}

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

static bool measure_axes(struct design *design, struct speedup_error *error)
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
        if (!axis_measure(&design->parameters[i], node_find(params, names[i]), &design->axes[i],
                          error))
            return false;
    return true;
}

static bool describe_contenders(struct design *design, struct speedup_error *error)
{
    for (size_t i = 0; i < design->workload->implementation_count; i++) {
        const struct speedup_implementation *implementation = design->workload->implementations[i];
        struct contender *contender = &design->contenders[i];
        *contender = (struct contender){.implementation = implementation, .index = i};
        if (!implementation_backend(implementation->name, &contender->backend, error))
            return false;
        for (size_t p = 0; p < design->parameter_count; p++)
            contender->uses[p] = name_find(design->parameters[p].name, implementation->tuning,
                                           name_count(implementation->tuning)) >= 0;
        if (contender->backend == BACKEND_OPENMP)
            contender->uses[design_threads_index(design)] = true;
    }
    return true;
}

static bool find_contender(struct design *design, const struct node *node,
                           struct contender **contender, struct speedup_error *error)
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
    *contender = &design->contenders[index];
    return true;
}

/* Marks the listed ones with a case count of 1, which count_cases multiplies out. */
static bool list_contenders(struct design *design, struct speedup_error *error)
{
    const struct node *list = node_find(&design->config.root, "implementations");
    const bool lists_all = !list || design->is_command;
    const size_t count = lists_all ? design->workload->implementation_count : node_length(list);
    if (!lists_all && count == 0)
        return NODE_FAIL(list, error, "the list of implementations is empty");

    for (size_t i = 0; i < count; i++) {
        struct contender *contender = lists_all ? &design->contenders[i] : NULL;
        if (!lists_all && !find_contender(design, node_item(list, i), &contender, error))
            return false;
        if (!lists_all && contender->case_count > 0)
            return NODE_FAIL(node_item(list, i), error, "%s is listed twice",
                             contender->implementation->name);
        contender->case_count = 1;
        design->listed[design->listed_count++] = contender;
    }
    return true;
}

static bool choose_baseline_and_reference(struct design *design, struct speedup_error *error)
{
    const struct node *baseline = node_find(&design->config.root, "baseline");
    const struct node *reference = node_find(&design->config.root, "reference");
    struct contender *named = NULL;

    if (baseline && !find_contender(design, baseline, &named, error))
        return false;
    /* Narrowing the list with --set should not need a second --set for the baseline. */
    const struct node *list = node_find(&design->config.root, "implementations");
    const bool is_outdated = baseline && baseline->line > 0 && list && list->line == 0;
    if (named && named->case_count == 0 && !is_outdated)
        return NODE_FAIL(baseline, error, "the baseline %s is not among the implementations",
                         baseline->text);
    design->baseline = named && named->case_count > 0 ? named : design->listed[0];

    design->reference = design->is_command ? design->baseline : design->contenders;
    if (reference && !find_contender(design, reference, &named, error))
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
    const struct axis *longest = design->axes;
    for (size_t p = 0; p < design->parameter_count; p++) {
        if (design->parameters[p].role == SPEEDUP_PROBLEM)
            problems *= (double)design->axes[p].count;
        longest = design->axes[p].count > longest->count ? &design->axes[p] : longest;
    }
    for (size_t i = 0; i < design->workload->implementation_count; i++) {
        cases[i] = (double)design->contenders[i].case_count;
        for (size_t p = 0; p < design->parameter_count; p++)
            cases[i] *= design->contenders[i].uses[p] ? (double)design->axes[p].count : 1;
        cases_per_problem += cases[i];
    }
    if (problems * cases_per_problem > MAX_CASES)
        return NODE_FAIL(longest->node, error,
                         "the sweep has %.0f cases, more than the limit of %d; its longest axis is "
                         "%s, with %zu values",
                         problems * cases_per_problem, MAX_CASES, longest->node->key,
                         longest->count);

    for (size_t i = 0; i < design->workload->implementation_count; i++)
        design->contenders[i].case_count = (size_t)cases[i];
    design->problem_count = (size_t)problems;
    design->cases_per_problem = (size_t)cases_per_problem;
    return true;
}

bool design_build(struct design *design, const struct speedup_workload *const *builtins,
                  struct speedup_error *error)
{
    if (!find_workload(design, builtins, error))
        return false;
    list_columns(design);
    bool ok = describe_contenders(design, error) && list_contenders(design, error) &&
              choose_baseline_and_reference(design, error) && measure_axes(design, error) &&
              count_cases(design, error) &&
              typed_paths_anchor(&design->config, design->workload, error);
    for (size_t i = 0; ok && i < design->parameter_count; i++)
        ok = axis_expand(&design->config.arena, &design->parameters[i], design->config.folder,
                         &design->axes[i], error);
    return ok;
}

void design_free(struct design *design)
{
    command_free(&design->command);
    config_free(&design->config);
}
