#include "runner/plugin/plugin.h"

#include "config/expression.h"
#include "runner/build/builder.h"

static parameter_set named_by_build(const struct runner *runner)
{
    const struct config *config = runner->config;
    const struct placeholders known = placeholders_of(runner->workload, true);
    return placeholders_named_by(&known, config->shared.build) |
           placeholders_named_by(&known, config_node(config, &config->workload));
}

bool built_infer_table(struct runner *runner, struct workload_table *table,
                       struct speedup_error *error)
{
    struct config *config = runner->config;
    runner->is_provisional = true;
    if (!workload_table_infer(table, config, error))
        return false;
    struct placeholders placeholders = placeholders_of(&table->workload, true);
    return builder_try_steps(config->shared.build, &placeholders, &runner->scratch, error) &&
           workload_table_add_implementation(table,
                                             (struct speedup_implementation){.name = "serial"},
                                             named_by_build(runner), &config->arena, error);
}

/* An entry of `params` also reaches the build through what is derived from it. */
static bool add_parameters(const struct config *config, const struct node *map,
                           struct workload_table *table, struct speedup_error *error)
{
    for (size_t i = 0; map && i < map->count; i++) {
        const char *name = map->items[i].key;
        if ((node_has_placeholder(config->shared.build, name) ||
             text_has_placeholder(config->workload, name) ||
             (map == config->params && expression_mentions(config->derived, name))) &&
            !workload_table_add_parameter(table, &map->items[i], true, error))
            return false;
    }
    return true;
}

bool built_extend_table(struct runner *runner, const struct speedup_workload *plugin,
                        struct workload_table *table, struct speedup_error *error)
{
    struct config *config = runner->config;
    workload_table_copy(table, plugin);
    bool ok = add_parameters(config, config->params, table, error) &&
              add_parameters(config, config->derived, table, error);
    const parameter_set threads = parameter_bit(table->workload.parameter_count);
    const parameter_set named = named_by_build(runner);
    for (size_t p = plugin->parameter_count; p < table->workload.parameter_count; p++)
        runner->inferred_set |= parameter_bit(p);
    runner->built_set = named & ~threads;
    for (size_t i = 0; ok && i < plugin->implementation_count; i++)
        ok = workload_table_add_implementation(table, *plugin->implementations[i],
                                               named & workload_table_tuning(table), &config->arena,
                                               error);
    return ok && (tables_check(&table->workload, error) || NODE_BLAME(config->shared.build, error));
}
