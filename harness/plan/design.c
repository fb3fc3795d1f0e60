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

/* The one of several implementations that names a parameter, if no other key does; or NULL. */
static const char *sole_user(const struct design *design, const char *parameter)
{
    const struct config *config = &design->config;
    const struct program_config *shared = &config->shared;
    const struct node *const others[] = {shared->build, shared->before, shared->input,
                                         shared->time,  shared->check,  shared->metrics};
    const char *user = NULL;
    size_t count = 0;
    for (size_t i = 0; i < SPEEDUP_COUNT(others); i++)
        if (node_has_placeholder(others[i], parameter))
            return NULL;
    for (size_t i = 0; config->derived && i < config->derived->count; i++)
        if (expression_mentions(&config->derived->items[i], parameter))
            return NULL;
    for (size_t i = 0; config->kind == WORKLOAD_COMMAND && i < design->listed_count; i++) {
        const char *name = design->listed[i]->entry->name;
        if (node_has_placeholder(config_program(config, name)->node, parameter)) {
            user = name;
            count++;
        }
    }
    return count == 1 && design->listed_count > 1 ? user : NULL;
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
    for (size_t p = 0; p < design->parameter_count; p++) {
        const char *name = design->parameters[p].name;
        if (!parameter_set_has(design->problem_set, p) || design->lists[p].count < 2)
            continue;
        const char *user = sole_user(design, name);
        if (config_sets_processors(config, name))
            node_warn(design->lists[p].node, lines,
                      "%s sets the processors, but each of its values is a problem with its own "
                      "baseline; list it in `tuning` for a scaling study",
                      name);
        else if (user)
            node_warn(design->lists[p].node, lines,
                      "only %s names %s, yet the others are run again for each of its values; if "
                      "it changes only the speed, add `tuning: [%s]`, and if it counts ranks, also "
                      "give %s `processors: %s`",
                      user, name, name, user, name);
    }
}

void design_free(struct design *design)
{
    if (design->runner)
        runner_close(design->runner);
    evaluator_free(&design->formulas.evaluator);
    config_free(&design->config);
}
