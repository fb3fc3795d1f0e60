/* Turns the records of one run into its profile.
 *
 * A run has one lane, or in MPI one for each rank, and each lane has an equal share of the
 * processors. At any time a lane is in a parallel region, in an MPI call, starting or finishing
 * MPI, or else working on one of its processors while the others are idle. */
#ifndef RUNNER_PROFILE_ACCOUNTING_H
#define RUNNER_PROFILE_ACCOUNTING_H

#include "model/profile.h"
#include "runner/profile/symbols.h"

struct profiled_run {
    const struct process_records *processes;
    size_t count;
    int processors; /* its CPUs; 0 for a case on a GPU */
    int runs;       /* how many in a row the records are of; the profile is their mean */
};

/* The profile comes with its `seconds`, and its `cpu_seconds` where the system counts those for
 * all of the run, else NaN. `symbols` must know the records. */
bool accounting_settle(struct arena *arena, const struct profiled_run *run,
                       const struct symbols *symbols, struct profile *profile,
                       struct speedup_error *error);

/* One number of all the records of a kind, added up. */
double accounting_sum(const struct profiled_run *run, enum record_kind kind, int number);

#endif
