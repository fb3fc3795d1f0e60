#include "runner/worker/worker.h"

#include "base/error.h"
#include "base/file.h"
#include "base/size.h"
#include "machine/cpu_times.h"
#include "model/backend.h"
#include "runner/process/child.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

struct worker {
    worker_task *task;
    void *context;
    double cpu_seconds; /* that its replies have accounted for */
};

bool keep_text(struct arena *arena, const char **text, struct speedup_error *error)
{
    if (!*text)
        return true;
    *text = arena_copy(arena, *text, error);
    return *text != NULL;
}

bool worker_prepare(const struct order *order, struct timing *timing, struct speedup_error *error)
{
    static struct device_monitor monitors[MAX_DEVICE_KINDS];
    const struct backend *backend = NULL;
    if (!implementation_backend(timing->implementation->name, &backend, error))
        return false;
    timing->repetition = &order->repetition;
    timing->request.threads = order->repetition.threads;
    if (backend_takes_device(backend)) {
        timing->monitor = &monitors[device_kind_index(backend->device)];
        device_monitor_open(&order->device, timing->monitor);
    }
    /* Also for a serial case, so that it finds the OpenMP runtime as a team of one does. */
    const int present = team_start();
    return !backend->has_team || present == order->repetition.threads ||
           SPEEDUP_FAIL(error, "OpenMP started %d threads instead of %d", present,
                        order->repetition.threads);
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
    if (!worker->task(worker->context, &order, &arena, &measurement))
        measurement = (struct measurement){
            .status =
                measurement.cause.skip && !measurement.is_lost ? STATUS_SKIPPED : STATUS_ERROR,
            .cause = measurement.cause,
            .is_lost = measurement.is_lost,
            .spares_worker = measurement.spares_worker,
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

bool worker_serve(worker_task *task, void *context, struct speedup_error *error)
{
    if (fcntl(PROCESS_CHANNEL, F_SETFD, FD_CLOEXEC) != 0 ||
        prctl(PR_SET_NAME, "speedup-worker") != 0 || setvbuf(stdout, NULL, _IOLBF, 0) != 0)
        return FAIL_ERRNO(error, "a worker is started by 'speedup run'");

    struct worker worker = {task, context, 0};
    struct buffer message = {0};
    bool ok = receive(&message, error);
    while (ok && message.length > 0)
        ok = answer(&worker, &message, error) && team_rest_during(exchange, &message, error);
    buffer_free(&message);
    return ok;
}
