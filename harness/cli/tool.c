#include "base/error.h"
#include "cli/common.h"
#include "runner/signals.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static void await_end(struct process *process)
{
    const bool is_tidying = signals_interrupted();
    while (!process_await(process, 0.1)) {
        if (is_tidying || !signals_interrupted())
            continue;
        (void)kill(-process->id, SIGTERM); /* so that it removes its lock files */
        (void)process_await(process, 2);
        break;
    }
    process_finish(process);
}

static char *read_back(struct arena *arena, int descriptor, struct speedup_error *error)
{
    const off_t length = lseek(descriptor, 0, SEEK_END);
    char *text = length >= 0 ? arena_array(arena, (size_t)length + 1, 1, error) : NULL;
    if (length < 0 || (text && pread(descriptor, text, (size_t)length, 0) != length)) {
        error_from_errno(error, "cannot read what a program printed");
        return NULL;
    }
    if (text && length > 0 && text[length - 1] == '\n')
        text[length - 1] = '\0';
    return text;
}

bool tool_run(struct arena *arena, struct process_options options, struct tool_output *printed,
              struct speedup_error *error)
{
    const char *name = options.arguments[0];
    struct process process;
    *printed = (struct tool_output){0};
    options.output = memfd_create("output", MFD_CLOEXEC);
    options.errors = memfd_create("errors", MFD_CLOEXEC);
    bool ok = ((options.output >= 0 && options.errors >= 0) ||
               FAIL_ERRNO(error, "cannot start %s", name)) &&
              process_start(&options, &process, error);
    if (ok) {
        await_end(&process);
        printed->output = read_back(arena, options.output, error);
        printed->errors = read_back(arena, options.errors, error);
        ok = printed->output && printed->errors &&
             (process_succeeded(&process, error) || FAIL_WITHIN(error, "%s ", name));
    }
    (void)close(options.output);
    (void)close(options.errors);
    return ok;
}
