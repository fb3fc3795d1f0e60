#include "plan/design.h"

#include "base/number.h"

bool design_blame(const struct design *design, struct speedup_error *error)
{
    const struct node *params = node_find(&design->config.root, "params");
    const struct node *node = error->parameter ? node_find(params, error->parameter) : NULL;
    for (size_t p = 0; !node && p < design->parameter_count; p++)
        node = design->lists[p].node;
    return NODE_BLAME(node ? node : &design->config.root, error);
}

void design_add_warnings(const struct design *design, struct buffer *lines)
{
    const struct node *list = node_find(&design->config.root, "implementations");
    for (size_t i = 0; i < design->listed_count; i++) {
        const char *name = design->listed[i]->entry->name;
        const char *meant = implementation_near_backend(name);
        const struct node *place = node_find(list, name);
        if (meant)
            node_warn(place ? place : node_find(&design->config.root, "workload"), lines,
                      "%s is run as a back end that the harness does not know; did you mean '%s'?",
                      name, meant);
    }
    for (size_t p = 0; p < design->parameter_count; p++)
        if (parameter_set_has(design->problem_set, p) && design->lists[p].count > 1 &&
            config_sets_processors(&design->config, design->parameters[p].name))
            node_warn(design->lists[p].node, lines,
                      "%s sets the processors, but each of its values is a problem with its own "
                      "baseline; list it in `tuning` for a scaling study",
                      design->parameters[p].name);
}

void design_admit_value(struct design *design, size_t parameter, const struct speedup_value *value)
{
    int64_t integer = 0;
    double real = 0;
    enum speedup_type type = SPEEDUP_TEXT;
    /* Only a text keeps the zeros of 3.10 or 007. */
    if (!value->is_set ||
        (number_parse_integer(value->text, &integer) && !number_is_padded(value->text)))
        return;
    if (number_parse_real(value->text, &real) && !number_is_padded(value->text))
        type = SPEEDUP_REAL;
    if (type > design->parameters[parameter].type)
        design->schema.parameters[parameter].type = design->parameters[parameter].type = type;
}

const char *design_why_no_device(const struct design *design,
                                 const struct planned_implementation *implementation,
                                 const struct machine *machine)
{
    if (implementation->backend->uses_gpu && !machine->gpu.is_present)
        return machine->gpu.why_absent;
    /* A command may bring its own loader, or run on other nodes. */
    const bool needs_loader =
        implementation->backend->uses_opencl && !design->runner->operations->runs_programs;
    return needs_loader && machine->opencl.devices.count == 0 ? machine->opencl.why_absent : NULL;
}

void design_free(struct design *design)
{
    if (design->runner)
        runner_close(design->runner);
    formulas_free(&design->formulas);
    config_free(&design->config);
}
