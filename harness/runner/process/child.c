#include "runner/process/child.h"

#include "base/clock.h"
#include "base/error.h"
#include "runner/process/trampoline.h"
#include "runner/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CHUNK_BYTES = 1 << 16, PIPE_BYTES = 1 << 20, LONGEST_POLL_MILLISECONDS = 60000 };

enum { LOG_BYTES_PER_END = 64 << 10 };

/* Read after a child has ended. That is more than the largest pipe holds, but limited, since a
 * writer that escaped its group must not keep us reading. */
enum { MOST_CHUNKS_LEFT = 32 };

static const double last_output_seconds = 1;

size_t message_missing(const struct buffer *message)
{
    uint64_t length = sizeof length;
    if (message->length >= sizeof length)
        memcpy(&length, message->data, sizeof length);
    return length > message->length ? length - message->length : 0;
}

static bool open_stream(int index, int *ours, int *theirs)
{
    int ends[2];
    if ((index == CHILD_CHANNEL ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)
                                : pipe2(ends, O_CLOEXEC)) != 0)
        return false;
    *ours = ends[0];
    *theirs = ends[1];
    return index == CHILD_CHANNEL || fcntl(*ours, F_SETFL, O_NONBLOCK) == 0;
}

bool child_start(struct process_options options, bool has_channel, struct watchdog *watchdog,
                 struct child *child, struct speedup_error *error)
{
    *child = (struct child){0};
    int theirs[CHILD_STREAMS] = {0};
    bool ok = true;
    for (int i = 0; ok && i < CHILD_CHANNEL + has_channel; i++)
        ok = open_stream(i, &child->streams[i], &theirs[i]) ||
             FAIL_ERRNO(error, "cannot start %s", options.arguments[0]);

    /* With larger pipes, a talkative program seldom waits for us. A refusal costs only time. */
    for (int i = CHILD_OUTPUT; ok && watchdog && i <= CHILD_ERRORS; i++)
        (void)fcntl(theirs[i], F_SETPIPE_SZ, PIPE_BYTES);
    options.output = theirs[CHILD_OUTPUT];
    options.errors = theirs[CHILD_ERRORS];
    options.channel = theirs[CHILD_CHANNEL];
    ok = ok && (watchdog ? trampoline_start(&options, watchdog, &child->process, error)
                         : process_start(&options, &child->process, error));
    for (int i = 0; i < CHILD_STREAMS; i++) {
        descriptor_close(&theirs[i]);
        if (!ok)
            descriptor_close(&child->streams[i]);
    }
    return ok;
}

/* Returns whether there was anything to read. */
static bool read_chunk(struct child *child, int index, struct transcript *transcript)
{
    if (!child->streams[index])
        return false;
    struct capture *capture = index == CHILD_OUTPUT ? &transcript->output : &transcript->errors;
    if (index != CHILD_CHANNEL && capture_splice(capture, child->streams[index]))
        return true;
    char chunk[CHUNK_BYTES];
    const ssize_t count = read(child->streams[index], chunk, sizeof chunk);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
        descriptor_close(&child->streams[index]);
    if (count <= 0)
        return false;
    if (index == CHILD_CHANNEL)
        buffer_add_bytes(&transcript->reply, chunk, (size_t)count);
    else
        capture_add(capture, chunk, (size_t)count);
    return true;
}

static void drain_output(struct child *child, struct transcript *transcript)
{
    for (int index = CHILD_OUTPUT; index <= CHILD_ERRORS; index++)
        for (int i = 0; i < MOST_CHUNKS_LEFT && read_chunk(child, index, transcript); i++)
            continue;
}

static bool poll_once(struct child *child, double seconds, struct transcript *transcript,
                      struct speedup_error *error)
{
    struct pollfd watched[CHILD_STREAMS + 1];
    for (int i = 0; i < CHILD_STREAMS; i++)
        watched[i] =
            (struct pollfd){.fd = child->streams[i] ? child->streams[i] : -1, .events = POLLIN};
    watched[CHILD_STREAMS] = (struct pollfd){.fd = signals_descriptor(), .events = POLLIN};

    const int milliseconds = (int)fmin(ceil(seconds * 1e3), LONGEST_POLL_MILLISECONDS);
    if (poll(watched, SPEEDUP_COUNT(watched), milliseconds) < 0 && errno != EINTR)
        return FAIL_ERRNO(error, "cannot wait for a case");
    if (signals_acknowledge() && child->orphans && !process_await(&child->process, 0))
        (void)orphans_reap(child->orphans, child->process.id, 0);
    for (int i = 0; i < CHILD_STREAMS; i++)
        if (watched[i].revents)
            (void)read_chunk(child, i, transcript);
    return buffer_check(&transcript->reply, error) &&
           buffer_check(&transcript->output.kept, error) &&
           buffer_check(&transcript->errors.kept, error);
}

