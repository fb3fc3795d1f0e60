#include "mlp/tuned/barrier.h"

#include "common/spin.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Longer than waking a thread takes, or one sleeper would send the others to sleep in turn. */
enum { SPINS_BEFORE_SLEEPING = 4000 };

/* A thread that is still at the barrier before; NULL if there is none. Every line is read, so that
 * their transfers overlap. */
static struct arrival *find_latecomer(struct arrival *arrivals, int threads, unsigned previous)
{
    struct arrival *latecomer = NULL;
    for (int i = 0; i < threads; i++) {
        if (atomic_load_explicit(&arrivals[i].count, memory_order_acquire) == previous)
            latecomer = &arrivals[i];
    }
    return latecomer;
}

/* May return early, or fail, at no cost but another round of waiting. */
static void sleep_until_arrival(struct arrival *latecomer, unsigned previous)
{
    atomic_fetch_add(&latecomer->sleepers, 1);
    (void)syscall(SYS_futex, &latecomer->count, FUTEX_WAIT_PRIVATE, previous, NULL, NULL, 0);
    atomic_fetch_sub(&latecomer->sleepers, 1);
}

void barrier_wait(struct arrival *arrivals, int threads, int thread)
{
    struct arrival *self = &arrivals[thread];
    const int processor = sched_getcpu();
    atomic_store_explicit(&self->processor, processor, memory_order_relaxed);
    const unsigned previous = atomic_fetch_add(&self->count, 1);
    if (atomic_load(&self->sleepers) > 0)
        (void)syscall(SYS_futex, &self->count, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);

    int spins = 0;
    for (struct arrival *late; (late = find_latecomer(arrivals, threads, previous));) {
        /* Spinning would keep a thread that shares this processor from arriving. */
        if (spins == SPINS_BEFORE_SLEEPING ||
            atomic_load_explicit(&late->processor, memory_order_relaxed) == processor) {
            sleep_until_arrival(late, previous);
        } else {
            spin_pause();
            spins++;
        }
    }
}
