#include "runner/plugin/plugin.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "runner/build/builder.h"
#include "runner/build/recipe.h"
#include "runner/build/warnings.h"
#include "runner/placement.h"
#include "runner/plugin/built.h"
#include "runner/plugin/loader.h"
#include "runner/plugin/protocol.h"
#include "runner/plugin/tables.h"
#include "runner/signals.h"
#include "runner/warning.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum { SECONDS_TO_EXIT = 5, MOST_LIVE_WORKERS = 64, MOST_TRIES = 6 };

/* Before lost work is tried again. It doubles, since a device can be unwell for seconds. */
static const double first_pause_seconds = 0.25;

struct pooled_worker {
    size_t implementation;
    int threads;
    const struct build *build;
    struct child child; /* its process is 0 until needed, and again after a failure */
    struct pooled_worker *next;
};

struct pool {
    const char *source; /* what a worker loads: a name, or a plug-in's path */
    struct speedup_workload workload;
    uint64_t tables; /* their digest */
    struct pooled_worker *workers;
    struct cache cache;
};

static bool open_workload(struct runner *runner, const struct speedup_workload *const *builtins,
                          struct speedup_error *error)
{
    struct config *config = runner->config;
    struct pool *pool = arena_array(&config->arena, 1, sizeof *pool, error);
    if (!pool)
        return false;
    runner->state = pool;
    runner->workload = &pool->workload;
    if (runner->builder)
        return workload_is_plugin(config->workload)
                   ? built_open(runner, &pool->workload, error)
                   : NODE_FAIL(recipe_find(config, NULL), error,
                               "'build' is only for commands and plug-ins");
    pool->source = config->workload;
    if (workload_is_plugin(config->workload)) {
        pool->source = path_join(&config->arena, config->folder, config->workload, error);
        runner->needs_folder = config->workload[0] != '/';
    }
    return pool->source && (loader_find(builtins, pool->source, &pool->workload, error) ||
                            NODE_BLAME(node_find(&config->root, "workload"), error));
}

static bool load(struct runner *runner, const struct placeholders *placeholders,
                 struct speedup_error *error)
{
    struct config *config = runner->config;
    struct pool *pool = runner->state;
    struct placeholders values = *placeholders;
    (void)recipe_offer_folder(&values, runner->build->folder);
    pool->source = built_path(&config->arena, config, values, error);
    if (!pool->source)
        return false;
    if (!file_exists(pool->source))
        return NODE_FAIL(node_find(&config->root, "workload"), error, "`%.200s` did not make %s",
                         runner->build->record.cells[BUILD_COMMAND], config->workload);
    if (!loader_find(NULL, pool->source, &pool->workload, error))
        return NODE_BLAME(node_find(&config->root, "workload"), error);
    runner->is_provisional = false;
    return tables_digest(&pool->workload, &pool->tables, error) &&
           built_extend_tables(runner, &pool->workload, error);
}

static bool has_parameter(struct config *config, const char *name,
                          const struct speedup_workload *const *builtins)
{
    if (recipe_is_in(config))
        return strcmp(name, RECIPE_KEY) != 0 &&
               placeholder_is_within(recipe_find(config, NULL), name);
    struct runner runner = {.config = config};
    struct speedup_error explained_later;
    const bool is_open = open_workload(&runner, builtins, &explained_later);
    for (size_t i = 0; is_open && i < runner.workload->parameter_count; i++)
        if (strcmp(runner.workload->parameters[i].name, name) == 0)
            return true;
    return false;
}

static bool check(const struct runner *runner, const struct value_list *lists, bool will_run,
                  struct buffer *warnings, struct speedup_error *error)
{
    (void)lists, (void)will_run;
    const struct config *config = runner->config;
    if (runner->builder)
        build_warn_of_clashes(runner, recipe_find(config, NULL),
                              node_find(&config->root, "workload"), warnings);
    return buffer_check(warnings, error);
}

static bool list_products(const struct runner *runner, const struct node *recipe,
                          const struct placeholders *placeholders, file_visitor *visit,
                          void *context, struct speedup_error *error)
{
    (void)recipe;
    struct arena arena = {0};
    const char *path = built_path(&arena, runner->config, *placeholders, error);
    const bool ok = path && visit(context, runner->config->workload, path, error);
    arena_free(&arena);
    return ok;
}

static bool list_files(const struct runner *runner, const struct value_list *lists,
                       file_visitor *visit, void *context, struct speedup_error *error)
{
    (void)lists;
    const struct pool *pool = runner->state;
    const char *name = runner->config->workload;
    return !workload_is_plugin(name) || runner->builder ||
           visit(context, name, pool->source, error);
}

static const char *find_cache(struct runner *runner, const struct speedup_value *values)
{
    struct pool *pool = runner->state;
    for (size_t i = 0; i < pool->workload.parameter_count; i++)
        if (pool->workload.parameters[i].role == SPEEDUP_PROBLEM && values[i].path)
            return cache_open(&pool->cache);
    return NULL;
}

static bool serves(const struct pooled_worker *worker, const struct repetition *repetition)
{
    return worker->implementation == repetition->implementation &&
           worker->threads == repetition->threads;
}

