/* There is no lock here, since a child of `fork` could inherit it locked. */
#include "instrument/openmp/cpu_time.h"

#include "instrument/instrument.h"

#include <pthread.h>

enum { MOST_CLOCKS = 4096 };

static _Atomic clockid_t clocks[MOST_CLOCKS]; /* of living threads; 0 is a free slot */
static _Atomic int64_t of_ended_threads;
static int64_t at_reset;

static pthread_key_t key;
static bool has_key;

static void remove_thread(void *slot)
{
    of_ended_threads += instrument_read(atomic_exchange((_Atomic clockid_t *)slot, 0));
}

static void create_key(void)
{
    has_key = pthread_key_create(&key, remove_thread) == 0;
}

/* A thread that is left out shows as CPU time outside OpenMP, which the harness reports. */
void cpu_time_add_thread(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local bool is_added;
    if (is_added)
        return;
    is_added = true;
    clockid_t own;
    if (pthread_once(&once, create_key) != 0 || !has_key ||
        pthread_getcpuclockid(pthread_self(), &own) != 0)
        return;
    for (int i = 0; i < MOST_CLOCKS; i++) {
        clockid_t none = 0;
        if (atomic_compare_exchange_strong(&clocks[i], &none, own)) {
            if (pthread_setspecific(key, (void *)&clocks[i]) != 0)
                clocks[i] = 0;
            return;
        }
    }
}

/* The caller's own time is counted elsewhere. */
static int64_t of_other_threads(void)
{
    int64_t sum = of_ended_threads;
    const void *own = has_key ? pthread_getspecific(key) : NULL;
    for (int i = 0; has_key && i < MOST_CLOCKS; i++) {
        const clockid_t clock = clocks[i];
        if (clock && (void *)&clocks[i] != own)
            sum += instrument_read(clock);
    }
    return sum;
}

void cpu_time_reset(void)
{
    at_reset = of_other_threads();
}

double openmp_cpu_seconds(void)
{
    return 1e-9 * (double)(of_other_threads() - at_reset);
}
