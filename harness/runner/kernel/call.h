/* One call of a kernel, with every expression evaluated. It is the `detail` of a worker's order. */
#ifndef RUNNER_KERNEL_CALL_H
#define RUNNER_KERNEL_CALL_H

#include "config/arguments.h"

#include <limits.h>

/* All arrays lie in one image. Each has a guard of at least this length on either side. */
enum { GUARD_BYTES = 16 << 10 };

enum { SHAPE_DIMENSIONS = 3 };

/* The bytes that it does not use are zero, so that it can be compared and digested whole. */
struct call_argument {
    char name[LONGEST_ARGUMENT_NAME + 1];
    enum element_type type;
    bool is_array, is_output;
    union element value; /* of a scalar, or with FILL_NUMBER of every element */

    uint64_t count;
    uint64_t offset; /* in the image */
    enum fill_kind fill_kind;
    uint64_t below; /* 0 for reals from 0 to 1 */
    char file[PATH_MAX];

    uint64_t expected_offset; /* of an output, among the expected ones */
    double tolerance, absolute;
};

static inline size_t argument_bytes(const struct call_argument *argument)
{
    return argument->count * element_rows[argument->type].size;
}

static inline size_t guard_round_up(size_t bytes)
{
    return (bytes + GUARD_BYTES - 1) / GUARD_BYTES * GUARD_BYTES;
}

/* Where its second guard ends in the image. */
static inline size_t argument_end(const struct call_argument *argument)
{
    return argument->offset + guard_round_up(argument_bytes(argument)) + GUARD_BYTES;
}

enum call_task {
    CALL_CHECKED,   /* compare the outputs with the expected ones */
    CALL_DEFINING,  /* they become the expected ones */
    CALL_BANDWIDTH, /* call nothing, and measure the memory */
    CALL_START,     /* only start the device */
};

/* What a worker replies in its outputs. The driver adds the rates. */
enum fact {
    FACT_GFLOPS,
    FACT_GB_PER_SECOND,
    FACT_BANDWIDTH_SHARE,
    FACT_PEAK_GB_PER_SECOND,
    FACT_REGISTERS,
    FACT_SPILL_BYTES,
    FACT_SHARED_BYTES,
    FACT_OCCUPANCY,
    FACT_DEVICE_NAME,
    FACT_DEVICE_TYPE,
    FACT_COUNT,
};

struct kernel_call {
    enum call_task task;
    char implementation[256];
    char folder[PATH_MAX]; /* of its build */
    char device[128];      /* as the config names it, or "" */
    bool is_cold;
    double host_memory_bytes; /* that the machine has */

    unsigned dimensions;
    size_t grid[SHAPE_DIMENSIONS], block[SHAPE_DIMENSIONS]; /* the unused ones are 1 */
    size_t shared_bytes;

    /* The expected outputs are a part of the order's `cache`. */
    uint64_t expected_start, expected_bytes;
    char expected_of[300]; /* whose they are, for a message */

    size_t image_bytes;
    size_t argument_count;
    struct call_argument arguments[];
};

static inline size_t call_size(size_t argument_count)
{
    return sizeof(struct kernel_call) + argument_count * sizeof(struct call_argument);
}

#endif
