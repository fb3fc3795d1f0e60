#include "runner/runner.h"

#include "model/backend.h"
#include "runner/build/builder.h"
#include "runner/build/flag_lists.h"
#include "runner/build/recipe.h"
#include "runner/build/sources.h"
#include "runner/command/command.h"
#include "runner/command/parameters.h"
#include "runner/meters/energy_case.h"
#include "runner/plugin/plugin.h"
#include "runner/signals.h"

#include <string.h>

static const struct runner_operations *operations_for(const struct config *config)
{
    return strcmp(config->workload, COMMAND_WORKLOAD) == 0 ? &command_operations
                                                           : &plugin_operations;
}

static bool file_list_visit(void *context, const char *name, const char *path,
                            struct speedup_error *error)
{
    struct file_list *files = context;
    files->items =
        arena_grow(&files->arena, files->items, files->count, sizeof *files->items, error);
    name = arena_copy(&files->arena, name, error);
    path = arena_copy(&files->arena, path, error);
    if (!files->items || !name || !path)
        return false;
    files->items[files->count++] = (struct listed_file){name, path};
    return true;
}

bool runner_has_parameter(struct config *config, const char *name,
                          const struct speedup_workload *const *builtins)
{
    return operations_for(config)->has_parameter(config, name, builtins);
}

bool runner_open(struct config *config, const struct speedup_workload *const *builtins,
                 struct runner **runner, struct speedup_error *error)
{
    *runner = arena_array(&config->arena, 1, sizeof **runner, error);
    if (!*runner)
        return false;
    (*runner)->operations = operations_for(config);
    (*runner)->config = config;
    return builder_open(*runner, error) && (*runner)->operations->open(*runner, builtins, error) &&
           config_refuse_foreign_keys(config, error);
}

bool runner_load(struct runner *runner, const struct speedup_value *values, int threads,
                 struct speedup_error *error)
{
    struct repetition repetition = {.threads = threads};
    struct placeholders placeholders;
    memcpy(repetition.values, values, runner->workload->parameter_count * sizeof *values);
    if (!builder_placeholders(runner, &repetition, &placeholders, error) ||
        !builder_provide_first(runner, &placeholders, error))
        return false;
    runner->is_provisional = runner->build->cause != NULL;
    return runner->is_provisional || runner->operations->load(runner, &placeholders, error);
}

/* There is no folder for the build's log yet, so its end goes to the terminal. */
bool runner_fail_to_load(const struct runner *runner, struct speedup_error *error)
{
    enum { SHOWN_BYTES = 4096 };
    const struct node *recipe = recipe_find(runner->config, NULL);
    if (!runner->build)
        return NODE_FAIL(recipe, error, "where leaves no combination to build");
    const struct buffer *output = &runner->build->output;
    (void)fputs(buffer_text(output) +
                    (output->length > SHOWN_BYTES ? output->length - SHOWN_BYTES : 0),
                stderr);
    return NODE_FAIL(recipe, error, "there is no plug-in to plan with, as %s",
                     runner->build->cause);
}

parameter_set runner_build_parameters(const struct runner *runner, size_t implementation)
{
    const struct node *recipe =
        recipe_find(runner->config, runner->workload->implementations[implementation]->name);
    parameter_set set = 0;
    struct placeholders known;
    command_placeholders(runner->workload, &known);
    for (size_t p = 0; p <= runner->workload->parameter_count; p++)
        set |= placeholder_is_within(recipe, known.names[p]) ? parameter_bit(p) : 0;
    return set;
}

bool runner_list_files(const struct runner *runner, struct file_list *files,
                       struct speedup_error *error)
{
    return (!runner->operations->list_files ||
            runner->operations->list_files(runner, runner->lists, file_list_visit, files, error)) &&
           sources_list(runner->config, file_list_visit, files, error);
}

bool runner_check(const struct runner *runner, bool will_run, struct buffer *warnings,
                  struct speedup_error *error)
{
    struct file_list sources = {0};
    const bool has_sources = sources_list(runner->config, file_list_visit, &sources, error);
    arena_free(&sources.arena);
    if (!has_sources)
        return false;
    for (size_t i = 0; runner->builder && i < runner->workload->implementation_count; i++) {
        const struct node *recipe =
            recipe_find(runner->config, runner->workload->implementations[i]->name);
        if (recipe && !flag_lists_refuse_listed(runner, recipe, error))
            return false;
    }
    return !runner->operations->check ||
           runner->operations->check(runner, runner->lists, will_run, warnings, error);
}

static bool find_backend(const struct runner *runner, const struct repetition *repetition,
                         const struct backend **backend, struct speedup_error *error)
{
    const char *name = runner->workload->implementations[repetition->implementation]->name;
    return implementation_backend(name, backend, error);
}

