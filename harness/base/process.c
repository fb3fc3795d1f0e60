#include "base/process.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/name.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static bool is_same_variable(const char *entry, const char *other)
{
    const size_t length = strcspn(entry, "=");
    return strcspn(other, "=") == length && memcmp(entry, other, length) == 0;
}

/* Returns how many entries there are then. */
static size_t change_variable(const char **entries, size_t count, const char *change)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_same_variable(entries[i], change))
            entries[kept++] = entries[i];
    if (strchr(change, '='))
        entries[kept++] = change;
    entries[kept] = NULL;
    return kept;
}

/* Ours with the changes made, and with a PWD that is the child's; or NULL. */
static const char **environment_for(struct arena *arena, const struct process_options *options,
                                    struct speedup_error *error)
{
    size_t count = name_count((const char *const *)environ);
    const size_t change_count = name_count(options->environment);
    const char **entries = arena_array(arena, count + change_count + 2, sizeof *entries, error);
    if (!entries)
        return NULL;
    for (size_t i = 0; i < count; i++)
        entries[i] = environ[i];
    if (options->folder) {
        const char *folder = path_absolute(arena, options->folder, error);
        const char *change = folder ? arena_format(arena, error, "PWD=%s", folder) : NULL;
        if (!change)
            return NULL;
        count = change_variable(entries, count, change);
    }
    for (size_t i = 0; i < change_count; i++)
        count = change_variable(entries, count, options->environment[i]);
    return entries;
}

static bool connect_descriptors(const struct process_options *options)
{
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    const int wanted[] = {options->input, options->output, options->errors, options->channel};
    const int count = PROCESS_CHANNEL + (options->channel != 0);

    /* Moved out of the way first, since one may already have the number meant for another. */
    int moved[PROCESS_CHANNEL + 1];
    for (int i = 0; i < count; i++) {
        moved[i] = fcntl(wanted[i] ? wanted[i] : nothing, F_DUPFD_CLOEXEC, PROCESS_CHANNEL + 1);
        if (moved[i] < 0)
            return false;
    }
    for (int i = 0; i < count; i++)
        if (dup2(moved[i], i) < 0)
            return false;
    return true;
}

/* None of our handlers may run in a child that shares our memory. */
static bool reset_signals(const sigset_t *mask)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
            action.sa_handler != SIG_IGN && signal(number, SIG_DFL) == SIG_ERR)
            return false;
    }
    return signal(SIGPIPE, SIG_DFL) != SIG_ERR && signal(SIGXFSZ, SIG_DFL) != SIG_ERR &&
           /* Outside the terminal's foreground group, a write to it could stop the child. */
           signal(SIGTTOU, SIG_IGN) != SIG_ERR && sigprocmask(SIG_SETMASK, mask, NULL) == 0;
}

struct launch {
    const struct process_options *options;
    pid_t parent;
    sigset_t mask; /* ours, from before the launch */

    /* Written by the child. */
    volatile int64_t started;
    volatile int failure;
};

/* Sets errno on failure. */
static bool prepare_child(const struct launch *launch)
{
    const struct process_options *options = launch->options;
    return (options->has_no_terminal ? setsid() >= 0 : setpgid(0, 0) == 0) &&
           (options->may_outlive_us || prctl(PR_SET_PDEATHSIG, SIGKILL) == 0) &&
           getppid() == launch->parent && connect_descriptors(options) &&
           (!options->folder || chdir(options->folder) == 0) &&
           (!options->cpus || sched_setaffinity(0, options->cpus_size, options->cpus) == 0) &&
           reset_signals(&launch->mask);
}

/* Runs in our memory while we are suspended, so it must neither allocate nor return. */
__attribute__((noinline)) static _Noreturn void become_program(struct launch *launch)
{
    if (prepare_child(launch)) {
        launch->started = clock_nanoseconds();
        execvp(launch->options->arguments[0], (char *const *)launch->options->arguments);
    }
    launch->failure = errno;
    _exit(127);
}

/* After fork, exec would have to tear down a copy of our page tables, and the program's time would
 * grow with our memory. posix_spawn can neither pin a child nor have it die with us. */
