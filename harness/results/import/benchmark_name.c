#include "results/import/benchmark_name.h"

#include "base/number.h"

#include <string.h>

/* These say how long the library goes on measuring, not what it measures. */
static bool is_setting(const char *part)
{
    static const char *const prefixes[] = {"min_time:", "min_warmup_time:", "repeats:"};
    for (size_t i = 0; i < SPEEDUP_COUNT(prefixes); i++)
        if (strncmp(part, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return strcmp(part, "real_time") == 0;
}

/* The colon of `name:value`, or NULL. A type, such as `std::list`, is no argument. */
static char *find_colon(char *part)
{
    char *colon = strchr(part, ':');
    return colon && colon != part && !strchr(colon + 1, ':') && !strpbrk(part, "<>") ? colon : NULL;
}

static bool has_parameter(const struct benchmark_name *name, const char *wanted)
{
    for (size_t i = 0; i < name->parameter_count; i++)
        if (strcmp(name->parameters[i].name, wanted) == 0)
            return true;
    return false;
}

/* An argument without a name of its own is named by its position. */
static bool add_parameter(struct arena *arena, struct benchmark_name *name, const char *key,
                          const char *value, struct speedup_error *error)
{
    if (name->parameter_count == SPEEDUP_MAX_PARAMETERS)
        return SPEEDUP_FAIL(error, "there are more than %d parameters", SPEEDUP_MAX_PARAMETERS);
    if (!key || has_parameter(name, key))
        key = arena_format(arena, error, "arg%zu", name->parameter_count + 1);
    if (key)
        name->parameters[name->parameter_count++] = (struct imported_parameter){key, value};
    return key != NULL;
}

static bool read_part(struct arena *arena, char *part, struct benchmark_name *name,
                      struct buffer *implementation, struct speedup_error *error)
{
    int64_t number = 0;
    char *colon = find_colon(part);
    if (is_setting(part))
        return true;
    if (number_parse_integer(part, &number))
        return add_parameter(arena, name, NULL, part, error);
    if (!colon) {
        buffer_format(implementation, "/%s", part);
        return true;
    }
    *colon = '\0';
    return add_parameter(arena, name, part, colon + 1, error);
}

bool benchmark_name_parse(struct arena *arena, const char *text, struct benchmark_name *name,
                          struct speedup_error *error)
{
    *name = (struct benchmark_name){.function =
                                        arena_copy_part(arena, text, strcspn(text, "</"), error)};
    char *rest = name->function ? arena_copy(arena, text, error) : NULL;
    if (!rest)
        return false;
    struct buffer implementation = {0};
    buffer_add(&implementation, strsep(&rest, "/"));
    bool ok = true;
    while (ok && rest)
        ok = read_part(arena, strsep(&rest, "/"), name, &implementation, error);
    if (!ok) {
        buffer_free(&implementation);
        return false;
    }
    name->implementation = arena_take(arena, &implementation, error);
    return name->implementation && (has_parameter(name, threads_parameter.name) ||
                                    add_parameter(arena, name, threads_parameter.name, "1", error));
}
