#include "plan/typed_paths.h"

#include "base/file.h"
#include "base/name.h"

#include <string.h>

struct relative_paths {
    struct node **typed; /* those that start in the current folder */
    size_t typed_count;
    bool has_others; /* that start in the config's */
};

static bool is_relative_path(const struct speedup_parameter *parameter, const struct node *item)
{
    return parameter->type == SPEEDUP_PATH && item->kind == NODE_SCALAR && item->text[0] != '/' &&
           name_find(item->text, parameter->choices, name_count(parameter->choices)) < 0;
}

static bool add_paths(struct arena *arena, const struct speedup_parameter *parameter,
                      struct node *entry, struct relative_paths *paths, struct speedup_error *error)
{
    for (size_t i = 0; i < node_length(entry); i++) {
        struct node *item = entry->kind == NODE_LIST ? &entry->items[i] : entry;
        if (!is_relative_path(parameter, item))
            continue;
        if (entry->line > 0 || !file_exists(item->text)) {
            paths->has_others = true;
            continue;
        }
        paths->typed =
            arena_grow(arena, paths->typed, paths->typed_count, sizeof *paths->typed, error);
        if (!paths->typed)
            return false;
        paths->typed[paths->typed_count++] = item;
    }
    return true;
}

static bool find_paths(struct config *config, const struct speedup_workload *workload,
                       struct relative_paths *paths, struct speedup_error *error)
{
    const struct node *params = node_find(&config->root, "params");
    *paths = (struct relative_paths){.has_others = workload_is_plugin(config->workload)};
    for (size_t i = 0; params && i < params->count; i++)
        for (size_t p = 0; p < workload->parameter_count; p++)
            if (strcmp(params->items[i].key, workload->parameters[p].name) == 0 &&
                !add_paths(&config->arena, &workload->parameters[p], &params->items[i], paths,
                           error))
                return false;
    return true;
}

static bool move_config(struct config *config, const char *folder, struct speedup_error *error)
{
    const char *former = config->folder;
    config->folder = folder;
    if (!config->published)
        return true;
    config->published = path_join(&config->arena, former, config->published, error);
    return config->published != NULL;
}

bool typed_paths_anchor(struct config *config, const struct speedup_workload *workload,
                        struct speedup_error *error)
{
    struct relative_paths paths;
    if (!find_paths(config, workload, &paths, error))
        return false;
    if (paths.typed_count == 0)
        return true;
    const char *here = path_absolute(&config->arena, ".", error);
    if (!here)
        return false;
    if (strcmp(here, config->folder) == 0)
        return true;
    if (!paths.has_others)
        return move_config(config, here, error);

    for (size_t i = 0; i < paths.typed_count; i++) {
        paths.typed[i]->text = path_absolute(&config->arena, paths.typed[i]->text, error);
        if (!paths.typed[i]->text)
            return false;
    }
    return true;
}
