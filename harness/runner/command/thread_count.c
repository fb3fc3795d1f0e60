#include "runner/command/command.h"

#include "config/expression.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef bool name_test(const struct node *node, const char *name);

/* Whether the node has `threads`, or a parameter that is derived from it. */
static bool follows_threads(const struct config *config, const struct node *node, name_test *has)
{
    const char *names[SPEEDUP_MAX_PARAMETERS + 1] = {threads_parameter.name};
    size_t count = 1;
    for (size_t i = 0;
         config->derived && i < config->derived->count && count < SPEEDUP_COUNT(names); i++) {
        const struct node *entry = &config->derived->items[i];
        size_t p = 0;
        while (p < count && !expression_mentions(entry, names[p]))
            p++;
        if (p < count)
            names[count++] = entry->key;
    }
    for (size_t p = 0; p < count; p++)
        if (has(node, names[p]))
            return true;
    return false;
}

static bool is_given_threads(const struct config *config, const struct program_config *program)
{
    const struct node *const parts[] = {program->run, program->environment, program->build,
                                        program->before, program->input};
    for (size_t i = 0; i < SPEEDUP_COUNT(parts); i++)
        if (follows_threads(config, parts[i], node_has_placeholder))
            return true;
    return false;
}

/* What a text for a shell sets a variable to, if that is a number or a parameter; else NULL. A text
 * that also reads the variable may only be giving it a default. */
static const char *find_assignment(const char *text, const char *name)
{
    const char *value = NULL;
    for (const char *at = text; (at = strstr(at, name)); at += strlen(name)) {
        const char *line = at;
        while (line > text && line[-1] != '\n')
            line--;
        if (line[strspn(line, " \t")] == '#')
            continue;
        if (at > text && (at[-1] == '$' || at[-1] == '{'))
            return NULL;
        const char *given = at + strlen(name);
        given = *given == '=' ? given + 1 + strspn(given + 1, "\"'") : "";
        value = isdigit((unsigned char)*given) || *given == '{' ? given : value;
    }
    return value;
}

/* The node that sets a variable, or NULL: an argument, as of env or sh -c, an argument that names a
 * script, or an entry of `env`. */
static const struct node *find_setting(const struct config *config,
                                       const struct program_config *program, const char *name,
                                       struct buffer *script, const char **value)
{
    for (size_t i = 0; i < program->run->count; i++) {
        const char *text = program->run->items[i].text;
        *value = find_assignment(
            command_read_script(config->folder, text, script) ? buffer_text(script) : text, name);
        if (*value)
            return &program->run->items[i];
    }
    const struct node *entry = node_find(program->environment, name);
    *value = entry ? entry->text : "";
    return entry;
}

/* Whether each case has from `fewest` to `most` threads. */
static bool are_within(const struct runner *runner, int64_t fewest, int64_t most)
{
    const struct value_list *list = &runner->lists[runner->workload->parameter_count];
    for (const struct speedup_value *value = list->values; value < list->values + list->count;
         value++) {
        const int64_t threads = value->is_set ? value->integer : runner->machine->usable_cpus;
        if (threads < fewest || threads > most)
            return false;
    }
    return true;
}

static bool check_variable(const struct runner *runner, const struct program_config *program,
                           const char *name, bool is_limit, struct speedup_error *error)
{
    struct buffer script = {0};
    const char *value = NULL;
    const struct node *setting = find_setting(runner->config, program, name, &script, &value);
    const int64_t count = strtol(value, NULL, 10);
    const bool is_derived = node_find(runner->config->derived, threads_parameter.name);
    const bool ok =
        !setting ||
        (count > 0 ? !is_derived && are_within(runner, is_limit ? 1 : count, count) : is_derived) ||
        NODE_FAIL(setting, error,
                  "%s=%.*s overrides 'threads', which reaches the program in no other way, so "
                  "cases would be recorded with threads that they did not have; leave it out, "
                  "and list the counts in params as 'threads'",
                  name, (int)strcspn(value, " \t\n;\"'"), value);
    buffer_free(&script);
    return ok;
}

bool command_check_thread_count(const struct runner *runner, const struct program *program,
                                struct speedup_error *error)
{
    const struct node *processors = program->config->processors;
    const bool is_listed = runner->lists[runner->workload->parameter_count].node;
    const bool counts_threads = follows_threads(runner->config, processors, expression_mentions) ||
                                (program->backend->has_team && (is_listed || !processors));
    return !counts_threads || is_given_threads(runner->config, program->config) ||
           (check_variable(runner, program->config, "OMP_NUM_THREADS", false, error) &&
            check_variable(runner, program->config, "OMP_THREAD_LIMIT", true, error));
}
