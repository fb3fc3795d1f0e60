/* Child processes. Each leads a process group of its own, so that it can be ended together with
 * whatever it started, and is killed if this process dies. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <limits.h>
#include <sched.h>
#include <speedup/workload.h>
#include <sys/resource.h>
#include <sys/types.h>

/* This program, even if its file has since been replaced. */
#define PROCESS_SELF "/proc/self/exe"

/* Where a child finds `channel`. */
enum { PROCESS_CHANNEL = 3 };

struct process_options {
    const char *const *arguments; /* NULL-terminated; the first is looked for on the PATH */
    /* NULL-terminated changes to our environment: NAME=VALUE sets and NAME removes. May be NULL. */
    const char *const *environment;
    const char *folder; /* NULL: ours */

    const cpu_set_t *cpus; /* NULL: ours */
    size_t cpus_size;

    /* Descriptors for the child, or 0 for none. With none it reads nothing, and what it writes is
     * dropped. */
    int input, output, errors, channel;

    bool may_outlive_us;
    bool has_no_terminal; /* so that asking for a password fails, instead of stopping it */
};

struct process {
    pid_t id;            /* 0 once it has been waited for */
    int end_status;      /* as from waitpid */
    int64_t started;     /* clock_nanoseconds, when all was ready and only exec was left */
    struct rusage usage; /* with that of the children which it waited for */
};

/* Fails if the program cannot be executed. */
bool process_start(const struct process_options *options, struct process *process,
                   struct speedup_error *error);

/* Whether it has ended, or does so within `seconds`. A signal that we catch cuts the wait short,
 * unless it only says that a child ended or that we were resumed. */
bool process_await(const struct process *process, double seconds);

/* Kills what is left of its group, and fills in `end_status` and `usage`. */
void process_finish(struct process *process);

/* After process_finish: whether it exited with 0. If not, `error` says how it ended. */
bool process_succeeded(const struct process *process, struct speedup_error *error);

/* Whether a program of this name is on the PATH. */
bool process_can_find(const char *name);

/* The same, giving its path. */
bool process_find(const char *name, char path[PATH_MAX]);

/* Whether process_start would come upon a file for this first argument when started in `folder`,
 * where relative paths and relative entries of the PATH then begin. */
bool process_would_find(const char *name, const char *folder);

#endif
