#include "machine/probe.h"

#include "base/clock.h"
#include "base/number.h"
#include "machine/cpu_times.h"

#include <math.h>
#include <sched.h>

/* Each loop takes about 5 us. The empty `asm` keeps the compiler from folding or vectorising it. */
enum { WIDE_ROUNDS = 8000, CHAIN_LINKS = 5000 };

static double time_wide_loop(void)
{
    uint64_t a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, mask = 9;
    const int64_t start = clock_nanoseconds();
#pragma GCC unroll 8
    for (int i = 0; i < WIDE_ROUNDS; i++) {
        a ^= mask, b ^= mask, c ^= mask, d ^= mask, e ^= mask, f ^= mask, g ^= mask, h ^= mask;
        __asm__ volatile(""
                         : "+r"(a), "+r"(b), "+r"(c), "+r"(d), "+r"(e), "+r"(f), "+r"(g), "+r"(h),
                           "+r"(mask));
    }
    return clock_seconds_since(start);
}

static double time_chain(void)
{
    uint64_t product = 3;
    const int64_t start = clock_nanoseconds();
#pragma GCC unroll 8
    for (int i = 0; i < CHAIN_LINKS; i++) {
        product *= product;
        __asm__ volatile("" : "+r"(product));
    }
    return clock_seconds_since(start);
}

/* An interrupt or a cold cache spoils one try, and hardly ever both. */
static double read_once(void)
{
    double wide = INFINITY;
    double chain = INFINITY;
    for (int i = 0; i < 2; i++) {
        wide = fmin(wide, time_wide_loop());
        chain = fmin(chain, time_chain());
    }
    return chain > 0 ? wide / chain : 0; /* a coarse clock may not have moved */
}

double probe_core(double seconds)
{
    const int64_t start = clock_nanoseconds();
    double sum = 0;
    double count = 0;
    do {
        sum += read_once();
        count++;
    } while (clock_seconds_since(start) < seconds);
    return sum / count;
}

/* Quiet readings agree closely, and those of a shared core do not. The lowest of all is no guide,
 * since a few whose chain was held up lie scattered below the rest. */
double probe_quiet_level(double *readings, size_t count)
{
    enum { AGREEING = 8 };
    const double widest_spread = 0.003;
    number_sort(readings, count);
    for (size_t i = 0; i + AGREEING <= count; i++)
        if (readings[i] > 0 && readings[i + AGREEING - 1] <= readings[i] * (1 + widest_spread))
            return readings[i + AGREEING - 1];
    return NAN;
}

double probe_gigahertz(void)
{
    enum { CYCLES = 16000 };
    int64_t least = INT64_MAX;
    for (int try = 0; try < 2; try++) {
        uint64_t value = 1, mask = 2;
        const int64_t start = clock_nanoseconds();
#pragma GCC unroll 16
        for (int i = 0; i < CYCLES; i++) {
            value ^= mask;
            __asm__ volatile("" : "+r"(value), "+r"(mask));
        }
        const int64_t nanoseconds = clock_nanoseconds() - start;
        least = nanoseconds < least ? nanoseconds : least;
    }
    return least > 0 ? CYCLES / (double)least : NAN;
}

static bool queues_after_nap(void)
{
    const double least_wait = 0.3e-3; /* the kernel's own chores are over sooner */
    struct thread_times before;
    struct thread_times after;
    if (!thread_times_read(&before))
        return false;
    clock_sleep(1e-6);
    return thread_times_read(&after) && after.queued - before.queued > least_wait;
}

/* A thread that wakes usually gets the CPU at once, whoever has it. Under SCHED_BATCH it must queue
 * until the other's time slice ends. It naps twice, so that a passing visitor does not count. */
bool probe_is_taken(void)
{
    const struct sched_param priority = {0};
    const bool is_switched =
        sched_getscheduler(0) == SCHED_OTHER && sched_setscheduler(0, SCHED_BATCH, &priority) == 0;
    int naps = 0;
    while (naps < 2 && queues_after_nap())
        naps++;
    if (is_switched)
        (void)sched_setscheduler(0, SCHED_OTHER, &priority); /* allowed, as the change was */
    return naps == 2;
}
