/* The one timing loop: a repetition of any implementation, on any backend. */
#ifndef RUNNER_PLUGIN_TIMING_H
#define RUNNER_PLUGIN_TIMING_H

#include "base/arena.h"
#include "machine/nvml.h"
#include "runner/repetition.h"

struct timing {
    const struct speedup_workload *workload;
    const struct speedup_implementation *implementation;
    struct speedup_case request;
    int64_t steps;
    const struct nvml *nvml; /* NULL unless the back end uses the GPU */
};

/* Fills in an empty measurement, whose numbers and texts go into `arena`. On failure its `cause` is
 * set, and its status is left to the caller. */
bool timing_run(const struct timing *timing, struct arena *arena, struct measurement *measurement);

/* The same, but it runs again and again and fills in the measurement's `loop`. */
bool timing_loop(const struct timing *timing, struct arena *arena, struct measurement *measurement);

#endif
