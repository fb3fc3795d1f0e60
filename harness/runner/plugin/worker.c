#include "runner/plugin/worker.h"

#include "base/error.h"
#include "base/file.h"
#include "base/size.h"
#include "machine/cpu_times.h"
#include "model/backend.h"
#include "runner/plugin/plugin.h"
#include "runner/plugin/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

struct open_problem {
    bool is_open;
    size_t number, input;
    struct speedup_problem problem;
    struct arena texts;
};

struct worker {
    const struct speedup_workload *workload;
    struct open_problem problems[2]; /* the real one, and the reduced one */
    uint64_t tables;                 /* the digest of the workload's */
    struct device_monitor monitors[MAX_DEVICE_KINDS];
    double cpu_seconds; /* that its replies have accounted for */
};

static void close_problem(const struct speedup_workload *workload, struct open_problem *slot)
{
    if (slot->problem.data && workload->close_problem)
        workload->close_problem(&slot->problem);
    arena_free(&slot->texts);
    *slot = (struct open_problem){0};
}

bool keep_text(struct arena *arena, const char **text, struct speedup_error *error)
{
    if (!*text)
        return true;
    *text = arena_copy(arena, *text, error);
    return *text != NULL;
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

static bool measure(struct worker *worker, const struct order *order, struct arena *arena,
                    struct measurement *measurement)
{
    const struct speedup_workload *workload = worker->workload;
    struct speedup_error *error = &measurement->cause;
    if (order->tables && order->tables != worker->tables)
        return SPEEDUP_FAIL(error, "this build of the plug-in has other parameters, columns or "
                                   "implementations than the first");
    if (order->repetition.implementation >= workload->implementation_count)
        return SPEEDUP_FAIL(error, "the order is malformed");
    struct open_problem *slot = &worker->problems[order->repetition.is_reduced];
    struct timing timing = {
        .workload = workload,
        .implementation = workload->implementations[order->repetition.implementation],
        .request = {.problem = &slot->problem,
                    .threads = order->repetition.threads,
                    .cuda_cores = order->cuda_cores},
        .repetition = &order->repetition,
    };
    const struct backend *backend = NULL;
    if (!implementation_backend(timing.implementation->name, &backend, error))
        return false;
    if (backend_takes_device(backend)) {
        timing.monitor = &worker->monitors[device_kind_index(backend->device)];
        device_monitor_open(&order->device, timing.monitor);
    }
    /* Also for a serial case, so that it finds the OpenMP runtime as a team of one does. */
    const int present = team_start();
    if (backend->has_team && present != order->repetition.threads)
        return SPEEDUP_FAIL(error, "OpenMP started %d threads instead of %d", present,
                            order->repetition.threads);
    if (!open_problem(workload, order, slot, error))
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

/* Leaves the message empty when the driver has closed the channel. */
static bool receive(struct buffer *message, struct speedup_error *error)
{
    buffer_truncate(message, 0);
    for (size_t missing = 0; (missing = message_missing(message)) > 0;) {
        char chunk[4096];
        const ssize_t count =
            TEMP_FAILURE_RETRY(read(PROCESS_CHANNEL, chunk, smaller(missing, sizeof chunk)));
        if (count < 0)
            return FAIL_ERRNO(error, "cannot read an order");
        if (count == 0)
            return message->length == 0 || SPEEDUP_FAIL(error, "an order was cut short");
        buffer_add_bytes(message, chunk, (size_t)count);
        if (!buffer_check(message, error))
            return false;
    }
    return true;
}

/* Replaces an order by the reply to it. */
static bool answer(struct worker *worker, struct buffer *message, struct speedup_error *error)
{
    struct order order;
    if (!order_decode(message, &order))
        return SPEEDUP_FAIL(error, "the order is malformed");

    struct arena arena = {0};
    struct measurement measurement = measurement_empty(STATUS_OK);
    if (!measure(worker, &order, &arena, &measurement))
        measurement = (struct measurement){
            .status =
                measurement.cause.skip && !measurement.is_lost ? STATUS_SKIPPED : STATUS_ERROR,
            .cause = measurement.cause,
            .is_lost = measurement.is_lost,
        };

    measurement.worker_seconds = process_tree_cpu_seconds() - worker->cpu_seconds;
    worker->cpu_seconds += measurement.worker_seconds;
    measurement_encode(&measurement, message);
    arena_free(&arena);
    return buffer_check(message, error);
}

/* Sends the reply in the buffer, and receives the next order into it. */
static bool exchange(void *buffer, struct speedup_error *error)
{
    struct buffer *message = buffer;
    (void)fflush(NULL); /* whatever the workload printed belongs to this case's log */
    if (!file_write_all(PROCESS_CHANNEL, message->data, message->length))
        return FAIL_ERRNO(error, "cannot send a reply");
    return receive(message, error);
}

bool worker_serve(const struct speedup_workload *workload, struct speedup_error *error)
{
    if (fcntl(PROCESS_CHANNEL, F_SETFD, FD_CLOEXEC) != 0 ||
        prctl(PR_SET_NAME, "speedup-worker") != 0 || setvbuf(stdout, NULL, _IOLBF, 0) != 0)
        return FAIL_ERRNO(error, "a worker is started by 'speedup run'");

    struct worker worker = {.workload = workload};
    struct buffer message = {0};
    bool ok = tables_digest(workload, &worker.tables, error) && receive(&message, error);
    while (ok && message.length > 0)
        ok = answer(&worker, &message, error) && team_rest_during(exchange, &message, error);

    for (size_t i = 0; i < SPEEDUP_COUNT(worker.problems); i++)
        close_problem(workload, &worker.problems[i]);
    buffer_free(&message);
    return ok;
}