static pid_t spawn(struct launch *launch)
{
    const pid_t child = vfork(); /* NOLINT(*.vfork) */
    if (child == 0)
        become_program(launch); /* NOLINT(*.Vfork) */
    if (child < 0)
        launch->failure = errno;
    return child > 0 ? child : 0;
}

bool process_start(const struct process_options *options, struct process *process,
                   struct speedup_error *error)
{
    *process = (struct process){0};
    struct launch launch = {.options = options, .parent = getpid()};
    struct arena arena = {0};
    const char **environment = environment_for(&arena, options, error);
    if (!environment) {
        arena_free(&arena);
        return FAIL_WITHIN(error, "cannot start %s: ", options->arguments[0]);
    }

    /* Only bad arguments could make the calls on signals fail. */
    sigset_t all;
    (void)sigfillset(&all);
    (void)sigprocmask(SIG_SETMASK, &all, &launch.mask);
    char **const ours = environ;
    environ = (char **)environment; /* execvpe would search our PATH, not the child's */
    process->id = spawn(&launch);
    environ = ours;
    (void)sigprocmask(SIG_SETMASK, &launch.mask, NULL);
    arena_free(&arena);

    process->started = launch.started;
    if (launch.failure == 0)
        return true;
    process_finish(process);
    errno = launch.failure;
    return FAIL_ERRNO(error, "cannot start %s", options->arguments[0]);
}

/* Leaves the child unreaped, so that its group's number cannot be reused before it is killed. */
static bool has_ended(pid_t id)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == id;
}

bool process_await(const struct process *process, double seconds)
{
    const int64_t start = clock_nanoseconds();
    const struct timespec pause = {.tv_nsec = 2000000};
    sigset_t held;
    if (pthread_sigmask(SIG_BLOCK, NULL, &held) != 0)
        (void)sigemptyset(&held);
    (void)sigaddset(&held, SIGCHLD);
    (void)sigaddset(&held, SIGCONT);
    while (process->id != 0 && !has_ended(process->id))
        if (clock_seconds_since(start) >= seconds || ppoll(NULL, 0, &pause, &held) != 0)
            return false;
    return true;
}

void process_finish(struct process *process)
{
    if (process->id == 0)
        return;
    /* Either may be gone already. The second reaches a child that has left its group. */
    (void)kill(-process->id, SIGKILL);
    (void)kill(process->id, SIGKILL);
    while (wait4(process->id, &process->end_status, 0, &process->usage) < 0 && errno == EINTR)
        continue;
    process->id = 0;
}

bool process_succeeded(const struct process *process, struct speedup_error *error)
{
    const int status = process->end_status;
    if (WIFSIGNALED(status))
        return SPEEDUP_FAIL(error, "killed by signal %d (%s)%s", WTERMSIG(status),
                            strsignal(WTERMSIG(status)),
                            WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "");
    return WEXITSTATUS(status) == 0 ||
           SPEEDUP_FAIL(error, "exited with status %d", WEXITSTATUS(status));
}

bool process_find(const char *name, char path[PATH_MAX])
{
    for (const char *folder = getenv("PATH"); folder && *folder;) {
        const size_t length = strcspn(folder, ":");
        if (snprintf(path, PATH_MAX, "%.*s/%s", (int)length, folder, name) < PATH_MAX &&
            file_exists(path) && access(path, X_OK) == 0)
            return true;
        folder += length + (folder[length] == ':');
    }
    return false;
}

bool process_can_find(const char *name)
{
    char path[PATH_MAX];
    return process_find(name, path);
}

static bool exists_from(const char *folder, const char *entry, size_t length, const char *name)
{
    const bool is_absolute = (length > 0 ? entry : name)[0] == '/';
    return file_exists(
        path_format("%s/%.*s/%s", is_absolute ? "/." : folder, (int)length, entry, name).text);
}

bool process_would_find(const char *name, const char *folder)
{
    if (strchr(name, '/'))
        return exists_from(folder, "", 0, name);
    const char *entry = getenv("PATH");
    if (!entry)
        entry = "/bin:/usr/bin"; /* as execvp has it */
    for (;; entry++) {
        const size_t length = strcspn(entry, ":");
        if (exists_from(folder, entry, length, name))
            return true;
        entry += length;
        if (!*entry)
            return false;
    }
}
