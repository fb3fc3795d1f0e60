/* How an epoch is shared out. The rows are cut into chunks, and each worker has a run of them,
 * which stays in its cache. One that finishes early takes chunks from the others, as processors
 * that share a core or a machine differ in speed. Each chunk's gradient is kept apart until all are
 * added in order, so the result does not depend on who took which. */
#ifndef MLP_TUNED_SCHEDULE_H
#define MLP_TUNED_SCHEDULE_H

#include "mlp/problem.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { LINE_FLOATS = 16 }; /* in a cache line */

struct span {
    size_t first, count;
};

struct schedule {
    int workers;
    int chunks_each;
    size_t rows, group_rows;
    size_t weights;
};

/* One for each worker: how many of its chunks have been taken in this epoch. */
struct queue {
    alignas(128) atomic_int taken;
};

/* Uses as many of the threads as the work repays. */
struct schedule schedule_plan(const struct mlp_problem *problem, size_t lanes, int threads);

static inline int schedule_chunks(const struct schedule *schedule)
{
    return schedule->workers * schedule->chunks_each;
}

struct span schedule_rows(const struct schedule *schedule, int chunk);

/* The weights that a worker updates, in whole cache lines. */
struct span schedule_weights(const struct schedule *schedule, int worker);

/* Finds a worker its next chunk. *exhausted, the queues that it found empty, starts an epoch at 0.
 */
bool schedule_take(const struct schedule *schedule, struct queue *queues, int worker,
                   int *exhausted, int *chunk);

#endif
