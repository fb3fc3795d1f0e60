#include "plan/space.h"

#include "base/number.h"
#include "config/value.h"

#include <string.h>

void space_open(struct space *space, const struct design *design, const struct machine *machine,
                size_t problem, const struct planned_implementation *implementation)
{
    size_t index = design->sizes ? design->sizes[problem].combination : problem;
    *space = (struct space){design, machine, implementation, .problem_combination = index};
    const parameter_set tuning = implementation->uses & ~design->formulas.derived_set;
    for (size_t p = design->parameter_count; p-- > 0;) {
        const struct value_list *list = &design->lists[p];
        if (parameter_set_has(design->problem_set, p)) {
            space->candidate.values[p] = &list->values[index % list->count];
            index /= list->count;
        } else if (parameter_set_has(tuning, p)) {
            space->candidate.values[p] = list->values;
            space->axes |= list->count > 1 ? parameter_bit(p) : 0;
        }
    }
}

bool space_advance(const struct space *space, parameter_set axes, struct pick *pick)
{
    for (size_t p = space->design->parameter_count; p-- > 0;) {
        if (!parameter_set_has(axes, p))
            continue;
        if (++pick->levels[p] < space->design->lists[p].count)
            return true;
        pick->levels[p] = 0;
    }
    return false;
}

/* A command's parameter has no declared type, so each item of `[1, auto, true]` gets its own. */
static struct operand guess_operand(const struct value_list *list, const char *text)
{
    for (size_t i = 0; i < node_length(list->node); i++)
        if (node_item(list->node, i)->is_quoted &&
            strcmp(node_item(list->node, i)->text, text) == 0)
            return (struct operand){SPEEDUP_TEXT, .text = text};
    return operand_parse(text);
}

static struct operand operand_of(const struct design *design, size_t parameter,
                                 const struct speedup_value *value)
{
    const enum speedup_type type = design->parameters[parameter].type;
    if (type == SPEEDUP_TEXT && design->lists[parameter].keeps_spelling)
        return guess_operand(&design->lists[parameter], value->text);
    return (struct operand){type, value->integer, value->real, value->text};
}

bool space_try(struct space *space, const struct pick *pick, const struct formula **rejection,
               struct speedup_error *error)
{
    const struct design *design = space->design;
    const struct planned_implementation *implementation = space->implementation;
    struct candidate *candidate = &space->candidate;
    for (parameter_set left = space->axes; left; left &= left - 1) {
        const int p = __builtin_ctz(left);
        candidate->values[p] = &design->lists[p].values[pick->levels[p]];
    }
    const struct formulas *formulas = &design->formulas;
    const size_t threads = design_threads_index(design);
    const bool uses_threads = parameter_set_has(implementation->uses, threads);
    const struct speedup_value *asked =
        implementation->is_listed ? candidate->values[threads] : NULL;
    candidate->threads = 1;
    if (uses_threads)
        candidate->threads =
            asked && asked->is_set ? (int)asked->integer : space->machine->usable_cpus;

    struct combination *combination = &candidate->combination;
    combination->known = 0;
    for (size_t p = 0; p < design->parameter_count; p++) {
        if (!parameter_set_has(formulas->needed_set, p) || !candidate->values[p] ||
            !candidate->values[p]->is_set)
            continue;
        combination->values[p] = operand_of(design, p, candidate->values[p]);
        combination->known |= parameter_bit(p);
    }
    combination->used = combination->known | (uses_threads ? parameter_bit(threads) : 0);
    if (!uses_threads || !parameter_set_has(formulas->derived_set, threads)) {
        combination->values[threads] =
            (struct operand){SPEEDUP_INTEGER, .integer = candidate->threads};
        combination->known |= parameter_bit(threads);
    }
    if (!formulas_apply(formulas, combination, rejection, error))
        return false;
    if (*rejection && space->left_out)
        space->left_out[*rejection - formulas->conditions]++;
    return true;
}
