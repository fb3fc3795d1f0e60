#include "runner/runner.h"

#include "runner/command/command.h"
#include "runner/plugin/plugin.h"
#include "runner/signals.h"

#include <string.h>

enum { LOG_BYTES_PER_END = 64 << 10 };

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
    return (*runner)->operations->open(*runner, builtins, error) &&
           config_refuse_foreign_keys(config, error);
}

bool runner_run(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, struct speedup_error *error)
{

    enum child_event event = CHILD_ENDED;
    buffer_truncate(&runner->warnings, 0);
    /* A repetition that spans Ctrl-Z or a suspended batch job would time the pause. */
    unsigned resumptions = 0;
    do {
        resumptions = signals_resumptions();
        transcript_clear(&runner->transcript);
        arena_free(&runner->scratch);
        *measurement = measurement_empty(STATUS_OK);
        if (!runner->operations->run(runner, repetition, measurement, &event, error))
            return false;
        if (signals_interrupted())
            return SPEEDUP_FAIL(error, "interrupted");
    } while (resumptions != signals_resumptions());

    if (event == CHILD_TIMED_OUT) {
        measurement->status = STATUS_TIMEOUT;
        speedup_set_error(&measurement->cause, NULL, false, "killed at the timeout of %g s",
                          runner->config->timeout);
    }
    return buffer_check(&runner->warnings, error);
}

static void add_stream(const char *title, const struct capture *capture, struct buffer *log)
{
    if (capture->kept.length == 0)
        return;
    buffer_format(log, "--- %s\n", title);
    capture_excerpt(capture, LOG_BYTES_PER_END, log);
    if (log->length > 0 && log->data[log->length - 1] != '\n')
        buffer_add_char(log, '\n');
}

void runner_format_log(const struct runner *runner, struct buffer *log)
{
    add_stream("standard output", &runner->transcript.output, log);
    add_stream("standard error", &runner->transcript.errors, log);
}

void runner_stop(struct runner *runner)
{
    runner->operations->stop(runner);
    transcript_free(&runner->transcript);
    buffer_free(&runner->warnings);
    arena_free(&runner->scratch);
}

void runner_close(struct runner *runner)
{
    if (runner->operations->close)
        runner->operations->close(runner);
}