/* The latest repetition that may have left a process with a context on an exclusive GPU. There is
 * one such GPU for all runners, as for both sides of `ab`. */
static struct {
    struct runner *runner;
    struct repetition repetition;
    const struct build *build;
} gpu_holder;

static bool holds_gpu(const struct runner *runner, const struct repetition *repetition)
{
    return gpu_holder.runner == runner && gpu_holder.build == runner->build &&
           gpu_holder.repetition.implementation == repetition->implementation &&
           gpu_holder.repetition.threads == repetition->threads;
}

/* A user's own back end may use the GPU too, and so may their OpenMP, by offloading. */
static bool claim_gpu(struct runner *runner, const struct repetition *repetition,
                      struct speedup_error *error)
{
    const struct backend *backend = NULL;
    if (!runner->machine->gpu.is_exclusive || holds_gpu(runner, repetition))
        return true;
    if (!find_backend(runner, repetition, &backend, error))
        return false;
    if (backend->is_serial || (backend->has_team && !workload_is_plugin(runner->config->workload)))
        return true;
    if (gpu_holder.runner)
        runner_retire(gpu_holder.runner, &gpu_holder.repetition);
    gpu_holder.runner = runner;
    gpu_holder.repetition = *repetition;
    gpu_holder.build = runner->build;
    return true;
}

static bool run_once(struct runner *runner, const struct repetition *repetition,
                     struct measurement *measurement, struct speedup_error *error)
{
    transcript_clear(&runner->transcript);
    arena_free(&runner->scratch);
    *measurement = measurement_empty(STATUS_OK);
    return runner->operations->run(runner, repetition, measurement, error);
}

/* A worker loops by itself, but a program has to be started for each lap. */
static bool loop_program(struct runner *runner, const struct repetition *repetition,
                         struct measurement *measurement, struct speedup_error *error)
{
    struct laps laps = laps_begin();
    do {
        if (!run_once(runner, repetition, measurement, error))
            return false;
    } while (measurement->status == STATUS_OK && !signals_interrupted() &&
             laps_continue(&laps, measurement->metrics[COLUMN_WALL_SECONDS], ENERGY_RUNS_SECONDS));
    measurement->loop.runs = laps;
    return true;
}

static bool run_looped(struct runner *runner, const struct repetition *repetition,
                       struct measurement *measurement, struct speedup_error *error)
{
    struct energy_case described;
    if (!energy_case_describe(runner, repetition, &described, error) ||
        !energy_begin(&runner->energy, &described, error))
        return false;
    const bool ok = !runner->operations->has_workers
                        ? loop_program(runner, repetition, measurement, error)
                        : run_once(runner, repetition, measurement, error);
    energy_case_note_device(runner, measurement, &described);
    energy_end(&runner->energy, &described, measurement);
    return ok && buffer_check(&runner->energy.reason, error);
}

bool runner_run(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, struct speedup_error *error)
{
    buffer_truncate(&runner->warnings, 0);
    if (!builder_provide(runner, repetition, false, error))
        return false;
    if (runner->build && runner->build->cause) {
        transcript_clear(&runner->transcript);
        *measurement = measurement_empty(STATUS_ERROR);
        speedup_set_error(&measurement->cause, NULL, false, "%s", runner->build->cause);
        return true;
    }
    if (!claim_gpu(runner, repetition, error))
        return false;
    /* A repetition that spans Ctrl-Z or a suspended batch job would time the pause. */
    unsigned resumptions = 0;
    do {
        resumptions = signals_resumptions();
        if (!(repetition->is_looped ? run_looped : run_once)(runner, repetition, measurement,
                                                             error))
            return false;
        if (signals_interrupted())
            return SPEEDUP_FAIL(error, "interrupted");
    } while (resumptions != signals_resumptions());

    measurement->build_id = runner->build ? runner->build->record.cells[BUILD_ID] : NULL;
    return buffer_check(&runner->warnings, error);
}

void runner_format_log(const struct runner *runner, struct buffer *log)
{
    transcript_format(&runner->transcript, log);
}

void runner_retire(struct runner *runner, const struct repetition *repetition)
{
    if (runner->operations->retire)
        runner->operations->retire(runner, repetition);
}

void runner_stop(struct runner *runner)
{
    if (runner->operations->stop)
        runner->operations->stop(runner);
    if (gpu_holder.runner == runner)
        gpu_holder.runner = NULL;
    transcript_free(&runner->transcript);
    buffer_free(&runner->warnings);
    arena_free(&runner->scratch);
}

void runner_close(struct runner *runner)
{
    energy_close(&runner->energy);
    if (runner->operations->close)
        runner->operations->close(runner);
    builder_close(runner->builder);
    arena_free(&runner->scratch);
}
