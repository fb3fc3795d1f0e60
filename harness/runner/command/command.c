#include "runner/command/command.h"

#include "base/error.h"
#include "runner/profile/instruments.h"

#include <sys/wait.h>

static bool open_command(struct runner *runner, struct speedup_error *error)
{
    runner->state = arena_array(&runner->config->arena, 1, sizeof(struct command), error);
    runner->needs_folder = true;
    return runner->state && command_read(runner, error) &&
           command_require_program(runner, false, error) && command_assign_columns(runner, error);
}

/* A login node may lack a program that the compute nodes have on their PATH, so that is refused
 * only where it is about to be started. */
static bool check(const struct runner *runner, bool will_run, struct buffer *warnings,
                  struct speedup_error *error)
{
    const struct command *command = runner->state;
    if (!command_require_program(runner, true, error)) {
        if (will_run)
            return false;
        buffer_format(warnings, "warning: %s\n", error->message);
    }
    command_add_warnings(runner, warnings);
    for (size_t i = 0; i < command->program_count; i++)
        if (!command_check_thread_count(runner, &command->programs[i], error))
            return false;
    return true;
}

/* An entry of `env` as NAME=VALUE, or NULL. */
static const char *expand_variable(struct runner *runner, const struct node *entry,
                                   struct speedup_error *error)
{
    const char *value = placeholders_expand(&runner->placeholders, entry, &runner->scratch, error);
    return value ? arena_format(&runner->scratch, error, "%s=%s", entry->key, value) : NULL;
}

static bool find_setting(struct runner *runner, const struct repetition *repetition,
                         const char *name, const char **setting, struct speedup_error *error)
{
    const struct node *entry =
        node_find(runner_program(runner, repetition->implementation)->environment, name);
    *setting = entry ? expand_variable(runner, entry, error) : NULL;
    return !entry || *setting;
}

static bool prepare(const struct workspace *workspace, const struct node *arguments,
                    struct process_options *options, struct speedup_error *error)
{
    struct runner *runner = workspace->runner;
    struct arena *arena = &runner->scratch;
    const struct node *variables = workspace->program->config->environment;
    const size_t count = variables ? variables->count : 0;
    *options = (struct process_options){
        .arguments = placeholders_arguments(&runner->placeholders, arguments, arena, error),
        .folder = runner->config->folder,
        .input = workspace->input,
    };
    const char **settings = arena_array(arena, count + 1, sizeof *settings, error);
    bool ok = options->arguments && settings;
    for (size_t i = 0; ok && i < count; i++) {
        settings[i] = expand_variable(runner, &variables->items[i], error);
        ok = settings[i] != NULL;
    }
    return ok && placement_apply(arena, runner->machine, workspace->repetition->placement, settings,
                                 options, error);
}

