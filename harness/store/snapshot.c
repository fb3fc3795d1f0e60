#include "store/snapshot.h"

#include "base/encoding.h"
#include "base/file.h"
#include "config/difference.h"
#include "config/yaml_read.h"
#include "config/yaml_write.h"
#include "store/inputs.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_FILE_BYTES = 64 << 20 };

static const char *const file_names[SNAPSHOT_FILES] = {
    RESULTS_CONFIG_FILE,
    RESULTS_COLUMNS_FILE,
    RESULTS_INPUTS_FILE,
    RESULTS_PUBLISHED_FILE,
};

static bool put_implementations(struct design *design, struct speedup_error *error)
{
    struct config *config = &design->config;
    struct node list = {.kind = NODE_LIST, .key = "implementations", .source = config->root.source};
    for (size_t i = 0; i < design->listed_count; i++) {
        const struct node item = {
            .kind = NODE_SCALAR,
            .text = design->listed[i]->implementation->name,
            .source = list.source,
        };
        if (!node_append(&config->arena, &list, &item, error))
            return false;
    }
    return node_put(&config->arena, &config->root, &list, error);
}

static bool has_relative_paths(const struct design *design)
{
    if (design->is_command || strcmp(design->workload_source, design->config.workload) != 0)
        return true;
    for (size_t p = 0; p < design->parameter_count; p++)
        for (size_t i = 0; i < design->axes[p].count; i++)
            if (design->axes[p].values[i].path && design->axes[p].values[i].text[0] != '/')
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
           (design->is_command || put_implementations(design, error)) &&
           config_put(config, "baseline", design->baseline->implementation->name, error) &&
           config_put(config, "folder", needs_folder ? config->folder : NULL, error) &&
           (!config->published ||
            config_put(config, "published",
                       needs_folder ? config->published : RESULTS_PUBLISHED_FILE, error));
}

bool snapshot_take(struct design *design, struct snapshot *snapshot, struct speedup_error *error)
{
    struct config *config = &design->config;
    if (config->published) {
        const char *path = path_join(&config->arena, config->folder, config->published, error);
        if (!path || !file_read(path, MAX_FILE_BYTES, &snapshot->files[SNAPSHOT_PUBLISHED], error))
            return false;
    }
    columns_format(&design->columns, &snapshot->files[SNAPSHOT_COLUMNS]);
    return buffer_check(&snapshot->files[SNAPSHOT_COLUMNS], error) &&
           inputs_format(design, &snapshot->files[SNAPSHOT_INPUTS], error) &&
           resolve_config(design, error) &&
           yaml_write(&config->root, &snapshot->files[SNAPSHOT_CONFIG], error);
}

bool snapshot_read(const char *folder, struct snapshot *snapshot, struct speedup_error *error)
{
    struct arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < SNAPSHOT_FILES; i++) {
        const char *path = path_join(&arena, folder, file_names[i], error);
        ok = path && ((i != SNAPSHOT_CONFIG && !file_exists(path)) ||
                      encoding_read_file(path, MAX_FILE_BYTES, &snapshot->files[i], error));
    }
    arena_free(&arena);
    return ok;
}

bool snapshot_write(const char *folder, const struct snapshot *snapshot,
                    struct speedup_error *error)
{
    bool ok = folder_create(folder, error);
    for (size_t i = 0; ok && i < SNAPSHOT_FILES; i++)
        if (snapshot->files[i].length > 0)
            ok = file_write_in(folder, file_names[i], &snapshot->files[i], error);
    return ok;
}

bool snapshot_require_equal(const struct snapshot *there, const struct snapshot *here,
                            struct speedup_error *error)
{
    const struct snapshot *sides[] = {there, here};
    struct arena arena = {0};
    struct node configs[2];
    bool ok = true;
    for (size_t i = 0; ok && i < 2; i++)
        ok = yaml_read(&arena, buffer_text(&sides[i]->files[SNAPSHOT_CONFIG]), RESULTS_CONFIG_FILE,
                       true, &configs[i], error);
    ok = ok && node_require_equal(&configs[0], &configs[1], error) &&
         inputs_require_equal(&there->files[SNAPSHOT_INPUTS], &here->files[SNAPSHOT_INPUTS], error);
    arena_free(&arena);
    return ok;
}

void snapshot_free(struct snapshot *snapshot)
{
    for (size_t i = 0; i < SNAPSHOT_FILES; i++)
        buffer_free(&snapshot->files[i]);
}
