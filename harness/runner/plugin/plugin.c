#include "runner/plugin/plugin.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "runner/build/build.h"
#include "runner/plugin/protocol.h"
#include "runner/profile/instruments.h"
#include "runner/signals.h"

#include <stdlib.h>
#include <sys/socket.h>

enum { SECONDS_TO_EXIT = 5, MOST_LIVE_WORKERS = 64, MOST_TRIES = 6 };

/* The pause before lost work is tried again. It doubles, since a device can fail for seconds. */
static const double first_pause_seconds = 0.25;

struct pooled_worker {
    size_t implementation;
    int threads;
    const struct build *build;
    const struct instruments *instruments;
    uint64_t cpus;      /* a digest of those that it was started on */
    struct child child; /* its process id is 0 until needed, and again after a failure */
    struct pooled_worker *next;
};

struct pool {
    struct workload_table table;
    uint64_t tables; /* the digest of the first build's tables, or 0 */
    struct pooled_worker *workers;
    struct cache cache;
};

/* What a worker loads for the latest repetition: a built-in name, or a plug-in's path; or NULL. */
static const char *find_source(const struct runner *runner, struct arena *arena,
                               struct speedup_error *error)
{
    const struct config *config = runner->config;
    const char *name = config->workload;
    if (!workload_is_plugin(name))
        return name;
    struct placeholders values = runner->placeholders;
    if (runner->builder)
        name = placeholders_expand(&values, config_node(config, &config->workload), arena, error);
    return name ? path_join(arena, config->folder, name, error) : NULL;
}

static bool load_workload(struct runner *runner, struct speedup_workload *workload,
                          struct speedup_error *error)
{
    const struct config *config = runner->config;
    const struct node *node = config_node(config, &config->workload);
    const char *source = find_source(runner, &runner->scratch, error);
    if (source && runner->build && !file_exists(source))
        return NODE_FAIL(node, error, "`%.200s` did not make %s",
                         runner->build->record.cells[BUILD_COMMAND], config->workload);
    return source &&
           (loader_find(runner->builtins, source, workload, error) || NODE_BLAME(node, error));
}

static bool open_pool(struct runner *runner, struct speedup_error *error)
{
    struct config *config = runner->config;
    struct pool *pool = arena_array(&config->arena, 1, sizeof *pool, error);
    if (!pool)
        return false;
    runner->state = pool;
    runner->workload = &pool->table.workload;
    runner->needs_folder |= workload_is_plugin(config->workload) && config->workload[0] != '/';
    if (!runner->builder)
        return load_workload(runner, &pool->table.workload, error);
    return workload_is_plugin(config->workload)
               ? built_infer_table(runner, &pool->table, error)
               : NODE_FAIL(config->shared.build, error,
                           "'build' is only for commands and plug-ins");
}

static bool load(struct runner *runner, struct speedup_error *error)
{
    struct pool *pool = runner->state;
    struct speedup_workload plugin;
    return load_workload(runner, &plugin, error) && tables_digest(&plugin, &pool->tables, error) &&
           built_extend_table(runner, &plugin, &pool->table, error);
}

static bool list_files(const struct runner *runner, const struct node *steps,
                       struct file_list *files, struct speedup_error *error)
{
    const struct config *config = runner->config;
    if (!workload_is_plugin(config->workload) || steps != config->shared.build)
        return true;
    const char *path = find_source(runner, &files->arena, error);
    return path && file_list_add(files, config->workload, path, error);
}

static const char *find_cache(struct runner *runner, const struct speedup_value *values)
{
    struct pool *pool = runner->state;
    for (size_t i = 0; i < runner->workload->parameter_count; i++)
        if (runner->workload->parameters[i].role == SPEEDUP_PROBLEM && values[i].path)
            return cache_open(&pool->cache);
    return NULL;
}

static bool serves(const struct pooled_worker *worker, const struct repetition *repetition)
{
    return worker->implementation == repetition->implementation &&
           worker->threads == repetition->threads;
}

