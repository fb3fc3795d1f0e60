/* A process under watch: its output is drained, its time is limited, and Ctrl-C reaches us. */
#ifndef RUNNER_CHILD_H
#define RUNNER_CHILD_H

#include "base/process.h"
#include "runner/capture.h"
#include "runner/strays.h"

/* Between SIGTERM and SIGKILL. In that time a launcher ends its ranks on other nodes, and make
 * removes a half-written target. */
#define GRACE_SECONDS 5.0
#define GRACE_POLL_SECONDS 0.005

enum { CHILD_OUTPUT, CHILD_ERRORS, CHILD_CHANNEL, CHILD_STREAMS };

struct child {
    struct process process;
    int streams[CHILD_STREAMS]; /* -1 once closed */
    struct strays *strays;      /* if set, they are collected during a wait */
};

/* What a child wrote during one wait. A zeroed one is ready for use. */
struct transcript {
    struct capture output, errors;
    struct buffer reply;
};

enum child_event { CHILD_REPLIED, CHILD_ENDED, CHILD_TIMED_OUT, CHILD_INTERRUPTED };

/* Fills in the descriptors of `options` itself, but for the input. */
bool child_start(struct process_options options, bool has_channel, struct child *child,
                 struct speedup_error *error);

/* The same for a program whose use of memory is recorded. */
bool child_start_metered(struct process_options options, struct child *child,
                         struct speedup_error *error);

/* A message on the channel starts with its whole length, as a uint64_t. This is how many more bytes
 * it needs, at least; 0 when it is complete. */
size_t message_missing(const struct buffer *message);

/* Waits for a whole message or for the end, for `seconds` at most; 0 is no limit. */
bool child_wait(struct child *child, double seconds, struct transcript *transcript,
                enum child_event *event, struct speedup_error *error);

/* Kills its whole process group, and adds the last of its output to `transcript`. */
void child_finish(struct child *child, struct transcript *transcript);

/* The same for a user's program, which has `strays`. Whatever of it still runs first gets SIGTERM,
 * and the grace period to end by itself. */
void child_terminate(struct child *child, struct transcript *transcript);

/* Adds both ends of each stream that has anything. */
void transcript_format(const struct transcript *transcript, struct buffer *log);

void transcript_clear(struct transcript *transcript);
void transcript_free(struct transcript *transcript);

#endif
