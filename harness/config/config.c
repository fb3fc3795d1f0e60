#include "config/config.h"

#include "config/expression.h"
#include "config/yaml.h"

#include <string.h>

const struct program_config *config_program(const struct config *config, const char *name)
{
    for (size_t i = 0; name && i < config->program_count; i++)
        if (strcmp(config->programs[i].name, name) == 0)
            return &config->programs[i];
    return &config->shared;
}

enum workload_kind workload_kind_of(const char *name)
{
    if (strcmp(name, COMMAND_WORKLOAD) == 0)
        return WORKLOAD_COMMAND;
    return strcmp(name, KERNEL_WORKLOAD) == 0 ? WORKLOAD_KERNEL : WORKLOAD_TABLE;
}

bool programs_share_function(const struct program_config *a, const struct program_config *b)
{
    return node_is_same(a->source, b->source) && node_is_same(a->function, b->function) &&
           node_is_same(a->flags, b->flags) && node_is_same(a->compiler, b->compiler);
}

bool workload_is_plugin(const char *name)
{
    const size_t length = strlen(name);
    return strchr(name, '/') || (length > 3 && strcmp(name + length - 3, ".so") == 0);
}

bool config_is_built_in(const struct config *config)
{
    return !workload_is_plugin(config->workload) && !config_defines_workload(config);
}

bool config_has_build(const struct config *config)
{
    bool found = config->shared.build || config->kind == WORKLOAD_KERNEL;
    for (size_t i = 0; i < config->program_count; i++)
        found = found || config->programs[i].build;
    return found;
}

bool config_has_metrics(const struct config *config)
{
    bool found = config->shared.metrics || config->flops || config->bytes;
    for (size_t i = 0; i < config->program_count; i++)
        found = found || config->programs[i].metrics;
    return found;
}

bool config_sets_processors(const struct config *config, const char *parameter)
{
    const struct node *derived = config->derived;
    /* From the last derived parameter back, as each depends only on those before it. */
    bool sets[YAML_MAX_KEYS] = {false};
    for (size_t i = derived ? derived->count : 0;; i--) {
        const char *name = i > 0 ? derived->items[i - 1].key : parameter;
        bool found = false;
        for (size_t j = 0; j < config->program_count; j++)
            found = found || expression_mentions(config->programs[j].processors, name);
        for (size_t j = i; derived && j < derived->count; j++)
            found = found || (sets[j] && expression_mentions(&derived->items[j], name));
        if (i == 0)
            return found;
        sets[i - 1] = found;
    }
}

void config_free(struct config *config)
{
    arena_free(&config->arena);
    *config = (struct config){0};
}
