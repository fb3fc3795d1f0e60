/* The driver's side of a runner's workers: the processes in which the user's code runs.
 *
 * There is a worker for each implementation, so that none can damage another's memory, and for each
 * thread count, since OpenMP reads its settings once, at load. A worker serves many cases. It is
 * replaced after a failure that may have harmed it, as one CUDA fault poisons its context. */
#ifndef RUNNER_WORKER_POOL_H
#define RUNNER_WORKER_POOL_H

#include "runner/operations.h"
#include "runner/worker/protocol.h"

/* What a kind of runner adds to a repetition. */
struct pool_job {
    const char *subcommand, *argument; /* of this program, which then calls worker_serve */
    const struct build *build;         /* the only one that its worker serves; NULL for any */
    double device_bytes;               /* that its worker would keep between repetitions */
    const char *cache;                 /* may be NULL; these three go into the order */
    const void *detail;
    size_t detail_size;
};

/* The operations of these names. */
bool pool_run(struct runner *runner, const struct repetition *repetition,
              const struct pool_job *job, struct measurement *measurement,
              struct speedup_error *error);
bool pool_start(struct runner *runner, const struct repetition *repetition,
                const struct pool_job *job, struct speedup_error *error);
void pool_place(struct runner *runner, const struct repetition *repetition);
void pool_retire(struct runner *runner, const struct repetition *repetition);
void pool_stop(struct runner *runner);

/* Waits for the worker that is `starting`, and gives the seconds that it needed. One that fails is
 * ended: the repetition will find the cause again. */
bool pool_await_start(struct runner *runner, double *seconds, struct speedup_error *error);

#endif
