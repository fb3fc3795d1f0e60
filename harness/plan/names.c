#include "plan/names.h"

#include "model/cell.h"

enum { LONGEST_VALUE_IN_NAME = 60 };

static void add_setting(const struct speedup_parameter *parameter,
                        const struct speedup_value *value, const char *separator,
                        struct buffer *name)
{
    buffer_format(name, "%s%s=%s", separator, parameter->name, value->is_set ? "" : "auto");
    size_t end = name->length + LONGEST_VALUE_IN_NAME;
    value_format(parameter->type, value, name);
    if (name->length > end) {
        while ((name->data[end] & 0xc0) == 0x80) /* not inside a UTF-8 sequence */
            end--;
        buffer_truncate(name, end);
        buffer_add(name, "...");
    }
}

void problem_name(const struct design *design, const struct planned_problem *problem,
                  struct buffer *name)
{
    /* The swept parameters tell problems apart; a lone problem shows all that the config set. */
    const char *separator = "";
    for (size_t p = 0; p < design->parameter_count; p++) {
        const struct value_list *list = &design->lists[p];
        if (design->parameters[p].role == SPEEDUP_PROBLEM && list->node &&
            (list->count > 1 || design->problem_count == 1)) {
            add_setting(&design->parameters[p], &problem->cases[0].recorded[p], separator, name);
            separator = " ";
        }
    }
    if (!*separator)
        buffer_add(name, "defaults");
}

void case_name(const struct design *design, const struct planned_case *planned, struct buffer *name)
{
    buffer_add(name, planned->implementation->entry->name);
    for (size_t p = 0; p < design->parameter_count; p++)
        if (parameter_set_has(design->formulas.derived_set, p)
                ? planned->asked[p].is_set
                : parameter_set_has(planned->implementation->uses, p) && design->lists[p].node)
            add_setting(&design->parameters[p], &planned->asked[p], " ", name);
}
