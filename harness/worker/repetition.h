/* The one timing loop: a repetition of any implementation, on any backend. */
#ifndef WORKER_REPETITION_H
#define WORKER_REPETITION_H

#include "base/arena.h"
#include "machine/nvml.h"
#include "worker/measurement.h"

struct repetition {
    const struct speedup_workload *workload;
    const struct speedup_implementation *implementation;
    struct speedup_case request;
    int64_t steps;
    const struct nvml *nvml; /* NULL unless the backend is cuda */
};

/* Fills in a zeroed measurement, whose numbers and texts go into `arena`. On failure its `cause` is
 * set, and its status is left to the caller. */
bool repetition_run(const struct repetition *repetition, struct arena *arena,
                    struct measurement *measurement);

#endif
