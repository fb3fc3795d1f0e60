#include "execute/worker_pool.h"

#include "base/error.h"
#include "base/file.h"
#include "execute/placement.h"
#include "worker/protocol.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum { SECONDS_TO_EXIT = 5, MOST_LIVE_WORKERS = 64 };

struct pooled_worker {
    const struct contender *contender;
    int threads;
    struct child child; /* its process is 0 until needed, and again after a failure */
    struct pooled_worker *next;
};

static struct pooled_worker *find_worker(const struct executor *executor,
                                         const struct planned_case *planned)
{
    struct pooled_worker *worker = executor->workers;
    while (worker &&
           (worker->contender != planned->contender || worker->threads != planned->threads))
        worker = worker->next;
    return worker;
}

static struct pooled_worker *add_worker(struct executor *executor,
                                        const struct planned_case *planned)
{
    struct pooled_worker *worker = calloc(1, sizeof *worker);
    if (worker) {
        *worker =
            (struct pooled_worker){planned->contender, planned->threads, .next = executor->workers};
        executor->workers = worker;
    }
    return worker;
}

static void end_worker(struct executor *executor, struct pooled_worker *worker)
{
    if (worker && worker->child.process.id != 0) {
        child_finish(&worker->child, &executor->transcript);
        executor->workers_lost++;
    }
}

void worker_pool_retire(struct executor *executor, const struct planned_case *planned)
{
    end_worker(executor, find_worker(executor, planned));
}

/* Cases come round in a cycle, so the newest worker is the one needed last. */
static void make_room(struct executor *executor)
{
    struct pooled_worker *newest = NULL;
    int live = 0;
    for (struct pooled_worker *worker = executor->workers; worker; worker = worker->next) {
        if (worker->child.process.id != 0 && live++ == 0)
            newest = worker;
    }
    if (live >= MOST_LIVE_WORKERS)
        end_worker(executor, newest);
}

static bool start_worker(struct executor *executor, struct pooled_worker *worker,
                         struct speedup_error *error)
{
    /* Otherwise a kernel is loaded by its first launch, inside a timed region. */
    static const char *const settings[] = {"CUDA_MODULE_LOADING=EAGER", NULL};
    const char *const arguments[] = {PROCESS_SELF, WORKER_COMMAND,
                                     executor->design->workload_source, NULL};
    struct process_options options = {.arguments = arguments};
    make_room(executor);
    return placement_apply(&executor->scratch, executor->machine, worker->contender->backend,
                           worker->threads, settings, &options, error) &&
           child_start(options, true, &worker->child, error);
}

/* Every worker holds its own copy of the input. */
static bool has_room_for_inputs(const struct executor *executor, const struct job *job)
{
    double bytes = 0;
    for (const struct pooled_worker *worker = executor->workers; worker; worker = worker->next)
        bytes += job->planned->host_bytes;
    return bytes < executor->machine->memory_bytes / 2;
}

static bool send_request(const struct executor *executor, const struct job *job,
                         const struct pooled_worker *worker, struct speedup_error *error)
{
    const struct gpu *gpu = &executor->machine->gpu;
    struct request request = {
        .implementation = job->planned->contender->index,
        .problem = job->problem->index,
        .is_reduced = job->is_reduced,
        .keeps_problem = has_room_for_inputs(executor, job),
        .seed = executor->design->config.seed,
        .steps = job->steps,
        .threads = job->planned->threads,
        .cuda_cores = gpu->cuda_cores,
    };
    memcpy(request.gpu_bus_id, gpu->bus_id, sizeof request.gpu_bus_id);
    memcpy(request.values, job->planned->asked,
           executor->design->parameter_count * sizeof *request.values);

    struct buffer message = {0};
    request_encode(&request, &message);
    const bool ok = buffer_check(&message, error);
    /* Only a dead worker refuses the bytes, and the wait that follows reports how it died. */
    if (ok)
        (void)file_write_all(worker->child.streams[CHILD_CHANNEL], message.data, message.length);
    buffer_free(&message);
    return ok;
}

bool worker_pool_run(struct executor *executor, const struct job *job,
                     struct measurement *measurement, enum child_event *event,
                     struct speedup_error *error)
{
    struct pooled_worker *worker = find_worker(executor, job->planned);
    if (!worker)
        worker = add_worker(executor, job->planned);
    if (!worker)
        return FAIL_NO_MEMORY(error);
    struct child *child = &worker->child;
    if ((child->process.id == 0 && !start_worker(executor, worker, error)) ||
        !send_request(executor, job, worker, error) ||
        !child_wait(child, executor->design->config.timeout, &executor->transcript, event, error))
        return false;

    if (*event != CHILD_REPLIED || !measurement_decode(&executor->transcript.reply, measurement)) {
        *measurement = (struct measurement){.status = STATUS_CRASHED};
        speedup_set_error(&measurement->cause, NULL, false, "%s",
                          *event == CHILD_REPLIED ? "the worker sent a damaged reply"
                                                  : "the workload called exit");
    }
    if (status_is_failure(measurement->status))
        end_worker(executor, worker);
    if (*event == CHILD_ENDED)
        (void)process_succeeded(&child->process, &measurement->cause);
    return true;
}

void worker_pool_close(struct executor *executor)
{
    /* Told first and awaited after, so that they exit side by side. */
    for (struct pooled_worker *worker = executor->workers; worker; worker = worker->next)
        if (worker->child.process.id != 0)
            (void)shutdown(worker->child.streams[CHILD_CHANNEL], SHUT_WR);
    while (executor->workers) {
        struct pooled_worker *worker = executor->workers;
        executor->workers = worker->next;
        enum child_event event = CHILD_ENDED;
        struct speedup_error ignored;
        if (worker->child.process.id != 0) {
            transcript_clear(&executor->transcript);
            (void)child_wait(&worker->child, SECONDS_TO_EXIT, &executor->transcript, &event,
                             &ignored);
            child_finish(&worker->child, &executor->transcript);
        }
        free(worker);
    }
}
