#include "runner/command/files.h"

#include "base/file.h"
#include "base/process.h"
#include "runner/command/parameters.h"

#include <string.h>
#include <unistd.h>

/* How many files one argument with placeholders is followed to. */
enum { MOST_EXPANSIONS = 1000 };

struct listing {
    const struct speedup_workload *workload;
    const struct value_list *lists;
    const char *folder;
    file_visitor *visit;
    void *context;
    struct arena arena;
    struct speedup_error *error;
};

enum argument_role { PROGRAM, SCRIPT, OTHER };

/* Other arguments count only if they can be executed, as after mpirun: the rest may be files that
 * the program writes. */
static bool add_word(struct listing *listing, const char *word, enum argument_role role)
{
    char found[PATH_MAX];
    if (role == PROGRAM && !strchr(word, '/'))
        return !process_find(word, found) ||
               listing->visit(listing->context, word, found, listing->error);
    const char *path = path_join(&listing->arena, listing->folder, word, listing->error);
    return path && ((role == OTHER && !file_is_regular(path, X_OK)) ||
                    listing->visit(listing->context, word, path, listing->error));
}

/* Adds what the argument names under each combination of the parameters in it. */
static bool add_argument(struct listing *listing, const char *argument, enum argument_role role)
{

    struct placeholders placeholders;
    struct buffer word = {0};
    command_placeholders(listing->workload, &placeholders);
    bool ok = placeholders_expand(&placeholders, argument, &word, listing->error);
    for (size_t index = 0; ok && index < MOST_EXPANSIONS; index++) {
        size_t rest = index;
        for (size_t p = 0; p <= listing->workload->parameter_count; p++) {
            const struct value_list *list = &listing->lists[p];
            placeholders.values[p] = list->values[rest % list->count].text;
            rest /= placeholders.is_used[p] ? list->count : 1;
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

bool command_list_files(const struct config *config, const struct command *command,
                        const struct value_list *lists, file_visitor *visit, void *context,
                        struct speedup_error *error)
{
    struct listing listing = {&command->workload, lists, config->folder, visit, context,
                              .error = error};
    bool ok = true;
    for (size_t i = 0; ok && i < command->workload.implementation_count; i++)
        ok = add_program(&listing, command->programs[i].run);
    arena_free(&listing.arena);
    return ok;
}
