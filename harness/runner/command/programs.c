#include "runner/command/programs.h"

#include "base/name.h"
#include "base/process.h"
#include "config/expression.h"
#include "model/backend.h"
#include "model/schema.h"
#include "runner/build/recipe.h"
#include "runner/command/parameters.h"
#include "runner/command/placeholder.h"
#include "runner/command/result_columns.h"

#include <string.h>

static bool read_program(const struct node *entry, struct program *program,
                         struct placeholders *placeholders, struct speedup_error *error)
{
    static const char *const keys[] = {"run",  "env",  "processors", "nodes",   "before",  "stdin",
                                       "exit", "time", "check",      "metrics", RECIPE_KEY};
    if (!node_check_keys(entry, entry->key, keys, SPEEDUP_COUNT(keys), error))
        return false;
    const struct node *run = node_find(entry, "run");
    const struct node *environment = node_find(entry, "env");
    program->run = run;
    program->environment = environment;
    if (!run || run->kind != NODE_LIST || run->count == 0)
        return NODE_FAIL(run ? run : entry, error,
                         "%s needs 'run' as a list of arguments, such as [./solver, \"{n}\"]; no "
                         "shell is used",
                         entry->key);
    if (environment && environment->kind != NODE_MAP)
        return NODE_FAIL(environment, error, "env must be made of 'NAME: value' entries");

    if (!placeholders_scan_arguments(placeholders, run, error))
        return false;
    for (size_t i = 0; environment && i < environment->count; i++) {
        const struct node *variable = &environment->items[i];
        if (!*variable->key || strchr(variable->key, '='))
            return NODE_FAIL(variable, error, "'%s' cannot name a variable", variable->key);
        if (!placeholders_scan(placeholders, variable, variable->key, error))
            return false;
    }
    return true;
}

/* These may be shared with programs that have threads, so here {threads} asks for no sweep. */
static bool read_settings(struct config *config, const struct speedup_workload *workload,
                          const struct node *entry, struct program *program,
                          struct placeholders *placeholders, struct speedup_error *error)
{
    const bool uses_threads = placeholders->is_used[workload->parameter_count];
    const bool ok = staging_read(config, entry, placeholders, &program->staging, error) &&
                    readings_read(config, entry, placeholders, &program->readings, error);
    placeholders->is_used[workload->parameter_count] = uses_threads;
    program->uses_scratch = placeholders->is_used[command_scratch_index(workload)];
    return ok;
}

/* A program uses the tuning parameters that it names. */
static bool read_implementation(struct config *config, const struct speedup_workload *workload,
                                const struct node *entry, struct program *program,
                                struct speedup_implementation *implementation, bool *is_named,
                                struct speedup_error *error)
{
    const struct backend *backend = NULL;
    if (!implementation_backend(entry->key, &backend, error))
        return NODE_BLAME(entry, error);

    struct placeholders placeholders;
    command_placeholders(workload, &placeholders);
    if (program->recipe) {
        (void)recipe_offer_folder(&placeholders, NULL);
        if (!recipe_scan(program->recipe, workload, &placeholders, error))
            return false;
    }
    const char **tuning =
        arena_array(&config->arena, SPEEDUP_MAX_PARAMETERS + 1, sizeof *tuning, error);
    if (!tuning || !read_program(entry, program, &placeholders, error) ||
        !read_settings(config, workload, entry, program, &placeholders, error))
        return false;
    *implementation = (struct speedup_implementation){.name = entry->key, .tuning = tuning};
    for (size_t i = 0; i <= workload->parameter_count; i++) {
        const bool is_tuning =
            i == workload->parameter_count || workload->parameters[i].role == SPEEDUP_TUNING;
        is_named[i] = is_named[i] || placeholders.is_used[i];
        if (is_tuning && placeholders.is_used[i])
            *tuning++ = placeholders.names[i];
    }
    return true;
}

/* Any name makes a parameter here, so a typo after --set would sweep something that changes
 * nothing. */
