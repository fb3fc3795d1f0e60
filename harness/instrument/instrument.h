/* The inside of the instrument library. It lives in other people's programs, so it needs only libc,
 * prints nothing, leaves errno alone, and has tables of a fixed size. */
#ifndef INSTRUMENT_INSTRUMENT_H
#define INSTRUMENT_INSTRUMENT_H

#include "instrument/records.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* All other symbols are hidden. */
#define EXPORTED __attribute__((visibility("default")))

/* Each part of the library gathers one kind of evidence. Both functions are called on one thread,
 * outside parallel regions. */
struct collector {
    void (*begin)(void); /* forgets what it has gathered */
    void (*end)(void);   /* writes its records */
};

extern const struct collector openmp_collector, mpi_collector, cuda_collector;

extern atomic_bool instrument_is_profiling;

/* While this is false, wrappers only pass calls on. */
static inline bool instrument_is_on(void)
{
    return atomic_load_explicit(&instrument_is_profiling, memory_order_relaxed);
}

static inline int64_t instrument_read(clockid_t clock)
{
    struct timespec time = {0};
    (void)clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static inline int64_t instrument_nanoseconds(void)
{
    return instrument_read(CLOCK_MONOTONIC);
}

struct record_numbers {
    double at[MOST_RECORD_NUMBERS];
};

/* For a collector's `end`. `name` and `code`, an address in the program, may be NULL. */
void instrument_write(enum record_kind kind, const char *name, const void *code,
                      struct record_numbers numbers);

typedef void any_function(void);

/* What the code at `caller` would have reached under this name without us; NULL if nothing. It is
 * slow, so keep the result. */
any_function *instrument_next(const char *name, const void *caller);

/* ---- What the OpenMP collector tells the others ---------------------------------------------- */

/* Whether this thread is inside a parallel region. */
bool openmp_is_in_region(void);

/* The CPU time since `begin` of the threads that OpenMP has started. */
double openmp_cpu_seconds(void);

#endif