static double cpu_seconds_of(const struct rusage *usage)
{
    const int64_t microseconds = (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000 +
                                 usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
    return (double)microseconds / 1e6;
}

/* The metrics that the system counts for a process and the children that it waited for. */
static void record_usage(const struct rusage *usage, double *metrics)
{
    metrics[COLUMN_CPU_SECONDS] = cpu_seconds_of(usage);
    metrics[COLUMN_PEAK_BYTES] = (double)usage->ru_maxrss * 1024;
}

/* The config's `exit` is for the measured program. For `before`, only 0 is ok. */
static enum status judge_end(const struct program_config *program, bool is_measured,
                             const struct process *process, struct speedup_error *cause)
{
    const bool has_succeeded = process_succeeded(process, cause);
    if (!is_measured)
        return has_succeeded ? STATUS_OK : STATUS_ERROR;
    if (has_succeeded)
        speedup_set_error(cause, NULL, false, "exited with status 0");
    return WIFSIGNALED(process->end_status) ? STATUS_CRASHED
                                            : program->exits[WEXITSTATUS(process->end_status)];
}

/* Runs the measured program, or else its `before`. */
static bool execute(struct workspace *workspace, bool is_measured, struct measurement *measurement,
                    struct speedup_error *error)
{
    struct runner *runner = workspace->runner;
    struct command *command = runner->state;
    const struct program_config *program = workspace->program->config;
    const double limit =
        is_measured ? runner_time_limit(runner, workspace->repetition) : runner->config->timeout;
    struct process_options options;
    struct child_outcome outcome;
    if (!prepare(workspace, is_measured ? program->run : program->before, &options, error) ||
        (!program->before &&
         !argument_files_note(&runner->argument_files, options.folder, options.arguments, error)) ||
        !instruments_apply(workspace->repetition->instruments, is_measured, &runner->scratch,
                           &options, error) ||
        !child_supervise(&command->watchdog, options, limit, &runner->transcript, &outcome, error))
        return false;
    measurement->cause = outcome.start_failure;
    if (!outcome.has_started)
        return true;
    measurement->metrics[COLUMN_WALL_SECONDS] = outcome.seconds;
    workspace->local_cpu_seconds = cpu_seconds_of(&outcome.process.usage);
    workspace->has_launcher = mpi_launcher_is_used(program->name, &options);
    /* A launcher's usage is its own, and misses the ranks on other nodes. */
    if (!workspace->has_launcher)
        record_usage(&outcome.process.usage, measurement->metrics);
    if (outcome.event == CHILD_ENDED)
        measurement->status =
            judge_end(program, is_measured, &outcome.process, &measurement->cause);
    if (outcome.event == CHILD_TIMED_OUT)
        runner_note_timeout(runner, workspace->repetition, measurement);
    if (*outcome.orphans.name)
        runner_warn(runner, workspace->repetition, WARNING_ORPHAN,
                    "it left '%s' running outside its process group; such processes are killed "
                    "after each repetition, as they would disturb later cases",
                    outcome.orphans.name);
    return true;
}

/* The measurement starts as an error, and stays one until a program has ended well. */
static bool run_within(struct workspace *workspace, struct measurement *measurement,
                       struct speedup_error *error)
{
    if (workspace->program->config->before) {
        if (!execute(workspace, false, measurement, error))
            return false;
        if (measurement->status == STATUS_ERROR)
            error_prefix(&measurement->cause, "before: ");
        if (measurement->status != STATUS_OK)
            return true;
        transcript_clear(&workspace->runner->transcript);
        *measurement = measurement_empty(STATUS_ERROR);
    }
    if (!workspace_connect(workspace, &measurement->cause))
        return true;
    if (!execute(workspace, true, measurement, error))
        return false;
    if (measurement->status == STATUS_OK)
        command_extract(workspace, measurement);
    if (measurement->status == STATUS_OK && !workspace->program->config->before)
        argument_files_confirm(&workspace->runner->argument_files);
    const int ranks = workspace->repetition->threaded_ranks;
    if (measurement->status == STATUS_OK && ranks > 0 &&
        command_is_underused(measurement, workspace->local_cpu_seconds / ranks,
                             workspace->has_launcher))
        measurement->flags |= FLAG_UNDERUSED;
    return true;
}

static bool run(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, struct speedup_error *error)
{
    struct command *command = runner->state;
    struct workspace workspace;
    descriptor_close(&command->spool);
    measurement->status = STATUS_ERROR;
    const bool ok =
        workspace_open(&workspace, runner, repetition, &measurement->cause)
            ? run_within(&workspace, measurement, error)
            : !runner->has_refused || SPEEDUP_FAIL(error, "%s", measurement->cause.message);
    return workspace_close(&workspace, error) && ok;
}

static void stop(struct runner *runner)
{
    struct command *command = runner->state;
    watchdog_stop(&command->watchdog);
    descriptor_close(&command->spool);
}

static void close_command(struct runner *runner)
{
    struct command *command = runner->state;
    if (command)
        hash_table_free(&command->written);
    hash_table_free(&runner->argument_files.names);
}

const struct runner_operations command_operations = {
    .passes_text = true,
    .open = open_command,
    .check = check,
    .list_files = command_list_files,
    .find_setting = find_setting,
    .run = run,
    .stop = stop,
    .close = close_command,
};
