/* A search that walks along all the commands at once. Replacing each value by its name would not
 * do: with n = 1, `dd bs=1M count={n}00` also has a 1 that is plain text. */
#include "results/import/command_template.h"

#include <string.h>

/* Real commands need a few steps more than their length. This bounds the search for any other. */
enum { STEPS_PER_CHARACTER = 50, SPARE_STEPS = 1000 };

struct template_search {
    const struct filled_command *commands;
    size_t count;
    size_t *positions;                   /* how far each command has been matched */
    bool varies[SPEEDUP_MAX_PARAMETERS]; /* among the commands */
    size_t steps_left;
    struct buffer typed;
};

enum { PLAIN_CHARACTER = -1 };

/* A choice is the number of a parameter, or PLAIN_CHARACTER. */
static size_t length_of(const struct template_search *search, size_t command, int choice)
{
    return choice == PLAIN_CHARACTER ? 1
                                     : strlen(search->commands[command].parameters[choice].text);
}

static const char *rest_of(const struct template_search *search, size_t command)
{
    return search->commands[command].text + search->positions[command];
}

static bool fits(const struct template_search *search, int choice)
{
    if (choice == PLAIN_CHARACTER ? !*rest_of(search, 0) : !search->varies[choice])
        return false;
    for (size_t i = 0; i < search->count; i++) {
        const char *wanted = choice == PLAIN_CHARACTER
                                 ? rest_of(search, 0)
                                 : search->commands[i].parameters[choice].text;
        if (strncmp(rest_of(search, i), wanted, length_of(search, i, choice)) != 0)
            return false;
    }
    return true;
}

static bool is_at_end(const struct template_search *search)
{
    for (size_t i = 0; i < search->count; i++)
        if (*rest_of(search, i))
            return false;
    return true;
}

static bool match_rest(struct template_search *search, size_t depth)
{
    if (is_at_end(search))
        return true;
    const struct filled_command *first = &search->commands[0];
    const size_t length = search->typed.length;
    for (int choice = PLAIN_CHARACTER; choice < (int)first->parameter_count; choice++) {
        if (search->steps_left == 0 || depth == IMPORT_MAX_NAME_BYTES)
            return false;
        if (!fits(search, choice))
            continue;
        search->steps_left--;
        if (choice == PLAIN_CHARACTER)
            buffer_add_char(&search->typed, *rest_of(search, 0));
        else
            buffer_format(&search->typed, "{%s}", first->parameters[choice].name);
        for (size_t i = 0; i < search->count; i++)
            search->positions[i] += length_of(search, i, choice);
        if (match_rest(search, depth + 1))
            return true;
        for (size_t i = 0; i < search->count; i++)
            search->positions[i] -= length_of(search, i, choice);
        buffer_truncate(&search->typed, length);
    }
    return false;
}

/* False if the commands do not have the same parameters. */
static bool find_varying(struct template_search *search)
{
    const struct filled_command *first = &search->commands[0];
    for (const struct filled_command *other = first; other < first + search->count; other++) {
        if (other->parameter_count != first->parameter_count)
            return false;
        for (size_t i = 0; i < first->parameter_count; i++) {
            if (strcmp(other->parameters[i].name, first->parameters[i].name) != 0)
                return false;
            search->varies[i] |= strcmp(other->parameters[i].text, first->parameters[i].text) != 0;
        }
    }
    return true;
}

bool command_template_find(struct arena *arena, const struct filled_command *commands, size_t count,
                           const char **typed, struct speedup_error *error)
{
    struct template_search search = {
        .commands = commands,
        .count = count,
        .positions = arena_array(arena, count, sizeof *search.positions, error),
        .steps_left =
            SPARE_STEPS + STEPS_PER_CHARACTER * strnlen(commands[0].text, IMPORT_MAX_NAME_BYTES),
    };
    *typed = NULL;
    if (!search.positions)
        return false;
    if (find_varying(&search) && match_rest(&search, 0)) {
        *typed = arena_take(arena, &search.typed, error);
        return *typed != NULL;
    }
    buffer_free(&search.typed);
    return true;
}
