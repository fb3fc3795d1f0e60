#include "plan/design.h"

double design_combinations(const struct design *design, parameter_set set)
{
    double count = 1;
    for (size_t p = 0; p < design->parameter_count; p++)
        count *= parameter_set_has(set, p) ? (double)design->lists[p].count : 1;
    return count;
}

const char *design_why_no_device(const struct design *design,
                                 const struct planned_implementation *implementation,
                                 const struct machine *machine)
{
    /* A command that chooses its own device may bring its own loader, or run on other nodes. */
    const struct backend *backend = implementation->backend;
    const bool is_ours = backend_takes_device(backend) || design->runner->operations->has_workers;
    return is_ours ? machine_why_no_device(machine, backend->device) : NULL;
}

void design_add_warnings(const struct design *design, struct buffer *lines)
{
    const struct config *config = &design->config;
    for (size_t i = 0; i < design->listed_count; i++) {
        const char *name = design->listed[i]->entry->name;
        const char *meant = implementation_near_backend(name);
        const struct node *place = config_program(config, name)->node;
        if (meant)
            node_warn(place ? place : config_node(config, &config->workload), lines,
                      "%s is run as a back end that the harness does not know; did you mean '%s'?",
                      name, meant);
    }
    for (size_t p = 0; p < design->parameter_count; p++)
        if (parameter_set_has(design->problem_set, p) && design->lists[p].count > 1 &&
            config_sets_processors(config, design->parameters[p].name))
            node_warn(design->lists[p].node, lines,
                      "%s sets the processors, but each of its values is a problem with its own "
                      "baseline; list it in `tuning` for a scaling study",
                      design->parameters[p].name);
}

void design_free(struct design *design)
{
    if (design->runner)
        runner_close(design->runner);
    evaluator_free(&design->formulas.evaluator);
    config_free(&design->config);
}
