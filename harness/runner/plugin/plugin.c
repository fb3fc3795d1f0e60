#include "runner/plugin/plugin.h"

#include "base/file.h"
#include "runner/build/build.h"
#include "runner/worker/pool.h"

struct plugin {
    struct workload_table table;
    uint64_t tables; /* the digest of the first build's tables, or 0 */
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

static bool open_plugin(struct runner *runner, struct speedup_error *error)
{
    struct config *config = runner->config;
    struct plugin *plugin = arena_array(&config->arena, 1, sizeof *plugin, error);
    if (!plugin)
        return false;
    runner->state = plugin;
    runner->workload = &plugin->table.workload;
    runner->needs_folder |= workload_is_plugin(config->workload) && config->workload[0] != '/';
    if (!runner->builder)
        return load_workload(runner, &plugin->table.workload, error);
    return workload_is_plugin(config->workload)
               ? built_infer_table(runner, &plugin->table, error)
               : NODE_FAIL(config->shared.build, error,
                           "'build' is only for commands and plug-ins");
}

static bool load(struct runner *runner, struct speedup_error *error)
{
    struct plugin *plugin = runner->state;
    struct speedup_workload loaded;
    return load_workload(runner, &loaded, error) &&
           tables_digest(&loaded, &plugin->tables, error) &&
           built_extend_table(runner, &loaded, &plugin->table, error);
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
    struct plugin *plugin = runner->state;
    for (size_t i = 0; i < runner->workload->parameter_count; i++)
        if (runner->workload->parameters[i].role == SPEEDUP_PROBLEM && values[i].path)
            return cache_open(&plugin->cache);
    return NULL;
}

static bool run(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, struct speedup_error *error)
{
    const struct plugin *plugin = runner->state;
    const struct plugin_detail detail = {plugin->tables, machine_cuda_cores(runner->machine)};
    const struct pool_job job = {
        .subcommand = PLUGIN_WORKER_COMMAND,
        .argument = find_source(runner, &runner->scratch, error),
        .build = runner->build,
        .cache = find_cache(runner, repetition->values),
        .detail = &detail,
        .detail_size = sizeof detail,
    };
    return job.argument && pool_run(runner, repetition, &job, measurement, error);
}

static void close_plugin(struct runner *runner)
{
    struct plugin *plugin = runner->state;
    if (plugin)
        cache_close(&plugin->cache);
}

const struct runner_operations plugin_operations = {
    .has_workers = true,
    .ranks_implementations = true,
    .cases_share_code = true,
    .open = open_plugin,
    .load = load,
    .list_files = list_files,
    .cache = find_cache,
    .run = run,
    .place = pool_place,
    .retire = pool_retire,
    .stop = pool_stop,
    .close = close_plugin,
};