/* Adds one if there is none. NULL when memory runs out. */
static struct pooled_worker *find_worker(const struct runner *runner,
                                         const struct repetition *repetition)
{
    struct pool *pool = runner->state;
    for (struct pooled_worker *worker = pool->workers; worker; worker = worker->next)
        if (serves(worker, repetition) && worker->build == runner->build &&
            worker->instruments == repetition->instruments)
            return worker;
    struct pooled_worker *added = calloc(1, sizeof *added);
    if (added) {
        *added =
            (struct pooled_worker){repetition->implementation, repetition->threads, runner->build,
                                   repetition->instruments, .next = pool->workers};
        pool->workers = added;
    }
    return added;
}

static void end_worker(struct runner *runner, struct pooled_worker *worker)
{
    if (worker->child.process.id != 0) {
        child_finish(&worker->child, &runner->transcript);
        runner->workers_lost++;
    }
}

static void retire(struct runner *runner, const struct repetition *repetition)
{
    const struct pool *pool = runner->state;
    for (struct pooled_worker *worker = pool->workers; worker; worker = worker->next)
        if (serves(worker, repetition))
            end_worker(runner, worker);
}

static uint64_t digest_cpus(const struct runner *runner, struct placement placement)
{
    return hash_bytes(placement_cpus(runner->machine, placement),
                      (size_t)placement.cpus * sizeof(unsigned));
}

/* OpenMP reads its places only once, so a worker cannot move. */
static void place(struct runner *runner, const struct repetition *repetition)
{
    const struct pool *pool = runner->state;
    const uint64_t cpus = digest_cpus(runner, repetition->placement);
    for (struct pooled_worker *worker = pool->workers; worker; worker = worker->next)
        if (serves(worker, repetition) && worker->cpus != cpus)
            end_worker(runner, worker);
}

/* If there are too many workers, ends the newest: cases come in a cycle, so it is needed last. */
static void make_room(struct runner *runner)
{
    const struct pool *pool = runner->state;
    struct pooled_worker *newest = NULL;
    int live = 0;
    for (struct pooled_worker *worker = pool->workers; worker; worker = worker->next)
        if (worker->child.process.id != 0 && live++ == 0)
            newest = worker;
    if (live >= MOST_LIVE_WORKERS)
        end_worker(runner, newest);
}

static bool start_worker(struct runner *runner, struct pooled_worker *worker,
                         const struct repetition *repetition, struct speedup_error *error)
{
    /* Otherwise a kernel is loaded by its first launch, inside a timed region. */
    static const char *const settings[] = {"CUDA_MODULE_LOADING=EAGER", NULL};
    const char *source = find_source(runner, &runner->scratch, error);
    const char *const arguments[] = {PROCESS_SELF, WORKER_COMMAND, source, NULL};
    struct process_options options = {.arguments = arguments};
    make_room(runner);
    worker->cpus = digest_cpus(runner, repetition->placement);
    return source &&
           placement_apply(&runner->scratch, runner->machine, repetition->placement, settings,
                           &options, error) &&
           instruments_apply(repetition->instruments, true, &runner->scratch, &options, error) &&
           child_start(options, true, NULL, &worker->child, error);
}

/* Every worker holds its own copy of the input. */
static bool has_room_for_inputs(const struct runner *runner, const struct repetition *repetition)
{
    const struct pool *pool = runner->state;
    double bytes = 0;
    for (const struct pooled_worker *worker = pool->workers; worker; worker = worker->next)
        bytes += repetition->host_bytes;
    return bytes < runner->machine->memory_bytes / 2;
}

static bool send_order(struct runner *runner, const struct repetition *repetition,
                       const struct pooled_worker *worker, struct speedup_error *error)
{
    const struct pool *pool = runner->state;
    const struct device *device = machine_device_for(runner->machine, runner->backend);
    struct order order = {
        .repetition = *repetition,
        .keeps_problem = has_room_for_inputs(runner, repetition),
        .tables = pool->tables,
        .seed = runner->config->seed,
        .cuda_cores = machine_cuda_cores(runner->machine),
        .device = device ? *device : (struct device){0},
    };
    const char *cache = find_cache(runner, repetition->values);
    (void)snprintf(order.cache, sizeof order.cache, "%s", cache ? cache : "");

    struct buffer message = {0};
    order_encode(&order, &message);
    const bool ok = buffer_check(&message, error);
    /* Only a dead worker refuses the bytes, and the wait that follows reports how it died. */
    if (ok)
        (void)file_write_all(worker->child.streams[CHILD_CHANNEL], message.data, message.length);
    buffer_free(&message);
    return ok;
}

