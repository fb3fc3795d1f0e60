/* What one instrumented run of a case showed: where the time of its processors, or of its GPU,
 * went. A number that could not be measured is NaN. */
#ifndef MODEL_PROFILE_H
#define MODEL_PROFILE_H

#include "base/buffer.h"

#include <stddef.h>
#include <stdint.h>

/* What a processor can be doing. Their seconds are sums over the processors. */
enum activity {
    ACTIVITY_WORK,
    ACTIVITY_SERIAL, /* idle outside parallel regions; in MPI, starting and finishing */
    ACTIVITY_IMBALANCE,
    ACTIVITY_OVERHEAD,
    ACTIVITY_COMMUNICATION,
    ACTIVITY_COUNT,
};

enum site_kind { SITE_REGION, SITE_MPI_CALL, SITE_KERNEL, SITE_COPY, SITE_KIND_COUNT };

/* A parallel region, a place that calls MPI, a kernel with one launch shape, or a direction of
 * copy. */
struct site {
    enum site_kind kind;
    const char *name;      /* "relax", "MPI_Recv in exchange", "step<float>", "host to device" */
    const char *source;    /* "solver.c:88", or "" */
    double calls, seconds; /* in MPI, the mean of the ranks */

    /* A region's ACTIVITY_SERIAL lies before it, since the region that ran last. */
    double spent[ACTIVITY_COUNT];

    double bytes, blocks, threads, registers;
    double runtime_calls; /* by all of a region's threads, for chunks, locks and tasks */
};

/* Replaces `key` by what tells the site from the others of its case. */
static inline void site_key(const struct site *site, struct buffer *key)
{
    buffer_truncate(key, 0);
    buffer_format(key, "%d\n%s\n%s", site->kind, site->name, site->source);
    if (site->kind == SITE_KERNEL)
        buffer_format(key, "\n%.0f %.0f", site->blocks, site->threads);
}

struct profile {
    int64_t round; /* from 1; the runs of one round are compared with each other */

    /* 0 for a run by itself. Otherwise the case has one processor, so many runs of it went side by
     * side, and this is their mean. If they could not run, it has only a `reason`. */
    int copies;

    int64_t steps;
    double seconds;       /* of the whole process, or of a worker's timed region */
    double timed_seconds; /* what the program reported */
    double cpu_seconds;   /* of all its threads and processes */
    double disturbance;

    /* If all are known, they add up to `seconds` times the processors, but for what no instrument
     * covered. With CPU time alone, none is known. On one processor, all are. */
    double spent[ACTIVITY_COUNT];

    double kernel_seconds, copy_seconds; /* of `seconds`, in which the GPU was busy with those */

    const char *reason; /* why a number is missing, as a clause; or "" */
    struct site *sites;
    size_t site_count;
};

#endif
