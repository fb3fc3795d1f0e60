/* Ways for an OpenMP program to lose time. */
#include "planted.h"

#include <stdlib.h>

enum { STEPS = 20, ITEMS = 960, CACHE_LINE = 64 };

/* One thread does a quarter of the work. */
static uint64_t serial(long rounds)
{
    const long item = rounds / STEPS / ITEMS;
    uint64_t sum = 0;
    for (int step = 0; step < STEPS; step++) {
        sum += compute(step, item * ITEMS / 4);
#pragma omp parallel for schedule(static) reduction(+ : sum)
        for (int i = 0; i < ITEMS; i++)
            sum += compute(i, item * 3 / 4);
    }
    return sum;
}

/* A triangular loop. */
static uint64_t imbalance(long rounds)
{
    const long longest = 2 * rounds / STEPS / ITEMS;
    uint64_t sum = 0;
    for (int step = 0; step < STEPS; step++) {
#pragma omp parallel for schedule(static) reduction(+ : sum)
        for (int i = 0; i < ITEMS; i++)
            sum += compute(i, longest * i / ITEMS);
    }
    return sum;
}

/* The triangle flips at each inner barrier, so over the region all threads do the same work. */
static uint64_t turns(long rounds)
{
    const long longest = 2 * rounds / STEPS / ITEMS;
    uint64_t sum = 0;
#pragma omp parallel reduction(+ : sum)
    for (int step = 0; step < STEPS; step++) {
#pragma omp for schedule(static)
        for (int i = 0; i < ITEMS; i++)
            sum += compute(i, longest * (step % 2 ? i : ITEMS - i) / ITEMS);
    }
    return sum;
}

/* One task of each batch has three quarters of its work. */
static uint64_t tasks(long rounds)
{
    enum { TASKS = 16 };
    const long quarter = rounds / STEPS / 4;
    uint64_t sum = 0;
#pragma omp parallel
#pragma omp single
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i <= TASKS; i++) {
#pragma omp task
            {
                const uint64_t result = compute(i, i == 0 ? 3 * quarter : quarter / TASKS);
#pragma omp atomic
                sum += result;
            }
        }
#pragma omp taskwait
    }
    return sum;
}

/* Three quarters of the work hold a lock. Locks are unfair, so a static schedule would let some
 * threads finish early, which is imbalance. */
static uint64_t lock(long rounds)
{
    const long quarter = rounds / ITEMS / 4;
    uint64_t sum = 0;
    omp_lock_t held;
    omp_init_lock(&held);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < ITEMS; i++) {
        const uint64_t result = compute(i, quarter);
        omp_set_lock(&held);
        sum += result + compute(i, 3 * quarter);
        omp_unset_lock(&held);
    }
    omp_destroy_lock(&held);
    return sum;
}

/* Chunks of some 50 ns. Without `monotonic`, LLVM's runtime would deal them out in advance. */
static uint64_t dynamic(long rounds)
{
    enum { CHUNK = 40 };
    uint64_t sum = 0;
#pragma omp parallel for schedule(monotonic : dynamic) reduction(+ : sum)
    for (long i = 0; i < rounds / CHUNK; i++)
        sum += compute(i, CHUNK);
    return sum;
}

/* Sweeps over more memory than caches hold, with one store to each cache line. There are enough
 * sweeps to outweigh the page faults, whose cost varies widely in a virtual machine.
 */
static uint64_t bandwidth(long rounds)
{
    enum { WORDS = 1 << 25, STRIDE = CACHE_LINE / sizeof(uint64_t), BLOCK = 1 << 14 };
    static uint64_t *words; /* never freed, since that would be serial time */
    if (!(words = calloc(WORDS, sizeof *words)))
        abort();
        /* Two threads that fault on one huge page both clear it, which would be extra work. */
#pragma omp parallel for schedule(static)
    for (long i = 0; i < WORDS; i += STRIDE)
        words[i] = 1;
    uint64_t sum = 0;
    for (long sweep = 0; sweep < rounds / (WORDS / 16); sweep++) {
#pragma omp parallel for schedule(dynamic, BLOCK) reduction(+ : sum)
        for (long i = 0; i < WORDS; i += STRIDE)
            sum += words[i] = (uint64_t)(i + sweep);
    }
    return sum;
}

/* False sharing: each thread has a counter of its own, next to the others'. */
static uint64_t sharing(long rounds)
{
    enum { COUNTERS = 1024, BETWEEN = 16 };
    static _Alignas(CACHE_LINE) uint32_t counters[COUNTERS];
    uint64_t sum = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : sum)
    for (int i = 0; i < ITEMS; i++) {
        uint32_t *counter = &counters[omp_get_thread_num() % COUNTERS];
        for (long j = 0; j < rounds / ITEMS / BETWEEN; j++) {
            sum += compute(j, BETWEEN);
#pragma omp atomic
            ++*counter;
        }
    }
    return sum;
}

int main(int count, char **words)
{
    static const struct cause causes[] = {
        {"serial", SERIAL, serial},
        {"imbalance", IMBALANCE, imbalance},
        {"turns", IMBALANCE, turns},
        {"tasks", IMBALANCE, tasks},
        {"lock", OVERHEAD, lock},
        {"dynamic", OVERHEAD, dynamic},
        {"bandwidth", CONTENTION, bandwidth},
        {"sharing", EXTRA_WORK, sharing},
        {0},
    };
    return plant(causes, count > 1 ? words[1] : "", ROUNDS, 1);
}
