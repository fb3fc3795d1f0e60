#include "runner/kernel/kernel.h"

#include "runner/worker/pool.h"

/* Without a `timeout`, a case that takes this many times as long as any like it seems to hang. */
static const double hang_factor = 1000, hang_grace_seconds = 20;

/* That limit is capped at these seconds, or this factor if that gives more. */
static const double longest_wait_seconds = 600, least_hang_factor = 10;

static const double slowest_fill_bytes_per_second = 2e7;

static bool open_kernels(struct runner *runner, struct speedup_error *error)
{
    struct config *config = runner->config;
    struct kernels *kernels = runner->state =
        arena_array(&config->arena, 1, sizeof *kernels, error);
    if (!kernels)
        return false;
    kernels->call = arena_array(&config->arena, 1, call_size(config->argument_count), error);
    return kernels->call && kernels_read(runner, error);
}

static bool plan(struct runner *runner, size_t implementation, const struct speedup_case *request,
                 struct speedup_memory *memory, struct speedup_error *error)
{
    const struct kernels *kernels = runner->state;
    const struct kernel *kernel = &kernels->items[implementation];
    const struct target *target = kernel->target;
    const bool ok = call_evaluate(runner, kernel, request->values, request->threads, error);
    /* The host has the arrays as they are before a call, and the target a copy to work on. */
    const double bytes = (double)kernels->call->image_bytes;
    *memory = target_is_device(target) ? (struct speedup_memory){bytes, bytes}
                                       : (struct speedup_memory){2 * bytes, 0};
    return ok &&
           (!target->prepare || target->prepare(runner->machine, kernels->call->device, error));
}

/* Forgetting `tuning` would measure one kernel under many names. */
static bool check(const struct runner *runner, bool will_run, struct buffer *warnings,
                  struct speedup_error *error)
{
    (void)will_run;
    const struct kernels *kernels = runner->state;
    const struct config *config = runner->config;
    for (size_t p = 0; p < kernels->names.threads; p++) {
        const char *name = kernels->names.names[p];
        const struct node *node = node_find(config->params, name);
        if (node && !parameter_set_has(kernels->used, p) &&
            !expression_mentions(config->derived, name) &&
            !expression_mentions(config->where, name))
            node_warn(node, warnings,
                      parameter_set_has(kernels->tuning, p)
                          ? "no source, flag or shape names %s"
                          : "nothing uses %s; to make it a macro, list it in tuning",
                      name);
    }
    return buffer_check(warnings, error);
}

static bool list_files(const struct runner *runner, const struct node *steps,
                       struct file_list *files, struct speedup_error *error)
{
    const struct file_list *own = &((const struct kernels *)runner->state)->files;
    for (size_t i = 0; !steps && i < own->count; i++) {
        files->owner = own->items[i].owner;
        if (!file_list_add(files, own->items[i].name, own->items[i].path, error))
            return false;
    }
    return true;
}

/* ---- Running --------------------------------------------------------------------------------- */

static double hang_seconds(const struct runner *runner, size_t implementation,
                           const struct expectation *expectation)
{
    const struct kernels *kernels = runner->state;
    double slowest = 0;
    for (size_t i = 0; i < runner->workload->implementation_count; i++)
        if (i == implementation || !target_is_device(kernels->items[i].target))
            slowest = fmax(slowest, expectation->slowest_seconds[i]);
    const double usual = slowest > 0 ? hang_grace_seconds + hang_factor * slowest : INFINITY;
    return ceil(fmin(usual, fmax(longest_wait_seconds, least_hang_factor * slowest)) +
                (double)kernels->call->image_bytes / slowest_fill_bytes_per_second);
}

static struct pool_job job_of(const struct kernels *kernels)
{
    const struct kernel_call *call = kernels->call;
    return (struct pool_job){
        .subcommand = KERNEL_WORKER_COMMAND,
        .device_bytes = 3 * (double)call->image_bytes, /* see session.c */
        .cache = kernels->expected.path,
        .detail = call,
        .detail_size = call_size(call->argument_count),
    };
}

/* A call that can no longer be evaluated is left for `run` to report. */
static bool start(struct runner *runner, const struct repetition *repetition,
                  struct speedup_error *error)
{
    struct kernels *kernels = runner->state;
    const struct kernel *kernel = &kernels->items[repetition->implementation];
    struct speedup_error ignored;
    if (!target_is_device(kernel->target) ||
        !call_evaluate(runner, kernel, repetition->values, repetition->threads, &ignored))
        return true;
    kernels->call->task = CALL_START;
    const struct pool_job job = job_of(kernels);
    return pool_start(runner, repetition, &job, error);
}

