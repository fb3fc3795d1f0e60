#include "plan/record.h"

#include "base/file.h"
#include "base/hash_table.h"
#include "config/yaml_write.h"
#include "machine/describe.h"
#include "results/columns_file.h"
#include "results/format.h"
#include "runner/build/sources.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

struct input_list {
    struct snapshot *snapshot;
    struct hash_table names;
};

/* A program that is missing is left out here, and is its case's error when it is started. */
static bool add_input(void *context, const char *name, const char *path,
                      struct speedup_error *error)
{
    struct input_list *list = context;
    size_t number = 0;
    unsigned long crc = 0;
    if (!file_is_regular(path, R_OK) || hash_table_find(&list->names, name, strlen(name), &number))
        return true;
    if (!hash_table_intern(&list->names, name, error) || !describe_file_crc32(path, &crc, error))
        return false;
    snapshot_add_input(list->snapshot, name, crc);
    return true;
}

static bool add_inputs(const struct design *design, struct snapshot *snapshot,
                       struct speedup_error *error)
{
    struct input_list list = {.snapshot = snapshot};
    bool ok = design->runner->operations->list_files(design->runner, design->lists, add_input,
                                                     &list, error) &&
              sources_list(&design->config, add_input, &list, error);
    for (size_t p = 0; p < design->parameter_count; p++) {
        for (size_t i = 0; ok && i < design->lists[p].count; i++) {
            const struct speedup_value *value = &design->lists[p].values[i];
            ok = !value->path || add_input(&list, value->text, value->path, error);
        }
    }
    hash_table_free(&list.names);
    return ok && buffer_check(&snapshot->files[SNAPSHOT_INPUTS], error);
}

static bool put_implementations(struct design *design, struct speedup_error *error)
{
    struct config *config = &design->config;
    struct node list = {.kind = NODE_LIST, .key = "implementations", .source = config->root.source};
    for (size_t i = 0; i < design->listed_count; i++) {
        const struct node item = {
            .kind = NODE_SCALAR,
            .text = design->listed[i]->entry->name,
            .source = list.source,
        };
        if (!node_append(&config->arena, &list, &item, error))
            return false;
    }
    return node_put(&config->arena, &config->root, &list, error);
}

static bool has_relative_paths(const struct design *design)
{
    if (design->runner->needs_folder)
        return true;
    for (size_t p = 0; p < design->parameter_count; p++)
        for (size_t i = 0; i < design->lists[p].count; i++)
            if (design->lists[p].values[i].path && design->lists[p].values[i].text[0] != '/')
                return true;
    return false;
}

static bool resolve_config(struct design *design, struct speedup_error *error)
{
    struct config *config = &design->config;
    const bool needs_folder = has_relative_paths(design);
    const char *repeats = arena_format(&config->arena, error, "%" PRId64, config->repeats);
    const char *seed = arena_format(&config->arena, error, "%" PRIu64, config->seed);
    return repeats && seed && config_put(config, "name", config->name, error) &&
           config_put(config, "repeats", repeats, error) &&
           config_put(config, "seed", seed, error) &&
           (design->runner->operations->runs_programs || put_implementations(design, error)) &&
           (config->baseline_values ||
            config_put(config, "baseline", design->baseline->entry->name, error)) &&
           config_put(config, "folder", needs_folder ? config->folder : NULL, error) &&
           (!config->published ||
            config_put(config, "published",
                       needs_folder ? config->published : RESULTS_PUBLISHED_FILE, error));
}

bool design_record(struct design *design, struct snapshot *snapshot, struct speedup_error *error)
{
    struct config *config = &design->config;
    if (config->published) {
        const char *path = path_join(&config->arena, config->folder, config->published, error);
        if (!path ||
            !file_read(path, SNAPSHOT_MAX_BYTES, &snapshot->files[SNAPSHOT_PUBLISHED], error))
            return false;
    }
    columns_format(&design->schema, &snapshot->files[SNAPSHOT_COLUMNS]);
    return buffer_check(&snapshot->files[SNAPSHOT_COLUMNS], error) &&
           add_inputs(design, snapshot, error) && resolve_config(design, error) &&
           yaml_write(&config->root, &snapshot->files[SNAPSHOT_CONFIG], error);
}
