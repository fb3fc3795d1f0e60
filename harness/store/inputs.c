#include "store/inputs.h"

#include "base/csv.h"
#include "base/file.h"
#include "base/process.h"
#include "loader/loader.h"
#include "machine/describe.h"

#include <string.h>
#include <unistd.h>

/* A program that is missing is left out here, and is its case's error when it is started. */
static bool add_file(const char *name, const char *path, struct buffer *text,
                     struct speedup_error *error)
{
    unsigned long crc = 0;
    if (!file_exists(path) || access(path, R_OK) != 0)
        return true;
    if (!describe_file_crc32(path, &crc, error))
        return false;
    buffer_format(text, "%s0x%08lx,", text->length ? "" : "crc32,file\n", crc);
    csv_add_text(text, name);
    csv_end_row(text);
    return buffer_check(text, error);
}

static bool add_relative_file(const char *folder, const char *name, struct buffer *text,
                              struct speedup_error *error)
{
    struct arena arena = {0};
    const char *path = path_join(&arena, folder, name, error);
    const bool ok = path && add_file(name, path, text, error);
    arena_free(&arena);
    return ok;
}

/* A program from the PATH is often an interpreter, and then its first argument is the script.
 * Other arguments may be files that the program writes, so they are left alone. */
static bool add_program(const char *folder, const struct node *run, struct buffer *text,
                        struct speedup_error *error)
{
    const char *name = run->items[0].text;
    char path[PATH_MAX];
    if (strchr(name, '/'))
        return add_relative_file(folder, name, text, error);
    return (!process_find(name, path) || add_file(name, path, text, error)) &&
           (run->count < 2 || add_relative_file(folder, run->items[1].text, text, error));
}

bool inputs_format(const struct design *design, struct buffer *text, struct speedup_error *error)
{
    const struct config *config = &design->config;
    bool ok = !loader_is_plugin(config->workload) ||
              add_file(config->workload, design->workload_source, text, error);
    for (size_t i = 0; ok && design->is_command && i < design->listed_count; i++)
        ok = add_program(config->folder, design->command.programs[i].run, text, error);
    for (size_t p = 0; p < design->parameter_count; p++) {
        for (size_t i = 0; ok && i < design->axes[p].count; i++) {
            const struct speedup_value *value = &design->axes[p].values[i];
            ok = !value->path || add_file(value->text, value->path, text, error);
        }
    }
    return ok;
}

/* The first line of `text` that `other` lacks, or NULL. */
static const char *find_missing_line(const char *text, const struct buffer *other)
{
    for (const char *line = strchr(text, '\n'); line && line[1]; line = strchr(line + 1, '\n'))
        if (!memmem(buffer_text(other), other->length, line, strcspn(line + 1, "\n") + 1))
            return line + 1;
    return NULL;
}

bool inputs_require_equal(const struct buffer *there, const struct buffer *here,
                          struct speedup_error *error)
{
    const char *line = find_missing_line(buffer_text(here), there);
    if (!line)
        line = find_missing_line(buffer_text(there), here);
    if (!line)
        return true;
    const char *name = line + strcspn(line, ",\n");
    name += *name == ',';
    return SPEEDUP_FAIL(error, "the file %.*s has changed", (int)strcspn(name, "\n"), name);
}