bool child_wait(struct child *child, double seconds, struct transcript *transcript,
                enum child_event *event, struct speedup_error *error)
{
    const int64_t start = clock_nanoseconds();
    for (;;) {
        const double left = seconds > 0 ? seconds - clock_seconds_since(start) : INFINITY;
        if (signals_interrupted()) {
            *event = CHILD_INTERRUPTED;
        } else if (message_missing(&transcript->reply) == 0) {
            drain_output(child, transcript);
            *event = CHILD_REPLIED;
        } else if (process_await(&child->process, 0)) {
            *event = CHILD_ENDED;
        } else if (left <= 0) {
            *event = CHILD_TIMED_OUT;
        } else if (poll_once(child, left, transcript, error)) {
            continue;
        } else {
            return false;
        }
        return true;
    }
}

void child_finish(struct child *child, struct transcript *transcript)
{
    process_finish(&child->process);
    drain_output(child, transcript);
    for (int i = 0; i < CHILD_STREAMS; i++)
        descriptor_close(&child->streams[i]);
}

/* Its orphans count too: a wrapper script ends at once, and leaves them to tidy up. */
static bool is_running(struct child *child)
{
    return !process_await(&child->process, 0) ||
           orphans_reap(child->orphans, child->process.id, SIGTERM);
}

static bool awaits_output(const struct child *child, const struct transcript *transcript)
{
    return (transcript->output.keeps_all && child->streams[CHILD_OUTPUT]) ||
           (transcript->errors.keeps_all && child->streams[CHILD_ERRORS]);
}

/* After `exec > >(tee log)`, a script ends before its last lines have come through. */
static void await_last_output(struct child *child, struct transcript *transcript)
{
    const int64_t start = clock_nanoseconds();
    struct speedup_error ignored; /* capture_open finds a write that was lost */
    while (process_await(&child->process, 0) && awaits_output(child, transcript) &&
           clock_seconds_since(start) < last_output_seconds &&
           poll_once(child, GRACE_POLL_SECONDS, transcript, &ignored))
        continue;
}

static void terminate(struct child *child, struct transcript *transcript)
{
    await_last_output(child, transcript);
    const int64_t start = clock_nanoseconds();
    struct speedup_error ignored;            /* it only shortens the grace period */
    (void)kill(-child->process.id, SIGTERM); /* the group may be gone */
    while (is_running(child) && clock_seconds_since(start) < GRACE_SECONDS &&
           poll_once(child, GRACE_POLL_SECONDS, transcript, &ignored))
        continue;
    child_finish(child, transcript);
}

bool child_supervise(struct watchdog *watchdog, struct process_options options, double seconds,
                     struct transcript *transcript, struct child_outcome *outcome,
                     struct speedup_error *error)
{
    struct child child;
    *outcome = (struct child_outcome){0};
    /* The watchdog starts first, or it would be taken for an orphan. */
    if (!watchdog_assign(watchdog, 0, error) || !orphans_watch(&outcome->orphans, error))
        return false;
    outcome->has_started = child_start(options, false, watchdog, &child, &outcome->start_failure);
    const pid_t group = child.process.id;
    bool ok = true;
    if (outcome->has_started) {
        child.orphans = &outcome->orphans;
        ok = child_wait(&child, seconds, transcript, &outcome->event, error);
        outcome->seconds = clock_seconds_since(child.process.started);
        terminate(&child, transcript);
        outcome->process = child.process;
    }
    return orphans_end(&outcome->orphans, group, error) && ok &&
           watchdog_assign(watchdog, 0, error);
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

void transcript_format(const struct transcript *transcript, struct buffer *log)
{
    add_stream("standard output", &transcript->output, log);
    add_stream("standard error", &transcript->errors, log);
}

void transcript_clear(struct transcript *transcript)
{
    capture_clear(&transcript->output);
    capture_clear(&transcript->errors);
    buffer_truncate(&transcript->reply, 0);
}

void transcript_free(struct transcript *transcript)
{
    buffer_free(&transcript->output.kept);
    buffer_free(&transcript->errors.kept);
    buffer_free(&transcript->reply);
}
