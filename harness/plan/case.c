/* One case: its values, its CPUs, whether this machine can run it, and its name. */
#include "plan/private.h"

#include "base/number.h"
#include "model/cell.h"
#include "plan/problem.h"

enum { LONGEST_VALUE_IN_NAME = 60 };

static bool place(struct planned_case *planned, const struct space *space,
                  struct speedup_error *error)
{
    const struct design *design = space->design;
    const struct planned_implementation *implementation = planned->implementation;
    const struct backend *backend = implementation->backend;
    const struct combination *combination = &space->candidate.combination;
    const bool has_processors = implementation->processors.expression.node != NULL;
    const int all = space->machine->usable_cpus;
    planned->processors = planned->threads;
    planned->nodes = 1;
    if ((has_processors &&
         !formula_count(&implementation->processors, combination, &planned->processors, error)) ||
        (implementation->nodes.expression.node &&
         !formula_count(&implementation->nodes, combination, &planned->nodes, error)))
        return false;

    planned->is_oversubscribed = planned->processors > (long)all * planned->nodes;
    /* Over several nodes, the launcher says how many run on this one. */
    const int cpus = planned->processors < all && planned->nodes == 1 ? planned->processors : all;
    planned->placement = (struct placement){.cpus = cpus,
                                            .team = planned->threads,
                                            .pins_threads = backend->has_team && !has_processors};
    if (has_processors)
        return true;
    const struct device *device = machine_device_for(space->machine, backend);
    if (device) {
        /* A device's runtime has threads, which must not wait behind the one that spins. */
        planned->placement.cpus = all;
        planned->processors = device->processors;
    } else if (backend_scales_on_cpus(backend) &&
               !parameter_set_has(implementation->uses, design_threads_index(design))) {
        planned->placement = (struct placement){.cpus = all, .team = all};
        planned->processors = 0;
    }
    return true;
}

bool case_describe(struct planned_case *planned, const struct space *space, struct arena *arena,
                   struct speedup_error *error)
{
    const struct planned_implementation *implementation = space->implementation;
    const struct design *design = space->design;
    const size_t count = design->parameter_count;
    const size_t threads = design_threads_index(design);
    *planned = (struct planned_case){.implementation = implementation,
                                     .is_baseline = implementation == design->baseline};
    planned->asked = arena_array(arena, 2 * count, sizeof *planned->asked, error);
    if (!planned->asked || !space_values(space, arena, planned->asked, error))
        return false;
    planned->recorded = planned->asked + count;
    planned->asked[threads].is_set &= implementation->is_listed;
    planned->threads = planned->asked[threads].is_set ? (int)planned->asked[threads].integer
                                                      : space->candidate.threads;
    for (size_t p = 0; p < count; p++)
        planned->is_baseline &=
            !design->baseline_values[p] || design->baseline_values[p] == space->candidate.values[p];
    return place(planned, space, error);
}

static void lack_memory(struct planned_case *planned, const char *kind, double needed,
                        double present, struct buffer *reason)
{
    planned->lacks_memory = true;
    buffer_format(reason, "needs %s of %s, and there is %s", number_bytes(needed).text, kind,
                  number_bytes(present).text);
}

/* Adds the first reason why the machine cannot run a case that needs `memory`. False if it can. */
static bool explain_skip(struct planned_case *planned, const struct design *design,
                         const struct machine *machine, struct speedup_memory memory,
                         struct buffer *reason)
{
    const struct planned_implementation *implementation = planned->implementation;
    const struct device *device = machine_device_for(machine, implementation->backend);
    const char *no_device = design_why_no_device(design, implementation, machine);
    const long usable = (long)machine->usable_cpus * planned->nodes;
    if (memory.host_bytes > machine->memory_bytes)
        lack_memory(planned, "memory", memory.host_bytes, machine->memory_bytes, reason);
    else if (no_device)
        buffer_add(reason, no_device);
    else if (device && memory.device_bytes > device->memory_bytes)
        lack_memory(planned, implementation->backend->device->memory, memory.device_bytes,
                    device->memory_bytes, reason);
    else if (planned->nodes > 1 && planned->nodes > machine->nodes)
        buffer_format(reason,
                      "needs a Slurm allocation of %d nodes, which 'speedup submit' asks for",
                      planned->nodes);
    else if (planned->is_oversubscribed && !design->config.oversubscribe)
        buffer_format(reason, "%s than the %ld usable CPU%s",
                      implementation->processors.expression.node ? "more processors"
                                                                 : "more threads",
                      usable, usable == 1 ? "" : "s");
    else
        return false;
    return true;
}

static bool skip(struct planned_case *planned, const char *reason, struct arena *arena,
                 struct speedup_error *error)
{
    planned->skip_reason = arena_copy(arena, reason, error);
    return planned->skip_reason != NULL;
}

bool case_complete(struct planned_case *planned, const struct design *design,
                   const struct machine *machine, const struct speedup_problem *opened,
                   struct arena *arena, struct speedup_error *error)
{
    const struct speedup_implementation *entry = planned->implementation->entry;
    struct speedup_case request = {
        .problem = opened, .threads = planned->threads, .cuda_cores = machine_cuda_cores(machine)};
    /* Results record the problem's values as the workload completed them. */
    for (size_t p = 0; p < design->parameter_count; p++)
        request.values[p] = planned->recorded[p] =
            design->parameters[p].role == SPEEDUP_PROBLEM ? opened->values[p] : planned->asked[p];
    if (entry->unavailable)
        return skip(planned, entry->unavailable, arena, error);

    struct speedup_memory memory = {0};
    if (entry->plan && !entry->plan(&request, &memory, error)) {
        /* A search meets most of its cases during the run, which one refusal must not end. */
        if (!error->skip && !design->config.search.node)
            return design_blame(design, error);
        /* Without the device no other tuning would run either, so that is the reason to give. */
        const char *no_device = design_why_no_device(design, planned->implementation, machine);
        return skip(planned, no_device ? no_device : error->message, arena, error);
    }
    planned->host_bytes = memory.host_bytes;
    struct buffer reason = {0};
    const bool ok =
        !explain_skip(planned, design, machine, memory, &reason) ||
        (buffer_check(&reason, error) && skip(planned, buffer_text(&reason), arena, error));
    buffer_free(&reason);
    return ok;
}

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
