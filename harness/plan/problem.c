#include "plan/problem.h"

#include "base/error.h"
#include "base/number.h"
#include "model/cell.h"

#include <string.h>

enum { LONGEST_VALUE_IN_NAME = 60 };

struct planner {
    const struct design *design;
    const struct machine *machine;
    struct planned_problem *problem;
    struct speedup_value asked[SPEEDUP_MAX_PARAMETERS];
    struct speedup_problem opened;
    struct speedup_error *error;
};

/* Sets the chosen parameters to their `index`th combination; the last varies fastest. */
static void select_values(const struct design *design, const bool *is_chosen, size_t index,
                          struct speedup_value *values)
{
    for (size_t p = design->parameter_count; p-- > 0;) {
        if (is_chosen[p]) {
            values[p] = design->lists[p].values[index % design->lists[p].count];
            index /= design->lists[p].count;
        }
    }
}

/* Points at the parameter that the workload named, else at the first that the config sets. */
static bool blame_config(const struct design *design, struct speedup_error *error)
{
    const struct node *params = node_find(&design->config.root, "params");
    const struct node *node = error->parameter ? node_find(params, error->parameter) : NULL;
    for (size_t p = 0; !node && p < design->parameter_count; p++)
        node = design->lists[p].node;
    return NODE_BLAME(node ? node : &design->config.root, error);
}

static bool skip(struct planner *planner, struct planned_case *planned, const char *reason)
{
    planned->skip_reason = arena_copy(&planner->problem->arena, reason, planner->error);
    return planned->skip_reason != NULL;
}

static bool skip_for_memory(struct planner *planner, struct planned_case *planned, const char *kind,
                            double needed, double present)
{
    planned->lacks_memory = true;
    planned->skip_reason =
        arena_format(&planner->problem->arena, planner->error, "needs %s of %s, and there is %s",
                     number_bytes(needed).text, kind, number_bytes(present).text);
    return planned->skip_reason != NULL;
}

static bool decide_skip(struct planner *planner, struct planned_case *planned)
{
    const struct machine *machine = planner->machine;
    const struct speedup_implementation *entry = planned->implementation->entry;
    const bool uses_gpu = planned->implementation->backend->uses_gpu;
    const bool lacks_gpu = uses_gpu && !machine->gpu.is_present;
    if (entry->unavailable)
        return skip(planner, planned, entry->unavailable);

    struct speedup_case request = {
        .problem = &planner->opened,
        .threads = planned->threads,
        .cuda_cores = machine->gpu.cuda_cores,
    };
    memcpy(request.values, planned->recorded,
           planner->design->parameter_count * sizeof *request.values);
    struct speedup_memory memory = {0};
    if (entry->plan && !entry->plan(&request, &memory, planner->error)) {
        if (!planner->error->skip)
            return blame_config(planner->design, planner->error);
        /* No other tuning would let it run, so the implementation's reason would mislead. */
        return skip(planner, planned,
                    lacks_gpu ? machine->gpu.why_absent : planner->error->message);
    }
    planned->host_bytes = memory.host_bytes;

    if (memory.host_bytes > machine->memory_bytes)
        return skip_for_memory(planner, planned, "memory", memory.host_bytes,
                               machine->memory_bytes);
    if (lacks_gpu)
        return skip(planner, planned, machine->gpu.why_absent);
    if (uses_gpu && memory.device_bytes > machine->gpu.memory_bytes)
        return skip_for_memory(planner, planned, "GPU memory", memory.device_bytes,
                               machine->gpu.memory_bytes);
    if (planned->is_oversubscribed && !planner->design->config.oversubscribe) {
        planned->skip_reason = arena_format(
            &planner->problem->arena, planner->error, "more threads than the %d usable CPU%s",
            machine->usable_cpus, machine->usable_cpus == 1 ? "" : "s");
        return planned->skip_reason != NULL;
    }
    return true;
}

static void place(const struct machine *machine, bool uses_threads, struct planned_case *planned)
{
    const struct backend *backend = planned->implementation->backend;
    const int all = machine->usable_cpus;
    const int threads = planned->threads;
    planned->placement =
        (struct placement){threads < all ? threads : all, threads, backend->has_team};
    planned->processors = threads;
    if (backend->uses_gpu) {
        /* The CUDA runtime has threads of its own, which must not wait behind the one that spins.
         */
        planned->placement.cpus = all;
        planned->processors = machine->gpu.cuda_cores;
    } else if (backend_scales_on_cpus(backend) && !uses_threads) {
        planned->placement = (struct placement){all, all, false};
        planned->processors = 0;
    }
}

