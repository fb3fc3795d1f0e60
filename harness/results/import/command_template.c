/* Finds the typed command by a search that walks along all the filled commands at once. Replacing
 * each value by its name would not do: with n = 1, `dd bs=1M count={n}00` also has a 1 that is
 * plain text. */
#include "results/import/readers.h"

#include <string.h>

/* Real commands need a few steps more than their length. This bounds the search for any other. */
enum { STEPS_PER_CHARACTER = 50, SPARE_STEPS = 1000 };

struct template_search {
    struct filled_command *commands;
    parameter_set varying; /* among the commands */
    size_t steps_left;
    struct buffer typed;
};

/* At each step, the search chooses between this and the number of a parameter. */
enum { PLAIN_CHARACTER = -1 };

static size_t length_of(const struct filled_command *command, int choice)
{
    return choice == PLAIN_CHARACTER ? 1 : strlen(command->name.parameters[choice].text);
}

static bool fits(const struct template_search *search, int choice)
{
    const char *plain = search->commands->unmatched;
    if (choice == PLAIN_CHARACTER ? !*plain : !parameter_set_has(search->varying, (size_t)choice))
        return false;
    for (const struct filled_command *each = search->commands; each; each = each->next) {
        const char *wanted = choice == PLAIN_CHARACTER ? plain : each->name.parameters[choice].text;
        if (strncmp(each->unmatched, wanted, length_of(each, choice)) != 0)
            return false;
    }
    return true;
}

static bool is_at_end(const struct filled_command *commands)
{
    while (commands && !*commands->unmatched)
        commands = commands->next;
    return !commands;
}

static bool match_rest(struct template_search *search, size_t depth)
{
    struct filled_command *first = search->commands;
    const size_t length = search->typed.length;
    if (is_at_end(first))
        return true;
    for (int choice = PLAIN_CHARACTER; choice < (int)first->name.parameter_count; choice++) {
        if (search->steps_left == 0 || depth == IMPORT_MAX_NAME_BYTES)
            return false;
        if (!fits(search, choice))
            continue;
        search->steps_left--;
        if (choice == PLAIN_CHARACTER)
            buffer_add_char(&search->typed, *first->unmatched);
        else
            buffer_format(&search->typed, "{%s}", first->name.parameters[choice].name);
        for (struct filled_command *each = first; each; each = each->next)
            each->unmatched += length_of(each, choice);
        if (match_rest(search, depth + 1))
            return true;
        for (struct filled_command *each = first; each; each = each->next)
            each->unmatched -= length_of(each, choice);
        buffer_truncate(&search->typed, length);
    }
    return false;
}

bool command_template_apply(struct arena *arena, struct filled_command *commands,
                            struct speedup_error *error)
{
    const struct imported_name *first = &commands->name;
    const size_t length = strnlen(first->implementation, IMPORT_MAX_NAME_BYTES);
    struct template_search search = {commands,
                                     .steps_left = SPARE_STEPS + STEPS_PER_CHARACTER * length};
    for (struct filled_command *each = commands; each; each = each->next) {
        each->unmatched = each->name.implementation;
        for (size_t i = 0; i < first->parameter_count; i++)
            if (strcmp(each->name.parameters[i].text, first->parameters[i].text) != 0)
                search.varying |= parameter_bit(i);
    }
    const bool is_found = match_rest(&search, 0);
    const char *typed = arena_take(arena, &search.typed, error);
    for (struct filled_command *each = commands; is_found && each; each = each->next)
        each->name.implementation = typed;
    return typed != NULL;
}
