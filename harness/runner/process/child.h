/* Child processes whose output is captured and whose time is limited. A wait for one ends at
 * Ctrl-C. */
#ifndef RUNNER_PROCESS_CHILD_H
#define RUNNER_PROCESS_CHILD_H

#include "runner/process/capture.h"
#include "runner/process/watchdog.h"

/* orphans.c: ends what a program leaves running outside its process group, as after setsid.
 * Meanwhile this process is a subreaper, so the program's orphans become its children. */
struct orphans {
    struct buffer earlier;    /* our children from before, as " 12 34 " */
    struct buffer terminated; /* likewise, those that have had SIGTERM */
    bool is_watching;
    char name[16]; /* of one that had to be ended, or "" */
};

/* From here to orphans_end, start nothing but the program. */
bool orphans_watch(struct orphans *orphans, struct speedup_error *error);

/* Waits for those that have ended, as init would have. With SIGTERM as `signal`, each other one
 * outside the program's group gets that, once; 0 sends none. Returns whether there were any: one
 * that has just ended counts, since its children have become ours. */
bool orphans_reap(struct orphans *orphans, pid_t program, int signal);

/* Kills the rest, after the program has been finished, together with its `group`. */
bool orphans_end(struct orphans *orphans, pid_t group, struct speedup_error *error);

enum { CHILD_OUTPUT, CHILD_ERRORS, CHILD_CHANNEL, CHILD_STREAMS };

struct child {
    struct process process;
    int streams[CHILD_STREAMS]; /* 0 once closed */
    struct orphans *orphans;    /* if set, they are reaped during a wait */
};

/* What a child wrote during one wait. A zeroed one is ready for use. */
struct transcript {
    struct capture output, errors;
    struct buffer reply;
};

enum child_event { CHILD_REPLIED, CHILD_ENDED, CHILD_TIMED_OUT, CHILD_INTERRUPTED };

/* Connects its output and errors, and perhaps a channel for messages, to `streams`. A user's
 * program has a `watchdog`, and starts through the trampoline; for our own, that is NULL. */
bool child_start(struct process_options options, bool has_channel, struct watchdog *watchdog,
                 struct child *child, struct speedup_error *error);

/* A message on the channel starts with its whole length, as a uint64_t. This is how many more bytes
 * it needs, at least; 0 when it is complete. */
size_t message_missing(const struct buffer *message);

/* Waits for a whole message or for the end, for `seconds` at most; 0 is no limit. */
bool child_wait(struct child *child, double seconds, struct transcript *transcript,
                enum child_event *event, struct speedup_error *error);

/* Kills its whole process group, and adds the last of its output to `transcript`. */
void child_finish(struct child *child, struct transcript *transcript);

struct child_outcome {
    bool has_started;
    struct speedup_error start_failure; /* if not */
    enum child_event event;
    double seconds; /* from its exec to that event */
    struct process process;
    struct orphans orphans;
};

/* Runs a user's program to its end, or for `seconds`, and leaves nothing of it running: the rest
 * gets SIGTERM, and SIGKILL after a grace period. False only if the driver cannot go on. */
bool child_supervise(struct watchdog *watchdog, struct process_options options, double seconds,
                     struct transcript *transcript, struct child_outcome *outcome,
                     struct speedup_error *error);

/* Adds both ends of each stream that has anything. */
void transcript_format(const struct transcript *transcript, struct buffer *log);

void transcript_clear(struct transcript *transcript);
void transcript_free(struct transcript *transcript);

#endif