static bool add_case(struct planner *planner, const struct planned_implementation *implementation,
                     size_t index)
{
    const struct design *design = planner->design;
    const struct machine *machine = planner->machine;
    const size_t count = design->parameter_count;
    struct planned_problem *problem = planner->problem;
    struct planned_case *planned = &problem->cases[problem->count++];

    planned->implementation = implementation;
    planned->asked =
        arena_array(&problem->arena, 2 * count, sizeof *planned->asked, planner->error);
    if (!planned->asked)
        return false;
    planned->recorded = planned->asked + count;
    memcpy(planned->asked, planner->asked, count * sizeof *planned->asked);
    memcpy(planned->recorded, planner->opened.values, count * sizeof *planned->recorded);
    select_values(design, implementation->uses, index, planned->asked);
    select_values(design, implementation->uses, index, planned->recorded);

    const size_t threads_index = design_threads_index(design);
    struct speedup_value *threads = &planned->asked[threads_index];
    threads->is_set = threads->is_set && implementation->case_count > 0;
    planned->threads = 1;
    if (implementation->uses[threads_index])
        planned->threads = threads->is_set ? (int)threads->integer : machine->usable_cpus;
    planned->is_oversubscribed = planned->threads > machine->usable_cpus;
    place(machine, implementation->uses[threads_index], planned);
    return decide_skip(planner, planned);
}

/* Naming a reference also keeps the plainer, and so slower and larger, implementations out. */
static bool may_check_answers(const struct design *design,
                              const struct planned_implementation *implementation)
{
    return implementation->case_count == 0 &&
           (implementation == design->reference ||
            (implementation > design->reference && !implementation->backend->uses_gpu));
}

static bool add_cases(struct planner *planner)
{
    const struct design *design = planner->design;
    const size_t implementation_count = design->workload->implementation_count;
    struct planned_problem *problem = planner->problem;
    problem->measured_count = design->cases_per_problem;
    problem->cases = arena_array(&problem->arena, problem->measured_count + implementation_count,
                                 sizeof *problem->cases, planner->error);
    bool ok = problem->cases != NULL;
    for (size_t i = 0; i < design->listed_count; i++)
        for (size_t index = 0; ok && index < design->listed[i]->case_count; index++)
            ok = add_case(planner, design->listed[i], index);
    for (size_t i = 0; ok && i < implementation_count; i++)
        if (may_check_answers(design, &design->implementations[i]))
            ok = add_case(planner, &design->implementations[i], 0);
    return ok;
}

static bool require_room(const struct design *design, const struct planned_problem *problem,
                         struct speedup_error *error)
{
    const struct planned_case *smallest = NULL;
    for (size_t i = 0; i < problem->measured_count; i++) {
        const struct planned_case *planned = &problem->cases[i];
        if (!planned->skip_reason)
            return true;
        if (planned->lacks_memory && (!smallest || planned->host_bytes < smallest->host_bytes))
            smallest = planned;
    }
    if (!smallest)
        return true;
    struct buffer name = {0};
    problem_name(design, problem, &name);
    speedup_set_error(error, NULL, false, "no listed implementation can hold %s in memory: %s %s",
                      buffer_text(&name), smallest->implementation->entry->name,
                      smallest->skip_reason);
    buffer_free(&name);
    return blame_config(design, error);
}

/* What the workload wrote lives only until close_problem. */
static bool keep_description(struct planner *planner)
{
    struct planned_problem *problem = planner->problem;
    struct speedup_problem *opened = &planner->opened;
    if (opened->steps < 0)
        return SPEEDUP_FAIL(planner->error, "%s set a negative step count",
                            planner->design->config.workload);
    for (size_t p = 0; p < planner->design->parameter_count; p++) {
        struct speedup_value *value = &opened->values[p];
        if (!value->is_set || !value->text || value->text == planner->asked[p].text)
            continue;
        value->text = arena_copy(&problem->arena, value->text, planner->error);
        if (!value->text)
            return false;
    }
    problem->steps = opened->steps;
    problem->work_per_step = opened->work_per_step;
    problem->note = arena_copy(&problem->arena, opened->note, planner->error);
    problem->warning = arena_copy(&problem->arena, opened->warning, planner->error);
    return problem->note && problem->warning;
}

bool problem_plan(const struct design *design, const struct machine *machine, size_t index,
                  struct planned_problem *problem, struct speedup_error *error)
{
    const struct speedup_workload *workload = design->workload;
    *problem = (struct planned_problem){.index = index};
    struct planner planner = {
        .design = design,
        .machine = machine,
        .problem = problem,
        .opened = {.seed = design->config.seed, .steps = 1},
        .error = error,
    };
    bool is_problem[SPEEDUP_MAX_PARAMETERS] = {0};
    for (size_t p = 0; p < design->parameter_count; p++)
        is_problem[p] = design->parameters[p].role == SPEEDUP_PROBLEM;
    select_values(design, is_problem, index, planner.asked);
    memcpy(planner.opened.values, planner.asked, sizeof planner.asked);

    const bool ok = (!workload->open_problem || workload->open_problem(&planner.opened, error) ||
                     blame_config(design, error)) &&
                    keep_description(&planner) && add_cases(&planner) &&
                    require_room(design, problem, error);
    if (planner.opened.data && workload->close_problem)
        workload->close_problem(&planner.opened);
    return ok;
}

void problem_free(struct planned_problem *problem)
{
    arena_free(&problem->arena);
    *problem = (struct planned_problem){0};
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
        if (planned->implementation->uses[p] && design->lists[p].node)
            add_setting(&design->parameters[p], &planned->asked[p], " ", name);
}
