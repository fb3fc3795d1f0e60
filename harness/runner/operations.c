#include "runner/operations.h"

#include "model/cell.h"

const struct program_config *runner_program(const struct runner *runner, size_t implementation)
{
    return config_program(runner->config, runner->workload->implementations[implementation]->name);
}

double runner_time_limit(const struct runner *runner, const struct repetition *repetition)
{
    const double timeout = runner->config->timeout;
    const double cutoff = repetition->cutoff_seconds;
    return cutoff > 0 && (timeout == 0 || cutoff < timeout) ? cutoff : timeout;
}

void runner_note_timeout(const struct runner *runner, const struct repetition *repetition,
                         struct measurement *measurement)
{
    const double limit = runner_time_limit(runner, repetition);
    measurement->status = STATUS_TIMEOUT;
    speedup_set_error(&measurement->cause, NULL, false,
                      limit == runner->config->timeout
                          ? "killed at the timeout of %g s"
                          : "stopped after %g s, as far slower than the best so far",
                      limit);
}

void runner_warn(struct runner *runner, const struct repetition *repetition, enum warning_kind kind,
                 const char *format, ...)
{
    if (runner->warned[repetition->implementation] & 1U << kind)
        return;
    runner->warned[repetition->implementation] |= 1U << kind;
    const size_t start = runner->warnings.length;
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&runner->warnings, format, arguments);
    va_end(arguments);
    text_flatten(&runner->warnings, start);
    buffer_add_char(&runner->warnings, '\n');
}

bool file_list_add(struct file_list *files, const char *name, const char *path,
                   struct speedup_error *error)
{
    struct arena *arena = &files->arena;
    const struct listed_file file = {arena_copy(arena, name, error), arena_copy(arena, path, error),
                                     files->owner};
    return file.name && file.path && ARENA_APPEND(arena, files->items, files->count, file, error);
}
