#include "store/inputs.h"

#include "base/catalogue.h"
#include "base/csv.h"
#include "base/file.h"
#include "base/process.h"
#include "loader/loader.h"
#include "machine/describe.h"
#include "plan/command_parameters.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* How many files one argument with placeholders is followed to. */
enum { MOST_EXPANSIONS = 1000 };

struct listing {
    const struct design *design;
    struct arena arena;
    struct catalogue listed;
    struct buffer *text;
    struct speedup_error *error;
};

static bool is_regular(const char *path, int permission)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, permission) == 0;
}

/* A program that is missing is left out here, and is its case's error when it is started. */
static bool add_file(struct listing *listing, const char *name, const char *path)
{
    size_t number = 0;
    unsigned long crc = 0;
    if (!is_regular(path, R_OK) || catalogue_find(&listing->listed, name, strlen(name), &number))
        return true;
    if (!catalogue_add(&listing->listed, name, strlen(name), &number, listing->error) ||
        !describe_file_crc32(path, &crc, listing->error))
        return false;
    buffer_format(listing->text, "%s0x%08lx,", number == 0 ? "crc32,file\n" : "", crc);
    csv_add_text(listing->text, name);
    csv_end_row(listing->text);
    return buffer_check(listing->text, listing->error);
}

enum argument_role { PROGRAM, SCRIPT, OTHER };

/* Other arguments count only if they can be executed, as after mpirun: the rest may be files that
 * the program writes. */
static bool add_word(struct listing *listing, const char *word, enum argument_role role)
{
    char found[PATH_MAX];
    if (role == PROGRAM && !strchr(word, '/'))
        return !process_find(word, found) || add_file(listing, word, found);
    const char *path =
        path_join(&listing->arena, listing->design->config.folder, word, listing->error);
    return path && ((role == OTHER && !is_regular(path, X_OK)) || add_file(listing, word, path));
}

/* Adds what the argument names under each combination of the parameters in it. */
static bool add_argument(struct listing *listing, const char *argument, enum argument_role role)
{
    const struct design *design = listing->design;
    struct placeholders placeholders;
    struct buffer word = {0};
    command_placeholders(design->workload, &placeholders);
    bool ok = placeholders_expand(&placeholders, argument, &word, listing->error);
    for (size_t index = 0; ok && index < MOST_EXPANSIONS; index++) {
        size_t rest = index;
        for (size_t p = 0; p < design->parameter_count; p++) {
            const struct axis *axis = &design->axes[p];
            placeholders.values[p] = axis->values[rest % axis->count].text;
            rest /= placeholders.is_used[p] ? axis->count : 1;
        }
        if (rest > 0)
            break;
        buffer_truncate(&word, 0);
        ok = placeholders_expand(&placeholders, argument, &word, listing->error) &&
             add_word(listing, buffer_text(&word), role);
    }
    buffer_free(&word);
    return ok;
}

/* A program from the PATH is often an interpreter, whose first operand is its script. */
static bool add_program(struct listing *listing, const struct node *run)
{
    bool awaits_script = !strchr(run->items[0].text, '/');
    bool ok = add_argument(listing, run->items[0].text, PROGRAM);
    for (size_t i = 1; ok && i < run->count; i++) {
        const char *argument = run->items[i].text;
        ok = add_argument(listing, argument, awaits_script ? SCRIPT : OTHER);
        awaits_script = awaits_script && argument[0] == '-';
    }
    return ok;
}

bool inputs_format(const struct design *design, struct buffer *text, struct speedup_error *error)
{
    struct listing listing = {.design = design, .text = text, .error = error};
    bool ok = !loader_is_plugin(design->config.workload) ||
              add_file(&listing, design->config.workload, design->workload_source);
    for (size_t i = 0; ok && design->is_command && i < design->listed_count; i++)
        ok = add_program(&listing, design->command.programs[i].run);
    for (size_t p = 0; p < design->parameter_count; p++) {
        for (size_t i = 0; ok && i < design->axes[p].count; i++) {
            const struct speedup_value *value = &design->axes[p].values[i];
            ok = !value->path || add_file(&listing, value->text, value->path);
        }
    }
    catalogue_free(&listing.listed);
    arena_free(&listing.arena);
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
