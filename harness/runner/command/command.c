#include "runner/command/command.h"

#include "base/clock.h"
#include "base/error.h"
#include "runner/build/builder.h"
#include "runner/build/recipe.h"
#include "runner/build/warnings.h"
#include "runner/command/files.h"
#include "runner/command/guardian.h"
#include "runner/command/mpi_launcher.h"
#include "runner/command/output.h"
#include "runner/command/parameters.h"
#include "runner/command/thread_count.h"
#include "runner/command/warnings.h"
#include "runner/placement.h"
#include "runner/warning.h"

#include <string.h>
#include <unistd.h>

struct launcher {
    struct command command;
    struct guardian guardian;
    struct hash_table written; /* see workspace.h */
    int spool;                 /* holds the numbers of the latest answer; 0 if there is none */
};

/* Any name that a program's arguments use is a parameter, once something gives it a value. */
static bool has_parameter(struct config *config, const char *name,
                          const struct speedup_workload *const *builtins)
{
    (void)builtins;
    static const char *const keys[] = {"implementations", "before",  "stdin",   "time",
                                       "check",           "metrics", RECIPE_KEY};
    if (strcmp(name, RECIPE_KEY) == 0 && recipe_is_in(config))
        return false; /* it is the build's folder */
    for (size_t i = 0; i < SPEEDUP_COUNT(keys); i++)
        if (placeholder_is_within(node_find(&config->root, keys[i]), name))
            return true;
    return false;
}

static bool open_command(struct runner *runner, const struct speedup_workload *const *builtins,
                         struct speedup_error *error)
{
    (void)builtins;
    struct launcher *launcher = arena_array(&runner->config->arena, 1, sizeof *launcher, error);
    if (!launcher)
        return false;
    runner->state = launcher;
    runner->workload = &launcher->command.workload;
    runner->needs_folder = true;
    const bool ok = command_read(runner->config, &launcher->command, error);
    runner->outputs = launcher->command.outputs;
    runner->output_count = launcher->command.output_count;
    return ok;
}

/* A login node may lack a program that the compute nodes have on their PATH, so that is refused
 * only where it is about to be started. */
static bool check(const struct runner *runner, const struct value_list *lists, bool will_run,
                  struct buffer *warnings, struct speedup_error *error)
{
    const struct launcher *launcher = runner->state;
    if (!command_require_program(runner->config, &launcher->command, error)) {
        if (will_run)
            return false;
        buffer_format(warnings, "warning: %s\n", error->message);
    }
    command_add_warnings(&launcher->command, lists, warnings);
    for (size_t i = 0; i < runner->workload->implementation_count; i++) {
        const struct program *program = &launcher->command.programs[i];
        if (!thread_count_check(runner, &launcher->command, i, error))
            return false;
        if (program->recipe)
            build_warn_of_clashes(runner, program->recipe, program->run, warnings);
    }
    return true;
}

static bool list_files(const struct runner *runner, const struct value_list *lists,
                       file_visitor *visit, void *context, struct speedup_error *error)
{
    const struct launcher *launcher = runner->state;
    return command_list_files(runner->config, &launcher->command, lists, visit, context, error);
}

static bool list_products(const struct runner *runner, const struct node *recipe,
                          const struct placeholders *placeholders, file_visitor *visit,
                          void *context, struct speedup_error *error)
{
    const struct launcher *launcher = runner->state;
    return command_list_products(runner, &launcher->command, recipe, placeholders, visit, context,
                                 error);
}

/* A map of variables, as the NULL-terminated array that exec takes. */
static const char **expand_variables(struct arena *arena, const struct node *entries,
                                     struct placeholders *placeholders, struct speedup_error *error)
{
    const size_t count = entries ? entries->count : 0;
    const char **texts = arena_array(arena, count + 1, sizeof *texts, error);
    struct buffer text = {0};
    bool ok = texts != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const struct node *entry = &entries->items[i];
        buffer_truncate(&text, 0);
        buffer_format(&text, "%s=", entry->key);
        if (placeholders_expand(placeholders, entry->text, &text, error))
            texts[i] = arena_copy(arena, buffer_text(&text), error);
        ok = texts[i] != NULL;
    }
    buffer_free(&text);
    return ok ? texts : NULL;
}

static bool give_values(struct workspace *workspace, struct speedup_error *error)
{
    struct runner *runner = workspace->runner;
    if (!builder_placeholders(runner, workspace->repetition, &workspace->placeholders, error))
        return false;
    if (runner->build)
        (void)recipe_offer_folder(&workspace->placeholders, runner->build->folder);
    return true;
}

static bool find_setting(struct runner *runner, const struct repetition *repetition,
                         const char *name, const char **setting, struct speedup_error *error)
{
    const struct launcher *launcher = runner->state;
    const struct node *map = launcher->command.programs[repetition->implementation].environment;
    const struct node *entry = map ? node_find(map, name) : NULL;
    struct workspace workspace = {.runner = runner, .repetition = repetition};
    struct buffer text = {0};
    *setting = NULL;
    if (!entry)
        return true;
    buffer_format(&text, "%s=", name);
    if (give_values(&workspace, error) &&
        placeholders_expand(&workspace.placeholders, entry->text, &text, error))
        *setting = arena_take(&runner->scratch, &text, error);
    buffer_free(&text);
    return *setting != NULL;
}

static bool prepare(struct workspace *workspace, const struct node *arguments,
                    struct process_options *options, struct speedup_error *error)
{
    struct runner *runner = workspace->runner;
    struct arena *arena = &runner->scratch;
    *options = (struct process_options){
        .arguments = placeholders_arguments(&workspace->placeholders, arguments, arena, error),
        .folder = runner->config->folder,
        .input = workspace->input,
    };
    const char **settings =
        expand_variables(arena, workspace->program->environment, &workspace->placeholders, error);
    return options->arguments && settings &&
           placement_apply(arena, runner->machine, workspace->repetition->placement, settings,
                           options, error);
}

