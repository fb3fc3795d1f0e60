#include "base/process.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static bool change_environment(const char *const *changes)
{
    for (; changes && *changes; changes++)
        if ((strchr(*changes, '=') ? putenv((char *)*changes) : unsetenv(*changes)) != 0)
            return false;
    return true;
}

static bool connect_descriptors(const struct process_options *options)
{
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    const int wanted[] = {0, options->output, options->errors, options->channel};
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

/* Returns only on failure, with errno set. */
static void become_child(const struct process_options *options, pid_t parent)
{
    const bool is_ready =
        setpgid(0, 0) == 0 && (options->may_outlive_us || prctl(PR_SET_PDEATHSIG, SIGKILL) == 0) &&
        getppid() == parent && signal(SIGPIPE, SIG_DFL) != SIG_ERR &&
        signal(SIGXFSZ, SIG_DFL) != SIG_ERR &&
        /* Outside the terminal's foreground group, a write to it could otherwise stop the child. */
        signal(SIGTTOU, SIG_IGN) != SIG_ERR && connect_descriptors(options) &&
        change_environment(options->environment) &&
        (!options->folder || chdir(options->folder) == 0) &&
        (!options->cpus || sched_setaffinity(0, options->cpus_size, options->cpus) == 0);
    if (is_ready)
        execvp(options->arguments[0], (char *const *)options->arguments);
}

bool process_start(const struct process_options *options, struct process *process,
                   struct speedup_error *error)
{
    /* Closed by a successful exec; otherwise it carries errno. */
    int failure[2];
    if (pipe2(failure, O_CLOEXEC) != 0)
        return FAIL_ERRNO(error, "cannot start %s", options->arguments[0]);

    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child == 0) {
        const int report = fcntl(failure[1], F_DUPFD_CLOEXEC, PROCESS_CHANNEL + 1);
        become_child(options, parent);
        const int code = errno;
        (void)file_write_all(report, &code, sizeof code);
        _exit(127);
    }
    int code = child < 0 ? errno : 0;
    (void)close(failure[1]);
    while (child > 0 && read(failure[0], &code, sizeof code) < 0 && errno == EINTR)
        continue;
    (void)close(failure[0]);

    *process = (struct process){.id = child > 0 ? child : 0};
    if (code == 0)
        return true;
    process_finish(process);
    errno = code;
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
    while (process->id != 0 && !has_ended(process->id))
        if (clock_seconds_since(start) >= seconds || nanosleep(&pause, NULL) != 0)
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
    while (waitpid(process->id, &process->end_status, 0) < 0 && errno == EINTR)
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
    char path[PATH_MAX];
    const bool is_absolute = (length > 0 ? entry : name)[0] == '/';
    return snprintf(path, sizeof path, "%s/%.*s/%s", is_absolute ? "/." : folder, (int)length,
                    entry, name) < PATH_MAX &&
           file_exists(path);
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
