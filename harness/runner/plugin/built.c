#include "runner/plugin/built.h"

#include "base/file.h"
#include "base/name.h"
#include "runner/build/recipe.h"
#include "runner/command/parameters.h"
#include "runner/plugin/tables.h"

const char *built_path(struct arena *arena, const struct config *config,
                       struct placeholders placeholders, struct speedup_error *error)
{
    struct buffer name = {0};
    const bool ok = placeholders_expand(&placeholders, config->workload, &name, error) ||
                    NODE_BLAME(node_find(&config->root, "workload"), error);
    const char *path = ok ? path_join(arena, config->folder, buffer_text(&name), error) : NULL;
    buffer_free(&name);
    return path;
}

static bool is_for_build(const struct config *config, const char *name)
{
    return placeholder_is_within(recipe_find(config, NULL), name) ||
           placeholder_is_in(config->workload, name);
}

bool built_open(struct runner *runner, struct speedup_workload *workload,
                struct speedup_error *error)
{
    struct config *config = runner->config;
    struct arena *arena = &config->arena;
    struct speedup_implementation *entry = arena_array(arena, 1, sizeof *entry, error);
    const struct speedup_implementation **table = arena_array(arena, 1, sizeof *table, error);
    const char **tuning = arena_array(arena, SPEEDUP_MAX_PARAMETERS + 1, sizeof *tuning, error);
    if (!entry || !table || !tuning || !command_read_parameters(config, workload, error))
        return false;
    *entry = (struct speedup_implementation){.name = "serial", .tuning = tuning};
    *table = entry;
    workload->name = config->workload;
    workload->implementations = table;
    workload->implementation_count = 1;
    runner->is_provisional = true;
    struct placeholders known;
    command_placeholders(workload, &known);
    for (size_t p = 0; p <= workload->parameter_count; p++)
        if (is_for_build(config, known.names[p]))
            *tuning++ = known.names[p];
    (void)recipe_offer_folder(&known, NULL);
    return recipe_scan(recipe_find(config, NULL), workload, &known, error);
}

static bool add_parameters(struct runner *runner, const struct node *map, bool are_derived,
                           struct speedup_workload *workload, struct speedup_parameter *parameters,
                           struct speedup_error *error)
{
    const struct config *config = runner->config;
    for (size_t i = 0; map && i < map->count; i++) {
        const struct node *entry = &map->items[i];
        struct placeholders known;
        command_placeholders(workload, &known);
        if (name_find(entry->key, known.names, known.count) >= 0 ||
            !(is_for_build(config, entry->key) ||
              (!are_derived && expression_mentions(config->derived, entry->key))))
            continue;
        if (!command_add_parameter(entry, workload, parameters, error))
            return false;
        parameters[workload->parameter_count - 1].role = SPEEDUP_TUNING;
        runner->inferred_set |= parameter_bit(workload->parameter_count - 1);
    }
    return true;
}

static bool extend_implementation(struct runner *runner, const struct speedup_workload *workload,
                                  struct speedup_implementation *implementation,
                                  struct speedup_error *error)
{
    struct placeholders known;
    command_placeholders(workload, &known);
    size_t count = name_count(implementation->tuning);
    const char **tuning =
        arena_array(&runner->config->arena, count + known.count, sizeof *tuning, error);
    if (!tuning)
        return false;
    for (size_t i = 0; i < count; i++)
        tuning[i] = implementation->tuning[i];
    for (size_t p = 0; p <= workload->parameter_count; p++) {
        if (!is_for_build(runner->config, known.names[p]))
            continue;
        if (p < workload->parameter_count)
            runner->built_set |= parameter_bit(p);
        if (p == workload->parameter_count || workload->parameters[p].role == SPEEDUP_TUNING)
            tuning[count++] = known.names[p];
    }
    implementation->tuning = tuning;
    return true;
}

bool built_extend_tables(struct runner *runner, struct speedup_workload *workload,
                         struct speedup_error *error)
{
    struct config *config = runner->config;
    struct arena *arena = &config->arena;
    const size_t count = workload->implementation_count;
    struct speedup_parameter *parameters =
        arena_array(arena, SPEEDUP_MAX_PARAMETERS, sizeof *parameters, error);
    struct speedup_implementation *entries = arena_array(arena, count, sizeof *entries, error);
    const struct speedup_implementation **table = arena_array(arena, count, sizeof *table, error);
    if (!parameters || !entries || !table)
        return false;
    for (size_t p = 0; p < workload->parameter_count; p++)
        parameters[p] = workload->parameters[p];
    workload->parameters = parameters;
    bool ok = add_parameters(runner, node_find(&config->root, "params"), false, workload,
                             parameters, error) &&
              add_parameters(runner, config->derived, true, workload, parameters, error);
    for (size_t i = 0; ok && i < count; i++) {
        entries[i] = *workload->implementations[i];
        table[i] = &entries[i];
        ok = extend_implementation(runner, workload, &entries[i], error);
    }
    workload->implementations = table;
    return ok && (tables_check(workload, error) || NODE_BLAME(recipe_find(config, NULL), error));
}
