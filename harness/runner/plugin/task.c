/* What a worker does with an order for a workload that has tables. */
#include "runner/plugin/plugin.h"
#include "runner/worker/worker.h"

struct open_problem {
    bool is_open;
    size_t number, input;
    struct speedup_problem problem;
    struct arena texts;
};

struct session {
    const struct speedup_workload *workload;
    struct open_problem problems[2]; /* the real one, and the reduced one */
    uint64_t tables;                 /* the digest of the workload's */
};

static void close_problem(const struct speedup_workload *workload, struct open_problem *slot)
{
    if (slot->problem.data && workload->close_problem)
        workload->close_problem(&slot->problem);
    arena_free(&slot->texts);
    *slot = (struct open_problem){0};
}

static bool open_problem(const struct speedup_workload *workload, const struct order *order,
                         struct open_problem *slot, struct speedup_error *error)
{
    if (slot->is_open && slot->number == order->repetition.problem &&
        slot->input == order->repetition.input)
        return true;
    close_problem(workload, slot);
    slot->number = order->repetition.problem;
    slot->input = order->repetition.input;
    slot->problem = (struct speedup_problem){
        .seed = order->seed,
        .reduced = order->repetition.is_reduced,
        .steps = 1,
        .cache = *order->cache ? order->cache : NULL,
    };
    if (!keep_text(&slot->texts, &slot->problem.cache, error))
        return false;
    for (size_t i = 0; i < workload->parameter_count; i++) {
        struct speedup_value *value = &slot->problem.values[i];
        if (workload->parameters[i].role == SPEEDUP_PROBLEM)
            *value = order->repetition.values[i];
        if (!keep_text(&slot->texts, &value->text, error) ||
            !keep_text(&slot->texts, &value->path, error))
            return false;
    }
    slot->is_open = !workload->open_problem || workload->open_problem(&slot->problem, error);
    return slot->is_open;
}

static bool measure(void *context, const struct order *order, struct arena *arena,
                    struct measurement *measurement)
{
    struct session *session = context;
    const struct plugin_detail *detail = order->detail;
    const struct speedup_workload *workload = session->workload;
    struct speedup_error *error = &measurement->cause;
    if (detail->tables && detail->tables != session->tables)
        return SPEEDUP_FAIL(error, "this build of the plug-in has other parameters, columns or "
                                   "implementations than the first");
    if (order->repetition.implementation >= workload->implementation_count)
        return SPEEDUP_FAIL(error, "the order is malformed");
    struct open_problem *slot = &session->problems[order->repetition.is_reduced];
    struct timing timing = {
        .workload = workload,
        .implementation = workload->implementations[order->repetition.implementation],
        .request = {.problem = &slot->problem, .cuda_cores = detail->cuda_cores},
    };
    if (!worker_prepare(order, &timing, error) || !open_problem(workload, order, slot, error))
        return false;

    for (size_t i = 0; i < workload->parameter_count; i++)
        timing.request.values[i] = workload->parameters[i].role == SPEEDUP_PROBLEM
                                       ? slot->problem.values[i]
                                       : order->repetition.values[i];
    const bool ok = timing_run(&timing, arena, measurement);
    if (!order->keeps_problem)
        close_problem(workload, slot);
    return ok;
}

bool plugin_serve(const struct speedup_workload *workload, struct speedup_error *error)
{
    struct session session = {.workload = workload};
    const bool ok =
        tables_digest(workload, &session.tables, error) && worker_serve(measure, &session, error);
    for (size_t i = 0; i < SPEEDUP_COUNT(session.problems); i++)
        close_problem(workload, &session.problems[i]);
    return ok;
}
