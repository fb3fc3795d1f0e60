#include "runner/kernel/session.h"

#include "base/clock.h"
#include "base/hash.h"
#include "runner/kernel/kernel.h"
#include "runner/worker/worker.h"

#include <omp.h>

/* Of a launch whose time came out wrong. */
enum { MOST_TRIES = 12 };

struct session {
    const struct target *target; /* NULL before the first order */
    char device[sizeof((struct kernel_call *)NULL)->device];
    char folder[PATH_MAX]; /* of the loaded program, or "" */

    uint64_t image_digest;
    struct image image;
    target_memory work;     /* that the program is called on */
    target_memory spare;    /* a device's copy of the image, if there is room; it resets `work` */
    target_memory approved; /* if there is room: `work` as it was after the latest right call */
    target_memory flush;    /* NULL until a call is cold */
    size_t flush_bytes;
    double upload_seconds; /* of the whole image */

    /* Of the latest order. */
    const struct order *order;
    const struct kernel_call *call;
    struct speedup_value facts[FACT_COUNT];
    double device_seconds;        /* 0 if the clock on the wall is to count */
    struct inspection inspection; /* stays if nothing has changed since */
};

/* ---- What is kept between orders ------------------------------------------------------------- */

static void drop_arrays(struct session *session)
{
    target_release(session->target, &session->work, session->image.size);
    target_release(session->target, &session->spare, session->image.size);
    target_release(session->target, &session->approved, session->image.size);
    image_free(&session->image);
}

static void drop_all(struct session *session)
{
    if (!session->target)
        return;
    drop_arrays(session);
    target_release(session->target, &session->flush, session->flush_bytes);
    session->target->unload();
    *session->folder = '\0';
}

static uint64_t digest_arrays(const struct kernel_call *call)
{
    uint64_t digest = call->expected_start + call->task;
    for (size_t i = 0; i < call->argument_count; i++)
        if (call->arguments[i].is_array)
            digest = hash_wide(&call->arguments[i], sizeof call->arguments[i], digest).low;
    return digest;
}

static bool upload(struct session *session, target_memory to, struct speedup_error *error)
{
    const int64_t start = clock_nanoseconds();
    const bool ok = session->target->write(to, session->image.initial, session->image.size, error);
    session->upload_seconds = clock_seconds_since(start);
    return ok;
}

static bool provide_arrays(struct session *session, struct speedup_error *error)
{
    const struct target *target = session->target;
    const size_t size = session->call->image_bytes;
    const uint64_t digest = digest_arrays(session->call);
    if (session->image.initial && session->image_digest == digest)
        return true;
    drop_arrays(session);
    session->image_digest = digest;
    const bool has_spare = target_is_device(target) && session->order->keeps_problem;
    struct speedup_error no_room;
    return image_make(session->order, &session->image, error) &&
           target->allocate(size, &session->work, error) &&
           (!has_spare || !target->allocate(size, &session->spare, &no_room) ||
            upload(session, session->spare, error));
}

static bool provide_program(struct session *session, bool *is_new, struct speedup_error *error)
{
    *is_new = strcmp(session->folder, session->call->folder) != 0;
    if (!*is_new)
        return true;
    session->target->unload();
    memcpy(session->folder, session->call->folder, sizeof session->folder);
    return session->target->load(session->call, error);
}

/* ---- A call as an implementation, so that it is timed like any other ------------------------- */

static bool open_call(const struct speedup_case *request, void **state, struct speedup_error *error)
{
    (void)error;
    *state = request->problem->data;
    return true;
}

static bool set_modes(const struct session *session, bool are_programs, struct speedup_error *error)
{
    return !session->target->set_modes || session->target->set_modes(are_programs, error);
}

/* All arrays are reset, since a kernel may use its inputs as room to work in. That leaves the
 * caches half full of the copy, so then the arrays are read, or else what pushes them out. */
static bool reset(void *state, struct speedup_error *error)
{
    struct session *session = state;
    const struct target *target = session->target;
    const size_t size = session->image.size;
    return (session->spare ? target->copy(session->work, session->spare, size, error)
                           : upload(session, session->work, error)) &&
           (session->call->is_cold ? target->touch(session->flush, session->flush_bytes, error)
                                   : target->touch(session->work, size, error)) &&
           target->finish(error) && set_modes(session, true, error);
}

/* Instruments and energy counters must see the user's kernel alone. */
static bool launch(void *state, int64_t steps, struct speedup_error *error)
{
    (void)steps;
    struct session *session = state;
    const struct repetition *repetition = &session->order->repetition;
    const bool is_plain = repetition->instruments || repetition->is_looped;
    session->device_seconds = 0;
    return session->target->launch(session->call, session->work,
                                   is_plain ? NULL : &session->device_seconds, error);
}

/* Most calls leave the same bits as the one before. A GPU sees that sooner than it sends them. */
static bool inspect(void *state, struct speedup_output *output, struct speedup_error *error)
{
    struct session *session = state;
    const struct target *target = session->target;
    const size_t size = session->image.size;
    memcpy(output->columns, session->facts, sizeof session->facts);
    output->seconds = isnan(session->device_seconds) ? 0 : session->device_seconds;
    bool is_same = false;
    if (!set_modes(session, false, error))
        return false;
    if (session->approved &&
        !target->compare(session->work, session->approved, size, &is_same, error))
        return false;
    if (is_same)
        return true;
    if (!outputs_inspect(session->order, target, session->work, &session->image,
                         &session->inspection, error))
        return false;
    struct speedup_error no_room;
    const bool keeps = !session->inspection.is_wrong && target->compare && session->spare &&
                       session->call->task == CALL_CHECKED &&
                       (session->approved || target->allocate(size, &session->approved, &no_room));
    return !keeps || target->copy(session->approved, session->work, size, error);
}

