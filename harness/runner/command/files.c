#include "runner/command/files.h"

#include "base/file.h"
#include "base/hash_table.h"
#include "base/name.h"
#include "base/process.h"
#include "runner/build/recipe.h"
#include "runner/command/parameters.h"
#include "runner/command/shell_line.h"

#include <string.h>
#include <unistd.h>

/* How many files one argument with placeholders is followed to. */
enum { MOST_EXPANSIONS = 1000 };

enum { LONGEST_SCRIPT = 64 << 10 };

struct listing {
    const struct speedup_workload *workload;
    const struct value_list *lists;
    const char *folder;
    file_visitor *visit;
    void *context;
    const struct node *recipe; /* this and the next are NULL, or of one build */
    const struct placeholders *built;
    struct arena arena;
    struct speedup_error *error;
};

enum argument_role { PROGRAM, SCRIPT, OTHER, SHELL_LINE };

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

static bool is_shell(const char *program)
{
    static const char *const shells[] = {"sh", "bash", "dash", "ksh", "zsh", "csh", "tcsh", "fish"};
    return name_find(path_name(program), shells, SPEEDUP_COUNT(shells)) >= 0;
}

/* In a shell's line, the operand of any other command may be a file that it writes. */
static bool takes_script(const char *program)
{
    static const char *const interpreters[] = {".",       "source", "python", "pypy",   "perl",
                                               "ruby",    "julia",  "lua",    "luajit", "node",
                                               "Rscript", "octave", "java"};
    const char *name = path_name(program);
    for (size_t i = 0; i < SPEEDUP_COUNT(interpreters); i++) {
        const size_t length = strlen(interpreters[i]);
        if (strncmp(name, interpreters[i], length) == 0 &&
            name[length + strspn(name + length, "0123456789.")] == '\0')
            return true;
    }
    return is_shell(program);
}

struct shell_state {
    const char *folder; /* after any cd, from the config's */
    const char *command, *previous;
    bool awaits_script;
    struct hash_table written; /* what the line itself makes, as a compiler does after -o */
};

/* The word as a path from the config's folder. */
static const char *shell_path(struct listing *listing, const struct shell_state *state,
                              const char *word)
{
    static const char *const heres[] = {"$PWD/", "${PWD}/", "$(pwd)/", "./"};
    for (size_t i = 0; i < SPEEDUP_COUNT(heres); i++)
        if (strncmp(word, heres[i], strlen(heres[i])) == 0)
            word += strlen(heres[i]);
    return path_join(&listing->arena, state->folder, word, listing->error);
}

static bool add_shell_word(struct listing *listing, struct shell_state *state, const char *word,
                           enum shell_word kind)
{
    const char *path = shell_path(listing, state, word);
    size_t number = 0;
    if (!path)
        return false;
    const bool is_written = kind == SHELL_REDIRECTED || strcmp(state->previous, "-o") == 0;
    state->previous = word;
    if (is_written)
        return hash_table_intern(&state->written, path, listing->error) != NULL;

    enum argument_role role = state->awaits_script ? SCRIPT : OTHER;
    state->awaits_script = takes_script(word) || (state->awaits_script && word[0] == '-');
    if (kind == SHELL_COMMAND) {
        state->command = word;
        role = PROGRAM;
    } else if (strcmp(state->command, "cd") == 0) {
        state->folder = path;
        return true;
    }
    return hash_table_find(&state->written, path, strlen(path), &number) ||
           add_word(listing, role == PROGRAM && !strchr(word, '/') ? word : path, role);
}

static bool add_shell_line(struct listing *listing, const char *text)
{
    struct shell_line line = {.next = text};
    struct shell_state state = {.folder = ".", .command = "", .previous = ""};
    struct buffer word = {0};
    bool ok = true;
    for (enum shell_word kind = SHELL_END; ok && (kind = shell_line_next(&line, &word));) {
        const char *kept = arena_take(&listing->arena, &word, listing->error);
        state.awaits_script = state.awaits_script && kind != SHELL_COMMAND;
        ok = kept && add_shell_word(listing, &state, kept, kind);
    }
    buffer_free(&word);
    hash_table_free(&state.written);
    return ok;
}

/* A program from the PATH is often an interpreter, whose first operand is its script. */
static enum argument_role role_after(const char *argument, enum argument_role role)
{
    const bool awaits_script =
        role == PROGRAM ? !strchr(argument, '/') || takes_script(argument)
                        : role == SCRIPT && (argument[0] == '-' || placeholder_is_list(argument));
    return awaits_script ? SCRIPT : OTHER;
}

