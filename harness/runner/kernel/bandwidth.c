/* How fast a target's memory is, and how to push all else out of its caches. */
#include "runner/kernel/session.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/size.h"

#include <sys/mman.h>

enum { LEAST_FLUSH_BYTES = 256 << 20, CACHES_PER_FLUSH = 2, FLUSHES_IN_MEMORY = 8, TRIES = 5 };

/* So that starting the work and waiting for it do not count. */
static const double shortest_try_seconds = 0.01;

size_t bandwidth_flush_bytes(const struct target *target, const struct kernel_call *call)
{
    const size_t wanted = larger(LEAST_FLUSH_BYTES, CACHES_PER_FLUSH * target->cache_bytes());
    return guard_round_up(
        (size_t)fmin((double)wanted, call->host_memory_bytes / FLUSHES_IN_MEMORY));
}

bool bandwidth_allocate(const struct target *target, size_t bytes, target_memory *memory,
                        struct speedup_error *error)
{
    void *zeros = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (zeros == MAP_FAILED)
        return FAIL_NO_MEMORY(error);
    (void)madvise(zeros, bytes, MADV_HUGEPAGE); /* it only saves page faults */
    const bool ok =
        target->allocate(bytes, memory, error) && target->write(*memory, zeros, bytes, error);
    (void)munmap(zeros, bytes);
    return ok;
}

/* Reads `from`, and copies it unless `to` is NULL. */
static bool raise_to_rate(const struct target *target, target_memory to, target_memory from,
                          size_t bytes, double *bandwidth, struct speedup_error *error)
{
    int passes = 1;
    for (int tries = 0; tries < TRIES;) {
        const int64_t start = clock_nanoseconds();
        for (int pass = 0; pass < passes; pass++)
            if (!(to ? target->copy(to, from, bytes, error) : target->touch(from, bytes, error)))
                return false;
        if (!target->finish(error))
            return false;
        const double seconds = clock_seconds_since(start);
        if (seconds < shortest_try_seconds && passes < 1 << 10) {
            passes *= 2;
            continue;
        }
        *bandwidth = fmax(*bandwidth, (to ? 2 : 1) * (double)bytes * passes / seconds);
        tries++;
    }
    return true;
}

bool bandwidth_measure(const struct target *target, size_t bytes, double *bandwidth,
                       struct speedup_error *error)
{
    target_memory from = NULL;
    target_memory to = NULL;
    *bandwidth = 0;
    const bool ok = bandwidth_allocate(target, bytes, &from, error) &&
                    target->allocate(bytes, &to, error) &&
                    raise_to_rate(target, to, from, bytes, bandwidth, error) &&
                    raise_to_rate(target, NULL, from, bytes, bandwidth, error);
    target_release(target, &from, bytes);
    target_release(target, &to, bytes);
    return ok;
}