static void close_call(void *state)
{
    (void)state;
}

/* ---- An order -------------------------------------------------------------------------------- */

/* What a program would spend on moving the filled arrays to the device, and the outputs back. */
static double transfer_seconds(const struct session *session)
{
    const struct kernel_call *call = session->call;
    double bytes = 0;
    for (size_t i = 0; i < call->argument_count; i++)
        bytes += call->arguments[i].fill_kind == FILL_NONE
                     ? 0
                     : (double)argument_bytes(&call->arguments[i]);
    return target_is_device(session->target)
               ? session->upload_seconds * bytes / (double)session->image.size +
                     session->inspection.seconds
               : 0;
}

static bool time_call(struct session *session, const struct timing *timing, bool is_cold,
                      struct arena *arena, struct measurement *measurement)
{
    const struct repetition *repetition = timing->repetition;
    is_cold &= !repetition->instruments && !repetition->is_looped;
    double settled_seconds = 0;
    for (int tries = 1;; tries++, is_cold = false) {
        *measurement = measurement_empty(STATUS_OK);
        if (!timing_run(timing, arena, measurement))
            return false;
        settled_seconds = measurement->settled_seconds += settled_seconds;
        if (session->inspection.is_wrong) {
            measurement->status = STATUS_MISMATCH;
            measurement->spares_worker =
                target_is_device(session->target) && !session->inspection.has_strayed;
            return true;
        }
        if (!isnan(session->device_seconds) &&
            !(is_cold && measurement->metrics[COLUMN_SECONDS] < session->target->long_seconds))
            break;
        if (tries == MOST_TRIES)
            return SPEEDUP_FAIL(
                &measurement->cause,
                "its launches wait for the GPU, as under a debugger, so they cannot be timed");
    }
    measurement->metrics[COLUMN_SETUP_SECONDS] = transfer_seconds(session);
    measurement->flags &= ~(unsigned)FLAG_SELF_TIMED; /* the time is the harness's own */
    return true;
}

static bool open_target(struct session *session, struct speedup_error *error)
{
    const struct kernel_call *call = session->call;
    const struct backend *backend = NULL;
    if (!implementation_backend(call->implementation, &backend, error))
        return false;
    if (strcmp(session->device, call->device) != 0)
        drop_all(session);
    memcpy(session->device, call->device, sizeof session->device);
    session->target = target_of(backend);
    /* While a device computes nothing, all CPUs can fill and compare. */
    if (target_is_device(session->target))
        omp_set_num_threads(session->order->repetition.placement.cpus);
    if (!session->target->open(call, error))
        return false;
    session->flush_bytes = bandwidth_flush_bytes(session->target, call);
    return true;
}

static bool measure(struct session *session, const struct timing *timing, struct arena *arena,
                    struct measurement *measurement)
{
    const struct target *target = session->target;
    struct speedup_error *error = &measurement->cause;
    bool is_new = false;
    if (!provide_program(session, &is_new, error))
        return false;
    memset(session->facts, 0, sizeof session->facts);
    if (target->describe && !target->describe(session->call, session->facts, error)) {
        measurement->spares_worker = true;
        return false;
    }
    const bool ok = provide_arrays(session, error) &&
                    (!session->call->is_cold || session->flush ||
                     bandwidth_allocate(target, session->flush_bytes, &session->flush, error)) &&
                    time_call(session, timing, is_new, arena, measurement) &&
                    (!timing->repetition->is_looped || set_modes(session, false, error));
    /* A wrong kernel may have written to the spare copy too. */
    if (ok && (!session->order->keeps_problem || measurement->status != STATUS_OK))
        drop_arrays(session);
    return ok;
}

static bool serve(void *context, const struct order *order, struct arena *arena,
                  struct measurement *measurement)
{
    static const struct speedup_workload workload = {.column_count = FACT_COUNT};
    struct session *session = context;
    struct speedup_error *error = &measurement->cause;
    session->order = order;
    session->call = order->detail;
    const struct speedup_implementation implementation = {session->call->implementation,
                                                          .open = open_call,
                                                          .load = reset,
                                                          .run = launch,
                                                          .output = inspect,
                                                          .close = close_call};
    const struct speedup_problem problem = {.data = session};
    struct timing timing = {&workload, &implementation, .request.problem = &problem};
    const int64_t start = clock_nanoseconds();
    if (!worker_prepare(order, &timing, error) || !open_target(session, error))
        return false;
    if (session->call->task == CALL_START) {
        measurement->metrics[COLUMN_WALL_SECONDS] = clock_seconds_since(start);
        return true;
    }
    if (session->call->task != CALL_BANDWIDTH)
        return measure(session, &timing, arena, measurement);
    double bandwidth = 0;
    const bool ok = bandwidth_measure(session->target, session->flush_bytes, &bandwidth, error);
    measurement->outputs[FACT_PEAK_GB_PER_SECOND] = speedup_real(bandwidth / 1e9);
    return ok;
}

bool kernel_serve(struct speedup_error *error)
{
    struct session session = {0};
    const bool ok = worker_serve(serve, &session, error);
    drop_all(&session);
    return ok;
}