static bool add_expansion(struct listing *listing, struct placeholders placeholders,
                          const char *argument, enum argument_role role)
{
    for (size_t p = 0; listing->built && p <= listing->workload->parameter_count; p++)
        if (placeholder_is_within(listing->recipe, placeholders.names[p]))
            placeholders.values[p] = listing->built->values[p];
    struct words words = {0};
    bool ok = placeholders_add_arguments(&placeholders, argument, &listing->arena, &words,
                                         listing->error);
    for (size_t i = 0; ok && i < words.count; role = role_after(words.items[i++], role))
        ok = role == SHELL_LINE ? add_shell_line(listing, words.items[i])
                                : add_word(listing, words.items[i], role);
    arena_free(&listing->arena);
    return ok;
}

/* Adds what the argument names under each combination of the parameters in it. */
static bool add_argument(struct listing *listing, const char *argument, enum argument_role role)
{
    const size_t count = listing->workload->parameter_count + 1;
    struct placeholders placeholders;
    command_placeholders(listing->workload, &placeholders);
    if (listing->built)
        (void)recipe_offer_folder(&placeholders, listing->built->values[listing->built->count - 1]);
    for (size_t p = 0; p < count; p++)
        placeholders.is_used[p] = placeholder_is_in(argument, placeholders.names[p]) &&
                                  !placeholder_is_within(listing->recipe, placeholders.names[p]);
    bool ok = true;
    for (size_t i = 0;
         ok && i < MOST_EXPANSIONS && placeholders_select(&placeholders, listing->lists, count, i);
         i++)
        ok = add_expansion(listing, placeholders, argument, role);
    return ok;
}

/* As -c, -ec and -lc do. */
static bool announces_line(const char *option)
{
    return option[0] == '-' && option[1] != '-' && strchr(option, 'c');
}

static bool add_program(struct listing *listing, const struct node *run)
{
    enum argument_role role = PROGRAM;
    bool has_shell = false;
    bool ok = true;
    for (size_t i = 0; ok && i < run->count; i++) {
        const char *argument = run->items[i].text;
        const bool is_line = has_shell && announces_line(run->items[i - 1].text);
        ok = add_argument(listing, argument, is_line ? SHELL_LINE : role);
        role = role_after(argument, role);
        has_shell = has_shell || is_shell(argument);
    }
    return ok;
}

/* The input does not count where `before` may write it. */
static bool add_staging(struct listing *listing, const struct staging *staging)
{
    if (staging->before)
        return add_program(listing, staging->before);
    return !staging->input || add_argument(listing, staging->input->text, SCRIPT);
}

static bool add_programs(struct listing *listing, const struct command *command)
{
    bool ok = true;
    for (size_t i = 0; ok && i < command->workload.implementation_count; i++)
        ok = !recipe_is_same(command->programs[i].recipe, listing->recipe) ||
             (add_program(listing, command->programs[i].run) &&
              add_staging(listing, &command->programs[i].staging));
    arena_free(&listing->arena);
    return ok;
}

bool command_list_files(const struct config *config, const struct command *command,
                        const struct value_list *lists, file_visitor *visit, void *context,
                        struct speedup_error *error)
{
    struct listing listing = {&command->workload, lists, config->folder, visit, context,
                              .error = error};
    return add_programs(&listing, command);
}

bool command_list_products(const struct runner *runner, const struct command *command,
                           const struct node *recipe, const struct placeholders *built,
                           file_visitor *visit, void *context, struct speedup_error *error)
{
    struct listing listing = {
        &command->workload, runner->lists, runner->config->folder, visit, context, recipe, built,
        .error = error};
    return add_programs(&listing, command);
}

bool command_read_script(const char *folder, const char *argument, struct buffer *text)
{
    struct arena arena = {0};
    struct speedup_error not_a_script;
    const char *path = path_join(&arena, folder, argument, &not_a_script);
    const char *dot = strrchr(argument, '.');
    const bool is_script =
        path && file_is_regular(path, R_OK) &&
        file_read(path, LONGEST_SCRIPT, text, &not_a_script) &&
        (strncmp(buffer_text(text), "#!", 2) == 0 || (dot && strcmp(dot, ".sh") == 0));
    arena_free(&arena);
    return is_script;
}
