#include "runner/runner.h"

#include "model/backend.h"
#include "runner/build/builder.h"
#include "runner/build/flag_lists.h"
#include "runner/build/recipe.h"
#include "runner/command/command.h"
#include "runner/meters/energy_case.h"
#include "runner/plugin/plugin.h"
#include "runner/signals.h"

#include <string.h>

static const struct runner_operations *operations_for(const struct config *config)
{
    return strcmp(config->workload, COMMAND_WORKLOAD) == 0 ? &command_operations
                                                           : &plugin_operations;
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

bool runner_check(const struct runner *runner, bool will_run, struct buffer *warnings,
                  struct speedup_error *error)
{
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
    if (gpu_holder.runner && gpu_holder.runner->operations->retire)
        gpu_holder.runner->operations->retire(gpu_holder.runner, &gpu_holder.repetition);
    gpu_holder.runner = runner;
    gpu_holder.repetition = *repetition;
    gpu_holder.build = runner->build;
    return true;
}

static bool run_once(struct runner *runner, const struct repetition *repetition,
                     struct measurement *measurement, enum child_event *event,
                     struct speedup_error *error)
{
    transcript_clear(&runner->transcript);
    arena_free(&runner->scratch);
    *measurement = measurement_empty(STATUS_OK);
    return runner->operations->run(runner, repetition, measurement, event, error);
}

/* A worker loops by itself, but a program has to be started for each lap. */
static bool loop_program(struct runner *runner, const struct repetition *repetition,
                         struct measurement *measurement, enum child_event *event,
                         struct speedup_error *error)
{
    struct laps laps = laps_begin();
    do {
        if (!run_once(runner, repetition, measurement, event, error))
            return false;
    } while (measurement->status == STATUS_OK && !signals_interrupted() &&
             laps_continue(&laps, measurement->metrics[COLUMN_WALL_SECONDS], ENERGY_RUNS_SECONDS));
    measurement->loop.runs = laps;
    return true;
}

static bool run_looped(struct runner *runner, const struct repetition *repetition,
                       struct measurement *measurement, enum child_event *event,
                       struct speedup_error *error)
{
    struct energy_case described;
    if (!energy_case_describe(runner, repetition, &described, error) ||
        !energy_begin(&runner->energy, &described, error))
        return false;
    const bool ok = runner->operations->runs_programs
                        ? loop_program(runner, repetition, measurement, event, error)
                        : run_once(runner, repetition, measurement, event, error);
    energy_case_note_device(runner, measurement, &described);
    energy_end(&runner->energy, &described, measurement);
    return ok && buffer_check(&runner->energy.reason, error);
}

bool runner_run(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, struct speedup_error *error)
{
    enum child_event event = CHILD_ENDED;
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
                                                             &event, error))
            return false;
        if (signals_interrupted())
            return SPEEDUP_FAIL(error, "interrupted");
    } while (resumptions != signals_resumptions());

    measurement->build_id = runner->build ? runner->build->record.cells[BUILD_ID] : NULL;
    if (event == CHILD_TIMED_OUT) {
        measurement->status = STATUS_TIMEOUT;
        const double limit = runner_time_limit(runner, repetition);
        speedup_set_error(&measurement->cause, NULL, false,
                          limit == runner->config->timeout
                              ? "killed at the timeout of %g s"
                              : "stopped after %g s, as far slower than the best so far",
                          limit);
    }
    return buffer_check(&runner->warnings, error);
}

void runner_format_log(const struct runner *runner, struct buffer *log)
{
    transcript_format(&runner->transcript, log);
}

void runner_stop(struct runner *runner)
{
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
