#include "runner/process/trampoline.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/name.h"
#include "machine/affinity.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The clone sends its id, waits for a word, sends the time, and then errno if exec fails. */
static bool send_word(int channel, int64_t word)
{
    return file_write_all(channel, &word, sizeof word);
}

static bool receive_word(int channel, int64_t *word)
{
    const ssize_t count = TEMP_FAILURE_RETRY(recv(channel, word, sizeof *word, MSG_WAITALL));
    errno = count < 0 ? errno : ECHILD;
    return count == sizeof *word;
}

/* The program's variables go as words, since one such as LD_PRELOAD is not meant for us. */
static const char **words_for(struct arena *arena, const struct process_options *options,
                              struct speedup_error *error)
{
    const size_t changes = name_count(options->environment);
    const size_t arguments = name_count(options->arguments);
    const char **words = arena_array(arena, changes + arguments + 4, sizeof *words, error);
    if (!words)
        return NULL;
    words[0] = PROCESS_SELF;
    words[1] = TRAMPOLINE_COMMAND;
    for (size_t i = 0; i < changes; i++)
        words[2 + i] = options->environment[i];
    words[2 + changes] = "";
    memcpy(words + 3 + changes, options->arguments, arguments * sizeof *words);
    return words;
}

/* Ends the trampoline, so that it is gone before the clock starts, and lets its clone exec. Sets
 * errno on failure. */
static bool release_clone(struct process *trampoline, int channel, struct watchdog *watchdog,
                          struct process *process, struct speedup_error *error)
{
    int64_t word = 0;
    const bool has_clone = receive_word(channel, &word);
    process_finish(trampoline);
    process->id = has_clone ? (pid_t)word : 0;
    errno = ECHILD;
    /* The watchdog learns of the program before that runs, since we may be killed at any time. */
    if (!has_clone || !watchdog_assign(watchdog, process->id, error) || !send_word(channel, 0))
        return false;
    /* With no events asked for, we sleep until exec has closed the other end. */
    (void)TEMP_FAILURE_RETRY(poll(&(struct pollfd){.fd = channel}, 1, -1));
    if (!receive_word(channel, &process->started))
        return false;
    if (!receive_word(channel, &word))
        return true;
    errno = (int)word;
    return false;
}

bool trampoline_start(const struct process_options *options, struct watchdog *watchdog,
                      struct process *process, struct speedup_error *error)
{
    *process = (struct process){0};
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL_ERRNO(error, "cannot start %s", options->arguments[0]);
    struct arena arena = {0};
    struct process trampoline;
    struct process_options own = *options;
    own.arguments = words_for(&arena, options, error);
    own.environment = NULL;
    own.channel = ends[1];
    bool ok = own.arguments && process_start(&own, &trampoline, error);
    (void)close(ends[1]);
    ok = (ok && release_clone(&trampoline, ends[0], watchdog, process, error)) ||
         FAIL_ERRNO(error, "cannot start %s", options->arguments[0]);
    if (!ok)
        process_finish(process);
    (void)close(ends[0]);
    arena_free(&arena);
    return ok;
}

/* The program gets no parent-death signal. That is left to the watchdog, since at a second SIGTERM
 * mpirun exits without ending its ranks. */
static _Noreturn void become_program(const char *const *arguments)
{
    int64_t word = 0;
    if (setpgid(0, 0) == 0 && send_word(PROCESS_CHANNEL, getpid()) &&
        receive_word(PROCESS_CHANNEL, &word) && send_word(PROCESS_CHANNEL, clock_nanoseconds())) {
        execvp(arguments[0], (char *const *)arguments);
        (void)send_word(PROCESS_CHANNEL, errno); /* the exit status is left if this fails */
    }
    _exit(127);
}

bool trampoline_serve(const char *const *words, struct speedup_error *error)
{
    for (; *words && **words; words++) {
        char *name = strndup(*words, strcspn(*words, "="));
        const char *equals = strchr(*words, '=');
        const bool ok =
            name && unsetenv(name) == 0 && (!equals || setenv(name, equals + 1, 1) == 0);
        free(name);
        if (!ok)
            return FAIL_ERRNO(error, "cannot set %s", *words);
    }
    if (!words[0] || !words[1] || fcntl(PROCESS_CHANNEL, F_SETFD, FD_CLOEXEC) != 0)
        return SPEEDUP_FAIL(error, "the trampoline is started by 'speedup run'");
    if (!affinity_restore(error))
        return false;
    const long id = syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0L, 0L, 0L, 0L);
    if (id == 0)
        become_program(words + 1);
    if (id < 0)
        return FAIL_ERRNO(error, "cannot start %s", words[1]);
    _exit(0);
}
