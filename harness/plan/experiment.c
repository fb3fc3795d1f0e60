#include "plan/experiment.h"

#include "base/file.h"
#include "base/name.h"
#include "catalog/catalog.h"

#include <string.h>

static bool find_workload(struct experiment *experiment,
                          const struct speedup_workload *const *builtins,
                          struct speedup_error *error)
{
    struct config *config = &experiment->config;
    experiment->workload_source = config->workload;
    experiment->is_command = strcmp(config->workload, COMMAND_WORKLOAD) == 0;
    if (experiment->is_command) {
        experiment->workload = &experiment->command.workload;
        return command_read(config, &experiment->command, error);
    }
    if (catalog_is_plugin(config->workload))
        experiment->workload_source =
            path_join(&config->arena, config->folder, config->workload, error);
    return experiment->workload_source &&
           (catalog_find(builtins, experiment->workload_source, &experiment->workload, error) ||
            NODE_BLAME(node_find(&config->root, "workload"), error)) &&
           command_refuse_keys(config, error);
}

static void list_columns(struct experiment *experiment)
{
    const struct speedup_workload *workload = experiment->workload;
    for (size_t i = 0; i < workload->parameter_count; i++)
        experiment->parameters[i] = workload->parameters[i];
    experiment->parameters[workload->parameter_count] = threads_parameter;
    experiment->parameter_count = workload->parameter_count + 1;

    struct columns *columns = &experiment->columns;
    columns->step_name = workload->step_name ? workload->step_name : "";
    columns->work_unit = workload->work_unit ? workload->work_unit : "";
    columns->parameter_count = experiment->parameter_count;
    columns->output_count = workload->column_count;
    for (size_t i = 0; i < columns->parameter_count; i++) {
        const struct speedup_parameter *parameter = &experiment->parameters[i];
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

/* A path typed after --set means what it does to the shell, if such a file exists. */
static bool anchor_typed_paths(struct arena *arena, const struct speedup_parameter *parameter,
                               struct node *entry, struct speedup_error *error)
{
    if (parameter->type != SPEEDUP_PATH || entry->line > 0)
        return true;
    for (size_t i = 0; i < node_length(entry); i++) {
        struct node *item = entry->kind == NODE_LIST ? &entry->items[i] : entry;
        if (item->kind != NODE_SCALAR || item->text[0] == '/' || !file_exists(item->text) ||
            name_find(item->text, parameter->choices, name_count(parameter->choices)) >= 0)
            continue;
        item->text = path_absolute(arena, item->text, error);
        if (!item->text)
            return false;
    }
    return true;
}

static bool measure_axes(struct experiment *experiment, struct speedup_error *error)
{
    const struct node *params = node_find(&experiment->config.root, "params");
    const char *names[SPEEDUP_MAX_PARAMETERS];
    for (size_t i = 0; i < experiment->parameter_count; i++)
        names[i] = experiment->parameters[i].name;

    for (size_t i = 0; params && i < params->count; i++) {
        struct node *entry = &params->items[i];
        size_t index = 0;
        if (!name_require("parameter", entry->key, names, experiment->parameter_count, &index,
                          error))
            return NODE_BLAME(entry, error);
        if (!anchor_typed_paths(&experiment->config.arena, &experiment->parameters[index], entry,
                                error))
            return false;
    }
    for (size_t i = 0; i < experiment->parameter_count; i++)
        if (!axis_measure(&experiment->parameters[i], node_find(params, names[i]),
                          &experiment->axes[i], error))
            return false;
    return true;
}

static bool describe_contenders(struct experiment *experiment, struct speedup_error *error)
{
    for (size_t i = 0; i < experiment->workload->implementation_count; i++) {
        const struct speedup_implementation *implementation =
            experiment->workload->implementations[i];
        struct contender *contender = &experiment->contenders[i];
        *contender = (struct contender){.implementation = implementation, .index = i};
        if (!implementation_backend(implementation->name, &contender->backend, error))
            return false;
        for (size_t p = 0; p < experiment->parameter_count; p++)
            contender->uses[p] = name_find(experiment->parameters[p].name, implementation->tuning,
                                           name_count(implementation->tuning)) >= 0;
        if (contender->backend == BACKEND_OPENMP)
            contender->uses[experiment_threads_index(experiment)] = true;
    }
    return true;
}

static bool find_contender(struct experiment *experiment, const struct node *node,
                           struct contender **contender, struct speedup_error *error)
{
    const size_t count = experiment->workload->implementation_count;
    const char *names[SPEEDUP_MAX_IMPLEMENTATIONS];
    for (size_t i = 0; i < count; i++)
        names[i] = experiment->workload->implementations[i]->name;
    const char *name = "";
    size_t index = 0;
    if (!node_text(node, "an implementation", &name, error))
        return false;
    if (!name_require("implementation", name, names, count, &index, error))
        return NODE_BLAME(node, error);
    *contender = &experiment->contenders[index];
    return true;
}

/* Marks the listed ones with a case count of 1, which count_cases multiplies out. */
static bool list_contenders(struct experiment *experiment, struct speedup_error *error)
{
    const struct node *list = node_find(&experiment->config.root, "implementations");
    const bool lists_all = !list || experiment->is_command;
    const size_t count = lists_all ? experiment->workload->implementation_count : node_length(list);
    if (!lists_all && count == 0)
        return NODE_FAIL(list, error, "the list of implementations is empty");

    for (size_t i = 0; i < count; i++) {
        struct contender *contender = lists_all ? &experiment->contenders[i] : NULL;
        if (!lists_all && !find_contender(experiment, node_item(list, i), &contender, error))
            return false;
        if (!lists_all && contender->case_count > 0)
            return NODE_FAIL(node_item(list, i), error, "%s is listed twice",
                             contender->implementation->name);
        contender->case_count = 1;
        experiment->listed[experiment->listed_count++] = contender;
    }
    return true;
}

static bool choose_baseline_and_reference(struct experiment *experiment,
                                          struct speedup_error *error)
{
    const struct node *baseline = node_find(&experiment->config.root, "baseline");
    const struct node *reference = node_find(&experiment->config.root, "reference");
    struct contender *named = NULL;

    if (baseline && !find_contender(experiment, baseline, &named, error))
        return false;
    /* Narrowing the list with --set should not need a second --set for the baseline. */
    const struct node *list = node_find(&experiment->config.root, "implementations");
    const bool is_outdated = baseline && baseline->line > 0 && list && list->line == 0;
    if (named && named->case_count == 0 && !is_outdated)
        return NODE_FAIL(baseline, error, "the baseline %s is not among the implementations",
                         baseline->text);
    experiment->baseline = named && named->case_count > 0 ? named : experiment->listed[0];

    experiment->reference = experiment->is_command ? experiment->baseline : experiment->contenders;
    if (reference && !find_contender(experiment, reference, &named, error))
        return false;
    if (reference)
        experiment->reference = named;
    return true;
}

static bool count_cases(struct experiment *experiment, struct speedup_error *error)
{
    double problems = 1;
    double cases[SPEEDUP_MAX_IMPLEMENTATIONS];
    double cases_per_problem = 0;
    const struct axis *longest = experiment->axes;
    for (size_t p = 0; p < experiment->parameter_count; p++) {
        if (experiment->parameters[p].role == SPEEDUP_PROBLEM)
            problems *= (double)experiment->axes[p].count;
        longest = experiment->axes[p].count > longest->count ? &experiment->axes[p] : longest;
    }
    for (size_t i = 0; i < experiment->workload->implementation_count; i++) {
        cases[i] = (double)experiment->contenders[i].case_count;
        for (size_t p = 0; p < experiment->parameter_count; p++)
            cases[i] *= experiment->contenders[i].uses[p] ? (double)experiment->axes[p].count : 1;
        cases_per_problem += cases[i];
    }
    if (problems * cases_per_problem > MAX_CASES)
        return NODE_FAIL(longest->node, error,
                         "the sweep has %.0f cases, more than the limit of %d; its longest axis is "
                         "%s, with %zu values",
                         problems * cases_per_problem, MAX_CASES, longest->node->key,
                         longest->count);

    for (size_t i = 0; i < experiment->workload->implementation_count; i++)
        experiment->contenders[i].case_count = (size_t)cases[i];
    experiment->problem_count = (size_t)problems;
    experiment->cases_per_problem = (size_t)cases_per_problem;
    return true;
}

bool experiment_build(struct experiment *experiment, const struct speedup_workload *const *builtins,
                      struct speedup_error *error)
{
    if (!find_workload(experiment, builtins, error))
        return false;
    list_columns(experiment);
    bool ok = describe_contenders(experiment, error) && list_contenders(experiment, error) &&
              choose_baseline_and_reference(experiment, error) && measure_axes(experiment, error) &&
              count_cases(experiment, error);
    for (size_t i = 0; ok && i < experiment->parameter_count; i++)
        ok = axis_expand(&experiment->config.arena, &experiment->parameters[i],
                         experiment->config.folder, &experiment->axes[i], error);
    return ok;
}

void experiment_free(struct experiment *experiment)
{
    command_free(&experiment->command);
    config_free(&experiment->config);
}