static bool send_call(struct runner *runner, const struct repetition *repetition,
                      struct expectation *expectation, struct measurement *measurement,
                      struct speedup_error *error)
{
    const struct pool_job job = job_of(runner->state);
    struct repetition limited = *repetition;
    const bool has_limit = runner_time_limit(runner, repetition) > 0;
    if (!has_limit)
        limited.cutoff_seconds = hang_seconds(runner, repetition->implementation, expectation);
    if (!pool_run(runner, &limited, &job, measurement, error))
        return false;
    if (measurement->status == STATUS_TIMEOUT && !has_limit)
        speedup_set_error(&measurement->cause, NULL, false,
                          "stopped after %g s, as it seems to hang; a timeout would allow more",
                          limited.cutoff_seconds);
    double *slowest = &expectation->slowest_seconds[repetition->implementation];
    if (measurement->status == STATUS_OK)
        *slowest = fmax(*slowest, measurement->metrics[COLUMN_WALL_SECONDS]);
    return true;
}

/* Of the memory that the case works in, measured once for each device and number of threads. */
static bool find_bandwidth(struct runner *runner, const struct repetition *repetition,
                           double *bandwidth, struct speedup_error *error)
{
    struct kernels *kernels = runner->state;
    struct kernel_call *call = kernels->call;
    const uint64_t key[] = {(uintptr_t)kernels->items[repetition->implementation].target,
                            cache_key_text((uint64_t)repetition->placement.team, call->device)};
    size_t count = kernels->memories.count;
    size_t number = 0;
    *bandwidth = NAN;
    if (!runner->config->bytes || repetition->instruments)
        return true;
    if (hash_table_find(&kernels->memories, key, sizeof key, &number)) {
        *bandwidth = kernels->bandwidths[number];
        return true;
    }
    const struct repetition plain = {repetition->implementation, .threads = repetition->threads,
                                     .placement = repetition->placement};
    const enum call_task task = call->task;
    struct measurement reply;
    call->task = CALL_BANDWIDTH;
    if (!send_call(runner, &plain, &(struct expectation){0}, &reply, error))
        return false;
    call->task = task;
    if (reply.status == STATUS_OK)
        *bandwidth = reply.outputs[FACT_PEAK_GB_PER_SECOND].real * 1e9;
    return ARENA_APPEND(&runner->config->arena, kernels->bandwidths, count, *bandwidth, error) &&
           hash_table_add(&kernels->memories, key, sizeof key, &number, error);
}

/* No whole number can stand for "unwritten", so those show only in a run from other values. */
static bool needs_second_fill(const struct kernel_call *call)
{
    for (const struct call_argument *each = call->arguments;
         each < call->arguments + call->argument_count; each++)
        if (each->is_output && each->fill_kind == FILL_NONE && !element_rows[each->type].is_real)
            return true;
    return false;
}

static bool define(struct runner *runner, const struct repetition *repetition,
                   struct expectation *expectation, struct measurement *measurement,
                   struct speedup_error *error)
{
    const struct kernels *kernels = runner->state;
    if (!expectation_define(runner, repetition, expectation, error) ||
        (needs_second_fill(kernels->call) &&
         !(expectation_apply(runner, repetition, error) &&
           send_call(runner, repetition, expectation, measurement, error))))
        return false;
    if (measurement->status != STATUS_OK)
        expectation->source = NULL;
    return true;
}

static bool run(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, struct speedup_error *error)
{
    struct kernels *kernels = runner->state;
    struct kernel_call *call = kernels->call;
    const struct kernel *kernel = &kernels->items[repetition->implementation];
    /* It was planned, so only an input file that has changed since can fail it. */
    if (!call_evaluate(runner, kernel, repetition->values, repetition->threads,
                       &measurement->cause)) {
        measurement->status = STATUS_ERROR;
        return true;
    }
    (void)snprintf(call->folder, sizeof call->folder, "%s", runner->build->folder);
    struct expectation *expectation = expectation_apply(runner, repetition, error);
    double bandwidth = NAN;
    if (!expectation || !find_bandwidth(runner, repetition, &bandwidth, error) ||
        !send_call(runner, repetition, expectation, measurement, error) ||
        (measurement->status == STATUS_OK && !expectation->source &&
         !define(runner, repetition, expectation, measurement, error)))
        return false;
    kernels_fill_columns(kernels, bandwidth, measurement);
    /* The worker has found its outputs to be these, as far as the tolerance tells. */
    if (measurement->status == STATUS_OK)
        measurement->answer = (struct answer){ANSWER_PARTS, .parts = expectation->parts,
                                              .part_count = expectation->part_count};
    return true;
}

static void close_kernels(struct runner *runner)
{
    struct kernels *kernels = runner->state;
    if (!kernels)
        return;
    evaluator_free(&kernels->evaluator);
    arena_free(&kernels->files.arena);
    hash_table_free(&kernels->file_paths);
    hash_table_free(&kernels->inputs);
    hash_table_free(&kernels->memories);
    cache_close(&kernels->expected);
}

const struct runner_operations kernel_operations = {
    .has_workers = true,
    .ranks_implementations = true,
    .checks_answers = true,
    .warms_up = true,
    .times_on_device = true,
    .passes_text = true,
    .open = open_kernels,
    .check = check,
    .plan = plan,
    .compile = kernel_compile,
    .list_files = list_files,
    .start = start,
    .run = run,
    .place = pool_place,
    .retire = pool_retire,
    .stop = pool_stop,
    .close = close_kernels,
};
