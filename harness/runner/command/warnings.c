#include "runner/command/command.h"

#include "base/name.h"
#include "runner/output/regex_text.h"

#include <string.h>

/* A back end with a team gets `threads` without naming it. */
static bool has_team(const struct command *command)
{
    for (size_t i = 0; i < command->program_count; i++)
        if (command->programs[i].backend->has_team)
            return true;
    return false;
}

static void check_sweep(const struct runner *runner, const struct placeholders *known, size_t index,
                        struct buffer *lines)
{
    const struct command *command = runner->state;
    if (runner->lists[index].count < 2 || parameter_set_has(command->named, index) ||
        (index == known->threads && has_team(command)))
        return;
    /* A misspelling of any other name would have been refused where a program names that. */
    const bool means_threads = !runner->lists[known->threads].node &&
                               name_nearest(known->names[index], &known->names[known->threads], 1);
    node_warn(runner->lists[index].node, lines, "no program's run or env names {%s}, so %s%s",
              known->names[index],
              parameter_set_has(workload_table_tuning(&command->table), index)
                  ? "its values are not used"
                  : "its values repeat the same cases",
              means_threads ? "; did you mean 'threads'?"
              : index == known->threads
                  ? "; for OpenMP, call an implementation openmp or openmp/NAME"
                  : "");
}

static void check_formulas(const struct placeholders *known, const struct node *texts,
                           struct buffer *lines)
{
    for (size_t i = 0; texts && i < texts->count; i++) {
        const struct node *node = &texts->items[i];
        const char *formula = node->text ? placeholders_find_formula(known, node->text) : NULL;
        if (formula)
            node_warn(node, lines,
                      "%.*s reaches the program as text: braces take one parameter's name, and "
                      "compute nothing; give the formula a name in `derived`",
                      (int)strcspn(formula, "}") + 1, formula);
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

/* Whether an earlier program has the same entry of the config, and so has had its warnings. */
static bool is_shared(const struct command *command, const struct program *program,
                      const struct node *node)
{
    for (const struct program *earlier = command->programs; earlier < program; earlier++) {
        if (earlier->config->before == node)
            return true;
        for (size_t i = 0; i < earlier->extractors.count; i++)
            if (earlier->extractors.items[i].node == node)
                return true;
    }
    return false;
}

static void check_program(const struct command *command, const struct program *program,
                          const struct placeholders *known, struct buffer *lines)
{
    check_formulas(known, program->config->run, lines);
    check_formulas(known, program->config->environment, lines);
    if (!is_shared(command, program, program->config->before))
        check_formulas(known, program->config->before, lines);
    for (size_t i = 0; i < program->extractors.count; i++) {
        const struct extractor *extractor = &program->extractors.items[i];
        if (is_shared(command, program, extractor->node))
            continue;
        check_escapes(extractor->regex, extractor->name, lines);
        check_escapes(extractor->after, "after", lines);
        check_groups(extractor->regex, extractor->name, lines);
    }
}

void command_add_warnings(const struct runner *runner, struct buffer *lines)
{
    const struct command *command = runner->state;
    const struct placeholders known = placeholders_of(runner->workload, false);
    for (size_t p = 0; p <= known.threads; p++)
        check_sweep(runner, &known, p, lines);
    for (size_t i = 0; i < command->program_count; i++)
        check_program(command, &command->programs[i], &known, lines);
}