static bool refuse_unnamed_overrides(const struct config *config,
                                     const struct speedup_workload *workload, const bool *is_named,
                                     struct speedup_error *error)
{
    const char *names[SPEEDUP_MAX_PARAMETERS] = {threads_parameter.name};
    size_t count = 1;
    for (size_t i = 0; i < workload->parameter_count; i++)
        if (is_named[i])
            names[count++] = workload->parameters[i].name;
    const struct node *params = node_find(&config->root, "params");
    for (size_t i = 0; params && i < params->count; i++) {
        const struct node *entry = &params->items[i];
        if (entry->line == 0 && name_find(entry->key, names, count) < 0) {
            speedup_set_error(error, NULL, false, "no program's run or env names {%s}", entry->key);
            name_suggest(error, entry->key, names, count);
            return NODE_BLAME(entry, error);
        }
    }
    return true;
}

/* A name with a placeholder, under a PATH of its own, or that `build` or `before` may make, is left
 * for its cases to find. */
static bool is_missing(const struct program *program, const char *folder, bool searches_path)
{
    const char *name = program->run->items[0].text;
    if (strchr(name, '{') || program->staging.before || (program->recipe && strchr(name, '/')))
        return false;
    if (!strchr(name, '/') && (!searches_path || node_find(program->environment, "PATH")))
        return false;
    return !process_would_find(name, folder);
}

/* One missing program is its own cases' error. If all are missing, they were never built. */
static bool require_some_program(const struct config *config, const struct command *command,
                                 bool searches_path, struct speedup_error *error)
{
    for (size_t i = 0; i < command->workload.implementation_count; i++)
        if (!is_missing(&command->programs[i], config->folder, searches_path))
            return true;
    const struct node *run = command->programs[0].run;
    const char *name = run->items[0].text;
    if (strchr(name, '/'))
        return NODE_FAIL(run, error, "there is no program %s in %s; has it been built?", name,
                         config->folder);
    return NODE_FAIL(run, error, "there is no program '%s' on the PATH; for one in %s, write ./%s",
                     name, config->folder, name);
}

bool command_require_program(const struct config *config, const struct command *command,
                             struct speedup_error *error)
{
    return require_some_program(config, command, true, error);
}

/* A parameter also reaches a program through what is computed from it. */
static void name_through_expressions(const struct config *config, struct command *command)
{
    const struct speedup_workload *workload = &command->workload;
    const struct node *map = node_find(&config->root, "implementations");
    for (size_t p = 0; p <= workload->parameter_count; p++) {
        const char *name =
            (p < workload->parameter_count ? &workload->parameters[p] : &threads_parameter)->name;
        command->is_named[p] |= expression_mentions(config->derived, name);
        for (size_t i = 0; i < map->count; i++)
            command->is_named[p] |=
                expression_mentions(node_find(&map->items[i], "processors"), name) ||
                expression_mentions(node_find(&map->items[i], "nodes"), name);
    }
}

static bool read_implementations(struct config *config, struct command *command,
                                 struct speedup_error *error)
{
    const struct node *map = node_find(&config->root, "implementations");
    if (!map || map->kind != NODE_MAP || map->count == 0)
        return NODE_FAIL(map ? map : &config->root, error,
                         "workload: command needs implementations such as 'serial: {run: "
                         "[./solver]}'");
    if (map->count > SPEEDUP_MAX_IMPLEMENTATIONS)
        return NODE_FAIL(map, error, "there are more implementations than the limit of %d",
                         SPEEDUP_MAX_IMPLEMENTATIONS);

    struct arena *arena = &config->arena;
    struct speedup_implementation *entries = arena_array(arena, map->count, sizeof *entries, error);
    const struct speedup_implementation **table =
        arena_array(arena, map->count, sizeof *table, error);
    command->programs = arena_array(arena, map->count, sizeof *command->programs, error);
    if (!entries || !table || !command->programs)
        return false;
    for (size_t i = 0; i < map->count; i++) {
        table[i] = &entries[i];
        command->programs[i].recipe = recipe_find(config, map->items[i].key);
        if (!read_implementation(config, &command->workload, &map->items[i], &command->programs[i],
                                 &entries[i], command->is_named, error))
            return false;
    }
    command->workload.implementations = table;
    command->workload.implementation_count = map->count;
    name_through_expressions(config, command);
    return refuse_unnamed_overrides(config, &command->workload, command->is_named, error) &&
           require_some_program(config, command, false, error);
}

bool command_read(struct config *config, struct command *command, struct speedup_error *error)
{
    *command = (struct command){.workload = {.name = COMMAND_WORKLOAD}};
    return command_read_parameters(config, &command->workload, error) &&
           read_implementations(config, command, error) &&
           result_columns_assign(config, command, error);
}
