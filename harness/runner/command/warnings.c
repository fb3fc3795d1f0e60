#include "runner/command/warnings.h"

#include "base/error.h"
#include "base/name.h"
#include "model/backend.h"
#include "model/schema.h"
#include "runner/command/parameters.h"
#include "runner/command/regex_text.h"

#include <string.h>

static void add_warning(const struct node *node, struct speedup_error *warning,
                        struct buffer *lines)
{
    node_blame(node, warning);
    buffer_format(lines, "warning: %s\n", warning->message);
}

/* A back end with a team gets `threads` without naming it. */
static bool has_team(const struct speedup_workload *workload)
{
    const struct backend *backend = NULL;
    struct speedup_error checked_before;
    for (size_t i = 0; i < workload->implementation_count; i++)
        if (implementation_backend(workload->implementations[i]->name, &backend, &checked_before) &&
            backend->has_team)
            return true;
    return false;
}

static void check_sweep(const struct command *command, const struct value_list *lists, size_t index,
                        struct buffer *lines)
{
    const size_t threads = command->workload.parameter_count;
    if (lists[index].count < 2 || command->is_named[index] ||
        (index == threads && has_team(&command->workload)))
        return;
    const struct speedup_parameter *parameter =
        index == threads ? &threads_parameter : &command->workload.parameters[index];
    struct speedup_error warning = {0};
    speedup_set_error(&warning, NULL, false, "no program's run or env names {%s}, so %s",
                      parameter->name,
                      parameter->role == SPEEDUP_TUNING ? "its values are not used"
                                                        : "its values repeat the same cases");

    /* Any other name that a program needs is in the config already, or it would be refused. */
    const char *meant = threads_parameter.name;
    if (!lists[threads].node && name_nearest(parameter->name, &meant, 1))
        error_append(&warning, "; did you mean '%s'?", meant);
    add_warning(lists[index].node, &warning, lines);
}

static void check_formulas(const struct command *command, const struct node *texts,
                           struct buffer *lines)
{
    struct placeholders placeholders;
    command_placeholders(&command->workload, &placeholders);
    for (size_t i = 0; texts && i < texts->count; i++) {
        const struct node *node = &texts->items[i];
        const char *formula =
            node->text ? placeholders_find_formula(&placeholders, node->text) : NULL;
        if (!formula)
            continue;
        struct speedup_error warning = {0};
        speedup_set_error(&warning, NULL, false,
                          "%.*s reaches the program as text: braces take one parameter's name, and "
                          "compute nothing; give the formula a name in `derived`",
                          (int)strcspn(formula, "}") + 1, formula);
        add_warning(node, &warning, lines);
    }
}

static void check_escapes(const struct node *regex, const char *key, struct buffer *lines)
{
    const struct regex_escape *escape = regex ? regex_find_foreign_escape(regex->text) : NULL;
    if (escape)
        node_warn(regex, lines,
                  "%s is a POSIX regex, where this \\%c matches the letter %c; write %s", key,
                  escape->letter, escape->letter, escape->posix);
}

static void check_groups(const struct node *regex, const char *key, struct buffer *lines)
{
    const char *second = regex ? regex_find_second_group(regex->text) : NULL;
    if (second)
        node_warn(regex, lines,
                  "%s takes only its first group, so the second, %.*s, is ignored; put one pair of "
                  "parentheses around all that counts",
                  key, (int)regex_symbol_length(second), second);
}

/* Whether a program before this one has the same entry of the config. */
static bool is_shared(const struct command *command, size_t program, const struct node *node)
{
    for (const struct program *each = command->programs; each < command->programs + program;
         each++) {
        if (each->staging.before == node)
            return true;
        for (size_t i = 0; i < each->readings.count; i++)
            if (each->readings.items[i].node == node)
                return true;
    }
    return false;
}

static void check_program(const struct command *command, size_t index, struct buffer *lines)
{
    const struct program *program = &command->programs[index];
    check_formulas(command, program->run, lines);
    check_formulas(command, program->environment, lines);
    if (!is_shared(command, index, program->staging.before))
        check_formulas(command, program->staging.before, lines);
    for (size_t i = 0; i < program->readings.count; i++) {
        const struct reading *reading = &program->readings.items[i];
        if (is_shared(command, index, reading->node))
            continue;
        check_escapes(reading->regex, reading->key, lines);
        check_escapes(reading->after, "after", lines);
        check_groups(reading->regex, reading->key, lines);
    }
}

void command_add_warnings(const struct command *command, const struct value_list *lists,
                          struct buffer *lines)
{
    for (size_t i = 0; i <= command->workload.parameter_count; i++)
        check_sweep(command, lists, i, lines);
    for (size_t i = 0; i < command->workload.implementation_count; i++)
        check_program(command, i, lines);
}
