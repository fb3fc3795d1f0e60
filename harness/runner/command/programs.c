/* Checks what the config says of each program, and finds the parameters that it uses. */
#include "runner/command/command.h"

#include "base/name.h"
#include "config/expression.h"
#include "runner/build/builder.h"
#include "runner/output/decimal.h"
#include "runner/output/scan.h"

#include <string.h>

/* The top-level tolerance is only for the checks that can be numbers. */
static bool settle_equals(struct extractor *check, struct speedup_error *error)
{
    const char *text = check->equals->text;
    struct decimal decimal;
    if (strchr(text, '{') || (decimal_scan(text, &decimal) && !*decimal.end))
        return true;
    check->is_numeric = false;
    check->tolerance = 0;
    return !check->needs_number ||
           NODE_FAIL(check->equals, error, "with %s, equals must be a number, not '%s'",
                     extractor_computes(check) ? "this 'take'" : "a tolerance", text);
}

/* Each repetition compiles the regexes again, with its own values. */
static bool try_extractor(struct extractor *extractor, struct placeholders *placeholders,
                          struct arena *arena, struct speedup_error *error)
{
    struct scan scan;
    const bool compiles = scan_open(&scan, extractor, placeholders, "x", arena, error);
    scan_close(&scan);
    return compiles &&
           (!extractor->from || placeholders_expand(placeholders, extractor->from, arena, error)) &&
           (!extractor->equals || settle_equals(extractor, error));
}

/* Expands every text of the program once, which refuses unknown names and marks the others. */
static bool try_texts(struct program *program, struct placeholders *placeholders,
                      struct arena *arena, struct speedup_error *error)
{
    const struct program_config *config = program->config;
    bool ok = (!config->build || builder_try_steps(config->build, placeholders, arena, error)) &&
              placeholders_arguments(placeholders, config->run, arena, error);
    for (size_t i = 0; ok && config->environment && i < config->environment->count; i++)
        ok = placeholders_expand(placeholders, &config->environment->items[i], arena, error);

    /* The rest may be shared with programs that have threads, so {threads} asks for no sweep. */
    const parameter_set counted = placeholders->used | ~parameter_bit(placeholders->threads);
    ok = ok &&
         (!config->before || placeholders_arguments(placeholders, config->before, arena, error)) &&
         (!config->input || placeholders_expand(placeholders, config->input, arena, error));
    for (size_t i = 0; ok && i < program->extractors.count; i++)
        ok = try_extractor(&program->extractors.items[i], placeholders, arena, error);
    placeholders->used &= counted;
    return ok;
}

/* A parameter also reaches a program through what is computed from it. */
static bool is_in_expression(const struct config *config, const struct program_config *program,
                             const char *name)
{
    return expression_mentions(config->derived, name) ||
           expression_mentions(program->processors, name) ||
           expression_mentions(program->nodes, name);
}

/* A program is swept over the tuning parameters that it names. */
static bool add_program(struct runner *runner, const struct program_config *config,
                        struct speedup_error *error)
{
    struct command *command = runner->state;
    struct program *program = &command->programs[command->program_count++];
    struct placeholders placeholders = placeholders_of(runner->workload, config->build);
    program->config = config;
    if (!implementation_backend(config->name, &program->backend, error))
        return NODE_BLAME(config->node, error);
    if (!extractors_read(runner->config, config, &program->extractors, error) ||
        !try_texts(program, &placeholders, &runner->scratch, error))
        return false;
    program->uses_scratch = placeholders.uses_scratch;
    command->named |= placeholders.used;
    for (size_t p = 0; p <= placeholders.threads; p++)
        if (is_in_expression(runner->config, config, placeholders.names[p]))
            command->named |= parameter_bit(p);
    return workload_table_add_implementation(
        &command->table, (struct speedup_implementation){.name = config->name},
        placeholders.used & workload_table_tuning(&command->table), &runner->config->arena, error);
}

/* Any name makes a parameter here, so a typo after --set would sweep something that changes
 * nothing. */
static bool refuse_unnamed_overrides(const struct command *command, const struct node *params,
                                     struct speedup_error *error)
{
    const char *names[SPEEDUP_MAX_PARAMETERS] = {threads_parameter.name};
    size_t count = 1;
    for (size_t p = 0; p < command->table.workload.parameter_count; p++)
        if (parameter_set_has(command->named, p))
            names[count++] = command->table.parameters[p].name;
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

bool command_read(struct runner *runner, struct speedup_error *error)
{
    struct config *config = runner->config;
    struct command *command = runner->state;
    runner->workload = &command->table.workload;
    command->programs =
        arena_array(&config->arena, config->program_count, sizeof *command->programs, error);
    bool ok = command->programs && workload_table_infer(&command->table, config, error);
    for (size_t i = 0; ok && i < config->program_count; i++)
        ok = add_program(runner, &config->programs[i], error);
    return ok && refuse_unnamed_overrides(command, config->params, error);
}

/* A name with a placeholder, under a PATH of its own, or that `build` or `before` may make, is left
 * for its cases to find. */
static bool is_missing(const struct program_config *program, const char *folder, bool searches_path)
{
    const char *name = program->run->items[0].text;
    if (strchr(name, '{') || program->before || (program->build && strchr(name, '/')))
        return false;
    if (!strchr(name, '/') && (!searches_path || node_find(program->environment, "PATH")))
        return false;
    return !process_would_find(name, folder);
}

/* One missing program is its own cases' error. If all are missing, they were never built. */
bool command_require_program(const struct runner *runner, bool searches_path,
                             struct speedup_error *error)
{
    const struct config *config = runner->config;
    for (size_t i = 0; i < config->program_count; i++)
        if (!is_missing(&config->programs[i], config->folder, searches_path))
            return true;
    const struct node *run = config->programs[0].run;
    const char *name = run->items[0].text;
    if (strchr(name, '/'))
        return NODE_FAIL(run, error, "there is no program %s in %s; has it been built?", name,
                         config->folder);
    speedup_set_error(error, NULL, true,
                      "there is no program '%s' on the PATH; for one in %s, write ./%s", name,
                      config->folder, name);
    return NODE_BLAME(run, error);
}
