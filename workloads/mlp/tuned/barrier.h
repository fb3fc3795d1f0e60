/* A barrier for epochs that last microseconds. Each thread announces its arrival on a cache line of
 * its own and watches the others', so no line is fought over. Only a long wait calls the kernel. */
#ifndef MLP_TUNED_BARRIER_H
#define MLP_TUNED_BARRIER_H

#include <stdalign.h>
#include <stdatomic.h>

/* One for each thread, zeroed. Processors fetch cache lines in pairs. */
struct arrival {
    alignas(128) atomic_uint count;
    atomic_int processor; /* where the thread last ran */
    atomic_int sleepers;  /* waiting for it */
};

void barrier_wait(struct arrival *arrivals, int threads, int thread);

#endif
