/* Reads what an instrumented run has left, and makes its profile. */
#ifndef RUNNER_PROFILE_PROFILER_H
#define RUNNER_PROFILE_PROFILER_H

#include "runner/profile/accounting.h"
#include "runner/repetition.h"

struct profile_request {
    const struct instruments *instruments; /* that the run had; may be NULL */
    const struct measurement *measurement;
    int processors; /* as in a profiled_run */
    bool is_in_worker;
    struct symbols *symbols;
};

/* Beside its profile, a run shows whether copies of it can run side by side. */
struct footprint {
    double peak_bytes;
    bool is_seen;                    /* most of its work was in processes that had instruments */
    double ranks_began, ranks_ended; /* by CLOCK_MONOTONIC; NaN without MPI */
};

/* Records that cannot be read are no failure, but the profile's reason. */
bool profiler_read(struct arena *arena, struct profile_request request, struct profile *profile,
                   struct footprint *footprint, struct speedup_error *error);

#endif
