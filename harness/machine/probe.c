#include "machine/probe.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"

#include <fcntl.h>
#include <unistd.h>

enum { PROBE_SECONDS = 120 };

bool probe_ask(const char *command, const char *const *environment, void *reply, size_t size,
               bool *has_replied, struct speedup_error *error)
{
    int channel[2];
    if (pipe2(channel, O_CLOEXEC | O_NONBLOCK) != 0)
        return FAIL_ERRNO(error, "cannot probe the devices");
    const struct process_options options = {
        .arguments = (const char *const[]){PROCESS_SELF, command, NULL},
        .environment = environment,
        .channel = channel[1],
    };
    struct process probe;
    const bool ok = process_start(&options, &probe, error);
    if (ok) {
        (void)process_await(&probe, PROBE_SECONDS);
        process_finish(&probe);
        *has_replied = read(channel[0], reply, size) == (ssize_t)size;
    }
    (void)close(channel[0]);
    (void)close(channel[1]);
    return ok;
}

bool probe_reply(const void *reply, size_t size, struct speedup_error *error)
{
    return file_write_all(PROCESS_CHANNEL, reply, size) ||
           FAIL_ERRNO(error, "cannot report the devices");
}
