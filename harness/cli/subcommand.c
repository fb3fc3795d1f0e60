#include "cli/subcommand.h"

#include "base/error.h"
#include "base/name.h"
#include "model/backend.h"

#include <string.h>

enum { HELP_COLUMN = 26 };

struct usage {
    char text[128];
};

static struct usage usage_of(const struct subcommand *subcommand)
{
    struct usage usage;
    (void)snprintf(usage.text, sizeof usage.text, "usage: speedup %s%s%s", subcommand->name,
                   *subcommand->usage ? " " : "", subcommand->usage);
    return usage;
}

/* What an option takes: "DIR", or the kinds of device with a separator between them. */
static struct usage value_of(const struct option *option, const char *separator)
{
    struct usage usage = {""};
    for (size_t i = 0; option->value && i < (option->takes_device ? device_kind_count : 1); i++) {
        const size_t length = strlen(usage.text);
        (void)snprintf(usage.text + length, sizeof usage.text - length, "%s%s", i ? separator : "",
                       option->takes_device ? device_kinds[i].name : option->value);
    }
    return usage;
}

/* Reads the option at *position, as --name, --name VALUE or --name=VALUE. */
static bool parse_option(const struct subcommand *subcommand, struct arguments *arguments,
                         size_t *position, struct speedup_error *error)
{
    const char *names[MAX_OPTIONS];
    size_t count = 0;
    for (; count < MAX_OPTIONS && subcommand->options[count].name; count++)
        names[count] = subcommand->options[count].name;

    const char *word = arguments->all.items[*position];
    const char *equals = strchr(word, '=');
    const char *name = arena_copy_part(&arguments->arena, word, strcspn(word, "="), error);
    size_t index = 0;
    if (!name || !name_require("option", name, names, count, &index, error))
        return false;

    const struct option *option = &subcommand->options[index];
    const char *value = equals ? equals + 1 : name;
    if (!option->value && equals)
        return SPEEDUP_FAIL(error, "%s takes no value", name);
    if (option->value && !equals)
        value = ++*position < arguments->all.count ? arguments->all.items[*position] : "";
    if (!*value)
        return SPEEDUP_FAIL(error, "%s needs a value: %s %s", name, name,
                            value_of(option, "|").text);
    if (option->takes_device && !device_kind_find(value))
        return SPEEDUP_FAIL(error, "%s takes '%s', not '%s'", name, value_of(option, "' or '").text,
                            value);
    if (option->value && !option->repeats && arguments->options[index].count > 0)
        return SPEEDUP_FAIL(error, "%s is given twice", name);
    return words_add(&arguments->arena, &arguments->options[index], value, error);
}

static bool check_completeness(const struct subcommand *subcommand,
                               const struct arguments *arguments, struct speedup_error *error)
{
    const struct words *operands = &arguments->operands;
    if (operands->count < subcommand->fewest_operands)
        return SPEEDUP_FAIL(error, "too few arguments");
    if (operands->count > subcommand->most_operands)
        return SPEEDUP_FAIL(error, "too many arguments");
    if (name_find("", operands->items, operands->count) >= 0)
        return SPEEDUP_FAIL(error, "an argument is empty");
    for (size_t i = 0; i < MAX_OPTIONS; i++)
        if (subcommand->options[i].is_required && arguments->options[i].count == 0)
            return SPEEDUP_FAIL(error, "%s is missing", subcommand->options[i].name);
    return true;
}

bool subcommand_parse(const struct subcommand *subcommand, struct arguments *arguments,
                      bool *wants_help, struct speedup_error *error)
{
    struct words *tail = subcommand->passes_all ? &arguments->passed : NULL;
    bool ok = true;
    for (size_t i = 2; ok && i < arguments->all.count; i++) {
        const char *word = arguments->all.items[i];
        if (tail) {
            ok = words_add(&arguments->arena, tail, word, error);
        } else if (strcmp(word, "--") == 0) {
            tail = subcommand->passes_tail ? &arguments->passed : &arguments->operands;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            *wants_help = true;
            return true;
        } else if (word[0] == '-' && word[1] != '\0') {
            ok = parse_option(subcommand, arguments, &i, error);
        } else {
            ok = words_add(&arguments->arena, &arguments->operands, word, error);
        }
    }
    if (!ok || check_completeness(subcommand, arguments, error))
        return ok;
    error_append(error, "; %s", usage_of(subcommand).text);
    return false;
}

void subcommand_print_help(const struct subcommand *subcommand)
{
    (void)printf("%s\n\n%s.\n", usage_of(subcommand).text, subcommand->summary);
    if (subcommand->details)
        (void)puts(subcommand->details);
    for (size_t i = 0; i < MAX_OPTIONS && subcommand->options[i].name; i++) {
        const struct option *option = &subcommand->options[i];
        (void)printf("%s  %s %-*s %s\n", i == 0 ? "\n" : "", option->name,
                     HELP_COLUMN - (int)strlen(option->name) - 2, value_of(option, "|").text,
                     option->help);
    }
}
