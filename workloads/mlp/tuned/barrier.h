/* A barrier for epochs that last microseconds. Each thread announces its arrival on a cache line of
 * its own and watches the others', so no line is fought over and no system call is made. */
#ifndef MLP_TUNED_BARRIER_H
#define MLP_TUNED_BARRIER_H

#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>

/* One for each thread, zeroed. Processors fetch cache lines in pairs. */
struct arrival {
    alignas(128) atomic_uint_fast64_t count;
};

static inline void barrier_wait(struct arrival *arrivals, int threads, int thread)
{
    /* After this many, the awaited thread is likely to be without a processor. */
    enum { SPINS_BEFORE_YIELDING = 2000 };

    const uint64_t count = atomic_load_explicit(&arrivals[thread].count, memory_order_relaxed) + 1;
    atomic_store_explicit(&arrivals[thread].count, count, memory_order_release);
    for (uint64_t spins = 0;; spins++) {
        /* Every line is read in each round, so that their transfers overlap. */
        int arrived = 0;
        for (int i = 0; i < threads; i++)
            arrived += atomic_load_explicit(&arrivals[i].count, memory_order_acquire) >= count;
        if (arrived == threads)
            return;
        if (spins >= SPINS_BEFORE_YIELDING)
            (void)sched_yield();
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
}

#endif