static void record_usage(const struct rusage *usage, struct measurement *measurement)
{
    const int64_t microseconds = (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * 1000000 +
                                 usage->ru_utime.tv_usec + usage->ru_stime.tv_usec;
    measurement->metrics[COLUMN_CPU_SECONDS] = (double)microseconds / 1e6;
    measurement->metrics[COLUMN_PEAK_BYTES] = (double)usage->ru_maxrss * 1024;
}

/* Runs a program to its end, and then ends whatever it has left running. Without `staging`, only
 * an exit status of 0 is ok. */
static bool execute(const struct workspace *workspace, const struct process_options *options,
                    const struct staging *staging, struct strays *strays,
                    struct measurement *measurement, enum child_event *event,
                    struct speedup_error *error)
{
    struct runner *runner = workspace->runner;
    const double time_limit =
        staging ? runner_time_limit(runner, workspace->repetition) : runner->config->timeout;
    struct launcher *launcher = runner->state;
    struct child child;
    *event = CHILD_ENDED;
    measurement->status = STATUS_ERROR;
    if (!child_start_metered(*options, &child, &measurement->cause))
        return strays_end(strays, 0, error);
    child.strays = strays;
    const pid_t group = child.process.id;
    const bool ok = guardian_assign(&launcher->guardian, group, error) &&
                    child_wait(&child, time_limit, &runner->transcript, event, error);
    measurement->metrics[COLUMN_WALL_SECONDS] = clock_seconds_since(child.process.started);
    child_terminate(&child, &runner->transcript);
    const size_t index = workspace->repetition->implementation;
    if (!mpi_launcher_is_used(runner->workload->implementations[index]->name, options))
        record_usage(&child.process.usage, measurement);

    if (*event == CHILD_ENDED && staging)
        measurement->status = staging_judge_end(staging, &child.process, &measurement->cause);
    else if (*event == CHILD_ENDED && process_succeeded(&child.process, &measurement->cause))
        measurement->status = STATUS_OK;
    return strays_end(strays, group, error) && ok && guardian_assign(&launcher->guardian, 0, error);
}

static bool launch(struct workspace *workspace, const struct node *arguments,
                   const struct staging *staging, struct measurement *measurement,
                   enum child_event *event, struct speedup_error *error)
{
    struct runner *runner = workspace->runner;
    struct launcher *launcher = runner->state;
    struct process_options options;
    struct strays strays;
    if (!prepare(workspace, arguments, &options, error) ||
        !guardian_assign(&launcher->guardian, 0, error) || !strays_watch(&strays, error) ||
        !execute(workspace, &options, staging, &strays, measurement, event, error))
        return false;
    if (*strays.name)
        warning_add(runner, workspace->repetition, WARNING_STRAY_PROCESS,
                    "it left '%s' running outside its process group; such processes are killed "
                    "after each repetition, as they would disturb later cases",
                    strays.name);
    return true;
}

static void drop_spool(struct launcher *launcher)
{
    if (launcher->spool)
        (void)close(launcher->spool);
    launcher->spool = 0;
}

static bool run_within(struct workspace *workspace, struct measurement *measurement,
                       enum child_event *event, struct speedup_error *error)
{
    struct launcher *launcher = workspace->runner->state;
    const struct program *program = workspace->program;
    if (program->staging.before) {
        if (!launch(workspace, program->staging.before, NULL, measurement, event, error))
            return false;
        if (measurement->status != STATUS_OK) {
            error_prefix(&measurement->cause, "before: ");
            return true;
        }
        transcript_clear(&workspace->runner->transcript);
    }
    *measurement = measurement_empty(STATUS_ERROR);
    if (!workspace_connect(workspace, &measurement->cause))
        return true;
    if (!launch(workspace, program->run, &program->staging, measurement, event, error))
        return false;
    if (measurement->status == STATUS_OK)
        output_read(workspace, &launcher->spool, measurement);
    return true;
}

static bool run(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, struct speedup_error *error)
{
    struct launcher *launcher = runner->state;
    enum child_event event = CHILD_ENDED;
    struct workspace workspace = {
        .runner = runner,
        .repetition = repetition,
        .program = &launcher->command.programs[repetition->implementation],
        .written = &launcher->written,
    };
    drop_spool(launcher);
    if (!give_values(&workspace, error))
        return false;
    measurement->status = STATUS_ERROR;
    const bool ok =
        workspace_open(&workspace, &measurement->cause)
            ? run_within(&workspace, measurement, &event, error)
            : !runner->has_refused || SPEEDUP_FAIL(error, "%s", measurement->cause.message);
    if (event == CHILD_TIMED_OUT)
        runner_note_timeout(runner, repetition, measurement);
    return workspace_close(&workspace, error) && ok;
}

static void stop(struct runner *runner)
{
    struct launcher *launcher = runner->state;
    guardian_dismiss(&launcher->guardian);
    drop_spool(launcher);
}

static void close_command(struct runner *runner)
{
    struct launcher *launcher = runner->state;
    if (launcher)
        hash_table_free(&launcher->written);
}

const struct runner_operations command_operations = {
    .runs_programs = true,
    .passes_text = true,
    .has_parameter = has_parameter,
    .open = open_command,
    .check = check,
    .list_files = list_files,
    .list_products = list_products,
    .find_setting = find_setting,
    .run = run,
    .stop = stop,
    .close = close_command,
};
