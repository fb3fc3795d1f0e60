#include "worker/worker.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "worker/protocol.h"
#include "worker/repetition.h"
#include "worker/team.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

struct open_problem {
    bool is_open;
    size_t number;
    struct speedup_problem problem;
    struct arena texts;
};

struct worker {
    const struct speedup_workload *workload;
    struct open_problem problems[2]; /* the real one, and its reduced twin */
    bool has_nvml;
    struct nvml nvml;
};

static void close_problem(const struct speedup_workload *workload, struct open_problem *slot)
{
    if (slot->problem.data && workload->close_problem)
        workload->close_problem(&slot->problem);
    arena_free(&slot->texts);
    *slot = (struct open_problem){0};
}

static bool keep_text(struct arena *arena, const char **text, struct speedup_error *error)
{
    if (!*text)
        return true;
    *text = arena_copy(arena, *text, error);
    return *text != NULL;
}

static bool open_problem(const struct speedup_workload *workload, const struct request *request,
                         struct open_problem *slot, struct speedup_error *error)
{
    if (slot->is_open && slot->number == request->problem)
        return true;
    close_problem(workload, slot);
    slot->number = request->problem;
    slot->problem =
        (struct speedup_problem){.seed = request->seed, .reduced = request->is_reduced, .steps = 1};
    for (size_t i = 0; i < workload->parameter_count; i++) {
        struct speedup_value *value = &slot->problem.values[i];
        if (workload->parameters[i].role == SPEEDUP_PROBLEM)
            *value = request->values[i];
        if (!keep_text(&slot->texts, &value->text, error) ||
            !keep_text(&slot->texts, &value->path, error))
            return false;
    }
    slot->is_open = !workload->open_problem || workload->open_problem(&slot->problem, error);
    return slot->is_open;
}

static bool measure(struct worker *worker, const struct request *request, struct arena *arena,
                    struct measurement *measurement)
{
    const struct speedup_workload *workload = worker->workload;
    struct speedup_error *error = &measurement->cause;
    struct open_problem *slot = &worker->problems[request->is_reduced];
    struct repetition repetition = {
        .workload = workload,
        .implementation = workload->implementations[request->implementation],
        .request = {.problem = &slot->problem,
                    .threads = request->threads,
                    .cuda_cores = request->cuda_cores},
        .steps = request->steps,
    };
    enum backend backend = BACKEND_SERIAL;
    if (!implementation_backend(repetition.implementation->name, &backend, error))
        return false;
    if (backend == BACKEND_CUDA) {
        if (!worker->has_nvml)
            nvml_open(request->gpu_bus_id, &worker->nvml);
        worker->has_nvml = true;
        repetition.nvml = &worker->nvml;
    }
    /* On every backend, so that a serial case meets the OpenMP runtime as a team of one does. */
    const int present = team_start();
    if (backend == BACKEND_OPENMP && present != request->threads)
        return SPEEDUP_FAIL(error, "OpenMP started %d threads instead of %d", present,
                            request->threads);
    if (!open_problem(workload, request, slot, error))
        return false;

    for (size_t i = 0; i < workload->parameter_count; i++)
        repetition.request.values[i] = workload->parameters[i].role == SPEEDUP_PROBLEM
                                           ? slot->problem.values[i]
                                           : request->values[i];
    const bool ok = repetition_run(&repetition, arena, measurement);
    if (!request->keeps_problem)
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
            read(PROCESS_CHANNEL, chunk, missing < sizeof chunk ? missing : sizeof chunk);
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0)
            return FAIL_ERRNO(error, "cannot read a request");
        if (count == 0)
            return message->length == 0 || SPEEDUP_FAIL(error, "a request was cut short");
        buffer_add_bytes(message, chunk, (size_t)count);
        if (!buffer_check(message, error))
            return false;
    }
    return true;
}

static bool answer(struct worker *worker, const struct buffer *message, struct speedup_error *error)
{
    struct request request;
    if (!request_decode(message, &request) ||
        request.implementation >= worker->workload->implementation_count)
        return SPEEDUP_FAIL(error, "the request is malformed");

    struct arena arena = {0};
    struct measurement measurement = {0};
    const bool is_measured = measure(worker, &request, &arena, &measurement);
    /* Whatever the outcome, since a worker lives on after a skip. */
    if (!team_stop(&measurement.cause) || !is_measured)
        measurement = (struct measurement){
            .status = measurement.cause.skip ? STATUS_SKIPPED : STATUS_ERROR,
            .cause = measurement.cause,
        };

    struct buffer reply = {0};
    measurement_encode(&measurement, &reply);
    (void)fflush(NULL); /* whatever the workload printed belongs to this case's log */
    const bool ok =
        buffer_check(&reply, error) && (file_write_all(PROCESS_CHANNEL, reply.data, reply.length) ||
                                        FAIL_ERRNO(error, "cannot send a reply"));
    buffer_free(&reply);
    arena_free(&arena);
    return ok;
}

bool worker_serve(const struct speedup_workload *workload, struct speedup_error *error)
{
    if (fcntl(PROCESS_CHANNEL, F_SETFD, FD_CLOEXEC) != 0 ||
        prctl(PR_SET_NAME, "speedup-worker") != 0 || setvbuf(stdout, NULL, _IOLBF, 0) != 0)
        return FAIL_ERRNO(error, "a worker is started by 'speedup run'");

    struct worker worker = {.workload = workload};
    struct buffer message = {0};
    bool ok = receive(&message, error);
    while (ok && message.length > 0)
        ok = answer(&worker, &message, error) && receive(&message, error);

    for (size_t i = 0; i < SPEEDUP_COUNT(worker.problems); i++)
        close_problem(workload, &worker.problems[i]);
    buffer_free(&message);
    return ok;
}