static double time_limit(const struct runner *runner, const struct repetition *repetition)
{
    const double timeout = runner_time_limit(runner, repetition);
    if (timeout == 0)
        return 0;
    return timeout + (repetition->is_looped ? energy_loop_longest_seconds(timeout)
                                            : fmax(0, repetition->noise.settling_seconds));
}

static bool run_in_worker(struct runner *runner, const struct repetition *repetition,
                          struct measurement *measurement, struct speedup_error *error)
{
    struct pooled_worker *worker = find_worker(runner, repetition);
    if (!worker)
        return FAIL_NO_MEMORY(error);
    struct child *child = &worker->child;
    enum child_event event = CHILD_ENDED;
    transcript_clear(&runner->transcript);
    if ((child->process.id == 0 && !start_worker(runner, worker, repetition, error)) ||
        !send_order(runner, repetition, worker, error) ||
        !child_wait(child, time_limit(runner, repetition), &runner->transcript, &event, error))
        return false;

    if (event != CHILD_REPLIED || !measurement_decode(&runner->transcript.reply, measurement)) {
        *measurement = measurement_empty(STATUS_CRASHED);
        speedup_set_error(&measurement->cause, NULL, false, "%s",
                          event == CHILD_REPLIED ? "the worker sent a damaged reply"
                                                 : "the workload called exit");
    }
    /* The limit allowed for a wait for quiet cores, which the run itself must not use. */
    const double limit = runner_time_limit(runner, repetition);
    if (event == CHILD_REPLIED && limit > 0 && !repetition->is_looped &&
        measurement->metrics[COLUMN_WALL_SECONDS] > limit) {
        event = CHILD_TIMED_OUT;
        *measurement = measurement_empty(STATUS_TIMEOUT);
    }
    if (status_is_failure(measurement->status))
        end_worker(runner, worker);
    if (event == CHILD_ENDED)
        (void)process_succeeded(&child->process, &measurement->cause);
    if (event == CHILD_TIMED_OUT)
        runner_note_timeout(runner, repetition, measurement);
    return true;
}

/* Work that a device has lost is tried again. */
static bool run(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, struct speedup_error *error)
{
    bool ok = run_in_worker(runner, repetition, measurement, error);
    for (int tries = 1; ok && measurement->is_lost && !signals_interrupted(); tries++) {
        if (tries == MOST_TRIES) {
            error_append(&measurement->cause, ", in each of %d tries", tries);
            break;
        }
        runner_warn(runner, repetition, WARNING_LOST_WORK, "%s; such a repetition is taken again",
                    measurement->cause.message);
        clock_sleep(ldexp(first_pause_seconds, tries - 1));
        /* The new worker's first run only warms it up. */
        ok = run_in_worker(runner, repetition, measurement, error) &&
             (measurement->status != STATUS_OK ||
              run_in_worker(runner, repetition, measurement, error));
    }
    return ok;
}

static void stop(struct runner *runner)
{
    struct pool *pool = runner->state;
    /* All are told before any is awaited, so that they exit side by side. */
    for (struct pooled_worker *worker = pool->workers; worker; worker = worker->next)
        if (worker->child.process.id != 0)
            (void)shutdown(worker->child.streams[CHILD_CHANNEL], SHUT_WR);
    while (pool->workers) {
        struct pooled_worker *worker = pool->workers;
        pool->workers = worker->next;
        enum child_event event = CHILD_ENDED;
        struct speedup_error ignored;
        if (worker->child.process.id != 0) {
            transcript_clear(&runner->transcript);
            (void)child_wait(&worker->child, SECONDS_TO_EXIT, &runner->transcript, &event,
                             &ignored);
            end_worker(runner, worker);
        }
        free(worker);
    }
}

static void close_pool(struct runner *runner)
{
    struct pool *pool = runner->state;
    if (pool)
        cache_close(&pool->cache);
}

const struct runner_operations plugin_operations = {
    .has_workers = true,
    .ranks_implementations = true,
    .open = open_pool,
    .load = load,
    .list_files = list_files,
    .cache = find_cache,
    .run = run,
    .place = place,
    .retire = retire,
    .stop = stop,
    .close = close_pool,
};
