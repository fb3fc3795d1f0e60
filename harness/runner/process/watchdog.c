#include "runner/process/watchdog.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "runner/process/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

/* Returns once the watchdog has closed its output. It would otherwise still be loading while the
 * first program is timed. */
static bool start(struct watchdog *watchdog, struct speedup_error *error)
{
    int output[2] = {0};
    bool ok =
        (pipe2(watchdog->pipe, O_CLOEXEC | O_NONBLOCK) == 0 && pipe2(output, O_CLOEXEC) == 0) ||
        FAIL_ERRNO(error, "cannot start the watchdog");
    const struct process_options options = {
        .arguments = (const char *const[]){PROCESS_SELF, WATCHDOG_COMMAND, NULL},
        .output = output[1],
        .channel = watchdog->pipe[0],
        .may_outlive_us = true,
    };
    ok = ok && process_start(&options, &watchdog->process, error);
    descriptor_close(&output[1]);
    for (char ignored[64]; ok && read(output[0], ignored, sizeof ignored) > 0;)
        continue;
    descriptor_close(&output[0]);
    if (!ok)
        watchdog_stop(watchdog);
    return ok;
}

bool watchdog_assign(struct watchdog *watchdog, pid_t group, struct speedup_error *error)
{
    if (watchdog->process.id == 0 && !start(watchdog, error))
        return false;
    pid_t earlier = 0;
    return ((read(watchdog->pipe[0], &earlier, sizeof earlier) >= 0 || errno == EAGAIN) &&
            file_write_all(watchdog->pipe[1], &group, sizeof group)) ||
           FAIL_ERRNO(error, "cannot write to the watchdog");
}

void watchdog_stop(struct watchdog *watchdog)
{
    process_finish(&watchdog->process);
    descriptor_close(&watchdog->pipe[0]);
    descriptor_close(&watchdog->pipe[1]);
}

static void terminate(pid_t group)
{
    const int64_t start = clock_nanoseconds();
    for (int number = SIGTERM; kill(-group, number) == 0 && number != SIGKILL;) {
        clock_sleep(GRACE_POLL_SECONDS);
        number = clock_seconds_since(start) < GRACE_SECONDS ? 0 : SIGKILL;
    }
}

bool watchdog_serve(struct speedup_error *error)
{
    (void)close(STDOUT_FILENO);
    /* With no events asked for, only the end of the driver wakes it. */
    struct pollfd channel = {.fd = PROCESS_CHANNEL};
    (void)TEMP_FAILURE_RETRY(poll(&channel, 1, -1));
    pid_t group = 0;
    if (!(channel.revents & POLLHUP) || read(PROCESS_CHANNEL, &group, sizeof group) < 0)
        return SPEEDUP_FAIL(error, "the watchdog is started by 'speedup run'");
    if (group > 1)
        terminate(group);
    return true;
}
