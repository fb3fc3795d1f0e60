#include "runner/command/guardian.h"

#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static bool start(struct guardian *guardian, struct speedup_error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL_ERRNO(error, "cannot start the guardian");
    const struct process_options options = {
        .arguments = (const char *const[]){PROCESS_SELF, GUARDIAN_COMMAND, NULL},
        .channel = ends[0],
        .may_outlive_us = true,
    };
    const bool ok = process_start(&options, &guardian->process, error);
    (void)close(ends[0]);
    guardian->channel = ends[1];
    if (!ok)
        (void)close(ends[1]);
    return ok;
}

bool guardian_assign(struct guardian *guardian, pid_t group, struct speedup_error *error)
{
    if (guardian->process.id == 0 && !start(guardian, error))
        return false;
    /* Fails only if someone has killed the guardian, which is no reason to stop measuring. */
    (void)file_write_all(guardian->channel, &group, sizeof group);
    return true;
}

void guardian_dismiss(struct guardian *guardian)
{
    if (guardian->process.id == 0)
        return;
    process_finish(&guardian->process);
    (void)close(guardian->channel);
}

bool guardian_serve(struct speedup_error *error)
{
    pid_t group = 0;
    ssize_t count = 0;
    do
        count = read(PROCESS_CHANNEL, &group, sizeof group);
    while (count == sizeof group || (count < 0 && errno == EINTR));
    if (count != 0)
        return SPEEDUP_FAIL(error, "the guardian is started by 'speedup run'");
    if (group > 1)
        (void)kill(-group, SIGKILL); /* it may have ended by itself */
    return true;
}
