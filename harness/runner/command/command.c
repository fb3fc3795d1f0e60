#include "runner/command/command.h"

#include "base/clock.h"
#include "runner/command/files.h"
#include "runner/command/guardian.h"
#include "runner/command/output.h"
#include "runner/command/parameters.h"
#include "runner/command/warnings.h"
#include "runner/placement.h"
#include "runner/warning.h"

#include <inttypes.h>
#include <sys/wait.h>

struct launcher {
    struct command command;
    struct guardian guardian;
};

static bool mentions(const struct node *node, const char *name)
{
    for (size_t i = 0; node && i < node->count; i++)
        if (mentions(&node->items[i], name))
            return true;
    return node && node->kind == NODE_SCALAR && placeholder_is_in(node->text, name);
}

/* Any name that a program's arguments use is a parameter, once something gives it a value. */
static bool has_parameter(struct config *config, const char *name,
                          const struct speedup_workload *const *builtins)
{
    (void)builtins;
    return mentions(node_find(&config->root, "implementations"), name);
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
    return command_read(runner->config, &launcher->command, error);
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
    command_add_warnings(runner->config, &launcher->command, lists, warnings);
    return true;
}

static bool list_files(const struct runner *runner, const struct value_list *lists,
                       file_visitor *visit, void *context, struct speedup_error *error)
{
    const struct launcher *launcher = runner->state;
    return command_list_files(runner->config, &launcher->command, lists, visit, context, error);
}

/* A list of arguments or a map of variables, as the NULL-terminated array that exec takes. */
static const char **expand_all(struct arena *arena, const struct node *entries,
                               struct placeholders *placeholders, struct speedup_error *error)
{
    const size_t count = entries ? entries->count : 0;
    const char **texts = arena_array(arena, count + 1, sizeof *texts, error);
    struct buffer text = {0};
    bool ok = texts != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const struct node *entry = &entries->items[i];
        buffer_truncate(&text, 0);
        if (entry->key)
            buffer_format(&text, "%s=", entry->key);
        if (placeholders_expand(placeholders, entry->text, &text, error))
            texts[i] = arena_copy(arena, buffer_text(&text), error);
        ok = texts[i] != NULL;
    }
    buffer_free(&text);
    return ok ? texts : NULL;
}

static bool prepare(struct runner *runner, const struct repetition *repetition,
                    struct process_options *options, struct speedup_error *error)
{
    const struct launcher *launcher = runner->state;
    const struct program *program = &launcher->command.programs[repetition->implementation];
    struct arena *arena = &runner->scratch;

    struct placeholders placeholders;
    command_placeholders(runner->workload, &placeholders);
    size_t count = 0;
    for (; count < runner->workload->parameter_count; count++)
        placeholders.values[count] = repetition->values[count].text;
    const char *threads = arena_format(arena, error, "%d", repetition->threads);
    const char *seed = arena_format(arena, error, "%" PRIu64, runner->config->seed);
    placeholders.values[count++] = threads;
    placeholders.values[count] = seed;

    options->folder = runner->config->folder;
    options->arguments = expand_all(arena, program->run, &placeholders, error);
    const char **settings = expand_all(arena, program->environment, &placeholders, error);
    return threads && seed && options->arguments && settings &&
           placement_apply(arena, runner->machine, repetition->placement, settings, options, error);
}

/* Runs the program to its end, and then ends whatever it has left running. */
static bool execute(struct runner *runner, const struct process_options *options,
                    struct strays *strays, struct measurement *measurement, enum child_event *event,
                    struct speedup_error *error)
{
    struct launcher *launcher = runner->state;
    struct child child;
    *event = CHILD_ENDED;
    measurement->status = STATUS_ERROR;
    if (!child_start(*options, false, &child, &measurement->cause))
        return strays_end(strays, 0, error);
    child.strays = strays;
    const pid_t group = child.process.id;
    const bool ok = guardian_assign(&launcher->guardian, group, error) &&
                    child_wait(&child, runner->config->timeout, &runner->transcript, event, error);
    measurement->metrics[METRIC_WALL_SECONDS] = clock_seconds_since(child.process.started);
    child_finish(&child, &runner->transcript);

    if (*event == CHILD_ENDED && process_succeeded(&child.process, &measurement->cause))
        measurement->status = STATUS_OK;
    else if (WIFSIGNALED(child.process.end_status))
        measurement->status = STATUS_CRASHED;
    return strays_end(strays, group, error) && ok && guardian_assign(&launcher->guardian, 0, error);
}

static bool run(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, enum child_event *event,
                struct speedup_error *error)
{
    struct launcher *launcher = runner->state;
    struct process_options options = {0};
    struct strays strays;
    if (!prepare(runner, repetition, &options, error) ||
        !guardian_assign(&launcher->guardian, 0, error) || !strays_watch(&strays, error) ||
        !execute(runner, &options, &strays, measurement, event, error))
        return false;
    if (*strays.name)
        warning_add(runner, repetition, WARNING_STRAY_PROCESS,
                    "it left '%s' running outside its process group; such processes are killed "
                    "after each repetition, as they would disturb later cases",
                    strays.name);
    if (measurement->status == STATUS_OK)
        output_read(runner, &launcher->command, repetition, measurement);
    return true;
}

static void stop(struct runner *runner)
{
    struct launcher *launcher = runner->state;
    guardian_dismiss(&launcher->guardian);
}

static void close_command(struct runner *runner)
{
    struct launcher *launcher = runner->state;
    if (launcher)
        command_free(&launcher->command);
}

const struct runner_operations command_operations = {
    .runs_programs = true,
    .has_parameter = has_parameter,
    .open = open_command,
    .check = check,
    .list_files = list_files,
    .run = run,
    .stop = stop,
    .close = close_command,
};
