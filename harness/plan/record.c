/* The files that describe a design in its result folder. */
#include "plan/design.h"

#include "base/file.h"
#include "base/hash_table.h"
#include "results/checksums.h"
#include "results/columns_file.h"
#include "results/format.h"

#include <string.h>
#include <unistd.h>

/* A program that is missing is left out here, and is its case's error when it is started. */
static bool add_input(struct snapshot *snapshot, struct hash_table *names, const char *name,
                      const char *path, struct speedup_error *error)
{
    struct checksum row = {.file = name};
    if (!file_is_regular(path, R_OK) || hash_table_has(names, name))
        return true;
    if (!hash_table_intern(names, name, error) || !checksum_of_file(path, &row.crc, error))
        return false;
    checksums_add_row(&snapshot->files[SNAPSHOT_INPUTS], row, false);
    return true;
}

/* Records the checksums of the input files. Sets *needs_folder if a value is a relative path. */
static bool add_inputs(const struct design *design, struct snapshot *snapshot, bool *needs_folder,
                       struct speedup_error *error)
{
    struct hash_table names = {0};
    struct file_list files = {0};
    bool ok = runner_list_files(design->runner, &files, error);
    for (size_t i = 0; ok && i < files.count; i++)
        ok = add_input(snapshot, &names, files.items[i].name, files.items[i].path, error);
    for (size_t p = 0; p < design->parameter_count; p++) {
        for (size_t i = 0; ok && i < design->lists[p].count; i++) {
            const struct speedup_value *value = &design->lists[p].values[i];
            ok = !value->path || add_input(snapshot, &names, value->text, value->path, error);
            *needs_folder |= value->path && value->text[0] != '/';
        }
    }
    hash_table_free(&names);
    arena_free(&files.arena);
    return ok && buffer_check(&snapshot->files[SNAPSHOT_INPUTS], error);
}

static bool add_config(const struct design *design, bool needs_folder, struct buffer *text,
                       struct speedup_error *error)
{
    const struct config *config = &design->config;
    const char *names[SPEEDUP_MAX_IMPLEMENTATIONS];
    for (size_t i = 0; i < design->listed_count; i++)
        names[i] = design->listed[i]->entry->name;
    const struct config_defaults settled = {
        .implementations = {names, design->listed_count},
        .baseline = design->baseline->entry->name,
        .folder = needs_folder ? config->folder : NULL,
        .published =
            config->published && !needs_folder ? RESULTS_PUBLISHED_FILE : config->published,
    };
    return config_format(config, &settled, text, error);
}

bool design_record(const struct design *design, struct snapshot *snapshot,
                   struct speedup_error *error)
{
    const struct config *config = &design->config;
    bool needs_folder = design->runner->needs_folder;
    if (config->published &&
        !file_read(path_in(config->folder, config->published).text, SNAPSHOT_MAX_BYTES,
                   &snapshot->files[SNAPSHOT_PUBLISHED], error))
        return false;
    columns_format(&design->schema, &snapshot->files[SNAPSHOT_COLUMNS]);
    return buffer_check(&snapshot->files[SNAPSHOT_COLUMNS], error) &&
           add_inputs(design, snapshot, &needs_folder, error) &&
           add_config(design, needs_folder, &snapshot->files[SNAPSHOT_CONFIG], error);
}
