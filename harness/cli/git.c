#include "cli/git.h"

#include "base/error.h"
#include "base/name.h"
#include "base/process.h"
#include "model/cell.h"
#include "runner/signals.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_ARGUMENTS = 24 };

/* The first four are set within a git hook, and would direct a checkout at the user's own index. */
static const char *const environment[] = {"GIT_DIR",    "GIT_WORK_TREE",         "GIT_INDEX_FILE",
                                          "GIT_PREFIX", "GIT_TERMINAL_PROMPT=0", NULL};

static bool await_git(const struct process_options *options, struct speedup_error *error)
{
    const bool is_tidying = signals_interrupted();
    struct process process;
    if (!process_start(options, &process, error))
        return false;
    while (!process_await(&process, 0.1)) {
        if (is_tidying || !signals_interrupted())
            continue;
        (void)kill(-process.id, SIGTERM); /* so that it removes its lock files */
        (void)process_await(&process, 2);
        break;
    }
    process_finish(&process);
    return process_succeeded(&process, error) || FAIL_WITHIN(error, "git ");
}

static char *read_back(struct arena *arena, int descriptor, struct speedup_error *error)
{
    const off_t length = lseek(descriptor, 0, SEEK_END);
    char *text = length >= 0 ? arena_array(arena, (size_t)length + 1, 1, error) : NULL;
    if (length < 0 || (text && pread(descriptor, text, (size_t)length, 0) != length)) {
        error_from_errno(error, "cannot read what git printed");
        return NULL;
    }
    if (text && length > 0 && text[length - 1] == '\n')
        text[length - 1] = '\0';
    return text;
}

static void quote_complaint(const char *complaint, struct speedup_error *error)
{
    struct buffer text = {0};
    buffer_format(&text, "%.300s", complaint);
    text_flatten(&text, 0);
    speedup_set_error(error, NULL, false, "%sgit says: %s",
                      strstr(complaint, "terminal prompts disabled")
                          ? "it needs a password, so give git a credential helper; "
                          : "",
                      buffer_text(&text));
    buffer_free(&text);
}

char *git_run(struct arena *arena, const char *folder, const char *const *words,
              struct speedup_error *error)
{
    const char *arguments[MOST_ARGUMENTS] = {"git", "-c", "core.hooksPath=/dev/null"};
    memcpy(arguments + name_count(arguments), words, name_count(words) * sizeof *words);
    const struct process_options options = {
        arguments,
        environment,
        folder,
        .output = memfd_create("output", MFD_CLOEXEC),
        .errors = memfd_create("errors", MFD_CLOEXEC),
        .has_no_terminal = true,
    };
    char *reply = NULL;
    if (options.output < 0 || options.errors < 0) {
        error_from_errno(error, "cannot start git");
    } else if (await_git(&options, error)) {
        reply = read_back(arena, options.output, error);
    } else {
        const char *complaint = read_back(arena, options.errors, error);
        if (complaint && *complaint)
            quote_complaint(complaint, error);
    }
    (void)close(options.output);
    (void)close(options.errors);
    return reply;
}