static struct pooled_worker *find_worker(const struct runner *runner,
                                         const struct repetition *repetition)
{
    const struct pool *pool = runner->state;
    struct pooled_worker *worker = pool->workers;
    while (worker && !(serves(worker, repetition) && worker->build == runner->build))
        worker = worker->next;
    return worker;
}

static struct pooled_worker *add_worker(const struct runner *runner,
                                        const struct repetition *repetition)
{
    struct pool *pool = runner->state;
    struct pooled_worker *worker = calloc(1, sizeof *worker);
    if (worker) {
        *worker = (struct pooled_worker){repetition->implementation, repetition->threads,
                                         runner->build, .next = pool->workers};
        pool->workers = worker;
    }
    return worker;
}

static void end_worker(struct runner *runner, struct pooled_worker *worker)
{
    if (worker && worker->child.process.id != 0) {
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

/* Cases come round in a cycle, so the newest worker is the one needed last. */
static void make_room(struct runner *runner)
{
    const struct pool *pool = runner->state;
    struct pooled_worker *newest = NULL;
    int live = 0;
    for (struct pooled_worker *worker = pool->workers; worker; worker = worker->next) {
        if (worker->child.process.id != 0 && live++ == 0)
            newest = worker;
    }
    if (live >= MOST_LIVE_WORKERS)
        end_worker(runner, newest);
}

static const char *find_source(struct runner *runner, const struct repetition *repetition,
                               struct speedup_error *error)
{
    const struct pool *pool = runner->state;
    struct placeholders placeholders;
    if (!runner->build)
        return pool->source;
    if (!builder_placeholders(runner, repetition, &placeholders, error))
        return NULL;
    (void)recipe_offer_folder(&placeholders, runner->build->folder);
    return built_path(&runner->scratch, runner->config, placeholders, error);
}

static bool start_worker(struct runner *runner, struct pooled_worker *worker,
                         const struct repetition *repetition, struct speedup_error *error)
{
    /* Otherwise a kernel is loaded by its first launch, inside a timed region. */
    static const char *const settings[] = {"CUDA_MODULE_LOADING=EAGER", NULL};
    const char *source = find_source(runner, repetition, error);
    const char *const arguments[] = {PROCESS_SELF, WORKER_COMMAND, source, NULL};
    struct process_options options = {.arguments = arguments};
    make_room(runner);
    return source &&
           placement_apply(&runner->scratch, runner->machine, repetition->placement, settings,
                           &options, error) &&
           child_start(options, true, &worker->child, error);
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
    const struct gpu *gpu = &runner->machine->gpu;
    struct order order = {
        .repetition = *repetition,
        .keeps_problem = has_room_for_inputs(runner, repetition),
        .tables = pool->tables,
        .seed = runner->config->seed,
        .cuda_cores = gpu->cuda_cores,
    };
    memcpy(order.gpu_bus_id, gpu->boards[0].bus_id, sizeof order.gpu_bus_id);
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
    return timeout > 0 && repetition->is_looped ? timeout + energy_loop_longest_seconds(timeout)
                                                : timeout;
}

static bool run_in_worker(struct runner *runner, const struct repetition *repetition,
                          struct measurement *measurement, struct speedup_error *error)
{
    struct pooled_worker *worker = find_worker(runner, repetition);
    if (!worker)
        worker = add_worker(runner, repetition);
    if (!worker)
        return FAIL_NO_MEMORY(error);
    struct child *child = &worker->child;
    enum child_event event = CHILD_ENDED;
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
    if (status_is_failure(measurement->status))
        end_worker(runner, worker);
    if (event == CHILD_ENDED)
        (void)process_succeeded(&child->process, &measurement->cause);
    if (event == CHILD_TIMED_OUT)
        runner_note_timeout(runner, repetition, measurement);
    return true;
}

/* The new worker's first run only warms it up. */
static bool run_again(struct runner *runner, const struct repetition *repetition,
                      struct measurement *measurement, struct speedup_error *error)
{
    transcript_clear(&runner->transcript);
    if (!run_in_worker(runner, repetition, measurement, error))
        return false;
    if (measurement->status != STATUS_OK)
        return true;
    transcript_clear(&runner->transcript);
    return run_in_worker(runner, repetition, measurement, error);
}

static bool run(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, struct speedup_error *error)
{
    bool ok = run_in_worker(runner, repetition, measurement, error);
    for (int tries = 1; ok && measurement->is_lost && !signals_interrupted(); tries++) {
        if (tries == MOST_TRIES) {
            error_append(&measurement->cause, ", in each of %d tries", tries);
            break;
        }
        warning_add(runner, repetition, WARNING_LOST_WORK, "%s; such a repetition is taken again",
                    measurement->cause.message);
        clock_sleep(ldexp(first_pause_seconds, tries - 1));
        ok = run_again(runner, repetition, measurement, error);
    }
    return ok;
}

static void stop(struct runner *runner)
{
    struct pool *pool = runner->state;
    /* Told first and awaited after, so that they exit side by side. */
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
    .has_parameter = has_parameter,
    .open = open_workload,
    .load = load,
    .check = check,
    .list_files = list_files,
    .list_products = list_products,
    .cache = find_cache,
    .run = run,
    .retire = retire,
    .stop = stop,
    .close = close_pool,
};
