/* The process in which a workload runs, so that its faults cannot take the driver with it. */
#ifndef RUNNER_PLUGIN_WORKER_H
#define RUNNER_PLUGIN_WORKER_H

#include "base/arena.h"
#include "runner/worker/protocol.h"

/* Fills in an empty measurement, whose numbers and texts go into `arena`. On failure its `cause` is
 * set, and its status is left to the caller. */
typedef bool worker_task(void *context, const struct order *order, struct arena *arena,
                         struct measurement *measurement);

/* Answers orders on the process's channel until the driver closes it. */
bool worker_serve(worker_task *task, void *context, struct speedup_error *error);

/* Replaces a text, unless it is NULL, by a copy in `arena`. */
bool keep_text(struct arena *arena, const char **text, struct speedup_error *error);

/* timing.c: a repetition of any implementation, on any back end. */
struct timing {
    const struct speedup_workload *workload;
    const struct speedup_implementation *implementation;
    struct speedup_case request;
    const struct repetition *repetition;
    struct device_monitor *monitor; /* NULL unless the case is given a device */
};

/* Completes a timing that has its implementation, and starts the team that the order asks for. */
bool worker_prepare(const struct order *order, struct timing *timing, struct speedup_error *error);

/* As a worker_task. */
bool timing_run(const struct timing *timing, struct arena *arena, struct measurement *measurement);

/* team.c: starts OpenMP's threads, so that no timed region pays for that, and counts them. */
int team_start(void);

typedef bool team_wait(void *context, struct speedup_error *error);

/* Calls `wait` on this thread while no other of the team runs: an idle thread spins, and would take
 * a CPU from the case that is being timed. */
bool team_rest_during(team_wait *wait, void *context, struct speedup_error *error);

#endif
