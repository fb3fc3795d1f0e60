#include "instrument/openmp/thunks.h"

#include "instrument/openmp/timeline.h"

#include <stddef.h>

enum { THUNK_BITS = 9, THUNK_COUNT = 1 << THUNK_BITS, MOST_PROBES = 32 };

static _Atomic(outlined_function *) regions[THUNK_COUNT], tasks[THUNK_COUNT];

/* X(0000) to X(0777), in octal. */
#define TIMES_8(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define TIMES_32(X, n, a, b, c, d) \
    TIMES_8(X, n##a) TIMES_8(X, n##b) TIMES_8(X, n##c) TIMES_8(X, n##d)
#define TIMES_64(X, n) TIMES_32(X, n, 0, 1, 2, 3) TIMES_32(X, n, 4, 5, 6, 7)
#define TIMES_256(X, a, b, c, d) TIMES_64(X, a) TIMES_64(X, b) TIMES_64(X, c) TIMES_64(X, d)
#define EACH_THUNK(X) TIMES_256(X, 00, 01, 02, 03) TIMES_256(X, 04, 05, 06, 07)

#define DEFINE_THUNKS(n)               \
    static void region_##n(void *data) \
    {                                  \
        run_region(regions[n], data);  \
    }                                  \
    static void task_##n(void *data)   \
    {                                  \
        run_task(tasks[n], data);      \
    }
EACH_THUNK(DEFINE_THUNKS)

static outlined_function *find(_Atomic(outlined_function *) *table,
                               outlined_function *const *thunks, outlined_function *function)
{
    const unsigned home = hash_address((uintptr_t)function, THUNK_BITS);
    for (unsigned probe = 0; probe < MOST_PROBES; probe++) {
        const unsigned slot = (home + probe) % THUNK_COUNT;
        outlined_function *owner = table[slot];
        if (!owner && atomic_compare_exchange_strong(&table[slot], &owner, function))
            owner = function;
        if (owner == function)
            return thunks[slot];
    }
    return NULL;
}

outlined_function *thunk_for_region(outlined_function *function)
{
#define REGION_THUNK(n) region_##n,
    static outlined_function *const thunks[THUNK_COUNT] = {EACH_THUNK(REGION_THUNK)};
    return find(regions, thunks, function);
}

outlined_function *thunk_for_task(outlined_function *function)
{
#define TASK_THUNK(n) task_##n,
    static outlined_function *const thunks[THUNK_COUNT] = {EACH_THUNK(TASK_THUNK)};
    return find(tasks, thunks, function);
}
