#include "plan/command_warnings.h"

#include "base/error.h"
#include "base/name.h"
#include "plan/regex_text.h"

static void add_warning(const struct node *node, struct speedup_error *warning,
                        struct buffer *lines)
{
    node_blame(node, warning);
    buffer_format(lines, "warning: %s\n", warning->message);
}

/* An openmp implementation gets `threads` without naming it. */
static bool reaches_a_program(const struct design *design, size_t parameter)
{
    for (size_t i = 0; i < design->listed_count; i++)
        if (design->listed[i]->uses[parameter])
            return true;
    return design->command.is_named[parameter];
}

static void check_sweep(const struct design *design, size_t index, struct buffer *lines)
{
    if (design->axes[index].count < 2 || reaches_a_program(design, index))
        return;
    const struct speedup_parameter *parameter = &design->parameters[index];
    struct speedup_error warning = {0};
    speedup_set_error(&warning, NULL, false, "no program's run or env names {%s}, so %s",
                      parameter->name,
                      parameter->role == SPEEDUP_TUNING ? "its values are not used"
                                                        : "its values repeat the same cases");

    /* Any other name that a program needs is in the config already, or it would be refused. */
    const size_t threads = design_threads_index(design);
    const char *meant = design->parameters[threads].name;
    if (!design->axes[threads].node && name_nearest(parameter->name, &meant, 1))
        error_append(&warning, "; did you mean '%s'?", meant);
    add_warning(design->axes[index].node, &warning, lines);
}

static void check_regex(const struct design *design, const char *key, struct buffer *lines)
{
    const struct node *node = node_find(&design->config.root, key);
    const struct regex_escape *escape = node ? regex_find_foreign_escape(node->text) : NULL;
    if (!escape)
        return;
    struct speedup_error warning = {0};
    speedup_set_error(&warning, NULL, false,
                      "%s is a POSIX regex, where this \\%c matches the letter %c; write %s", key,
                      escape->letter, escape->letter, escape->posix);
    add_warning(node, &warning, lines);
}

void command_add_warnings(const struct design *design, struct buffer *lines)
{
    for (size_t i = 0; i < design->parameter_count; i++)
        check_sweep(design, i, lines);
    check_regex(design, "time", lines);
    check_regex(design, "check", lines);
}
