/* A kernel's worker. It keeps the arrays from one case to the next, and loads each case's program
 * in place of the last. */
#ifndef RUNNER_KERNEL_SESSION_H
#define RUNNER_KERNEL_SESSION_H

#include "runner/kernel/target.h"
#include "runner/worker/protocol.h"

/* image.c: a call's arrays and their guards, as they are before the call. A zeroed one is empty. */
struct image {
    size_t size;
    const char *initial; /* in the host's memory, where no kernel can write */
    size_t expected_size;
    const char *expected; /* the outputs; NULL for a call that defines them */
};

/* Call image_free whatever the result. */
bool image_make(const struct order *order, struct image *image, struct speedup_error *error);
void image_free(struct image *image);

/* outputs.c: looks at the arrays after a call. */
struct inspection {
    bool is_wrong;    /* the error then says how */
    bool has_strayed; /* it wrote outside an array, so who knows where else */
    double seconds;   /* that fetching the outputs took */
};

/* For a defining call it also writes the outputs to the order's file. False if that could not be
 * done, or the memory not be read. */
bool outputs_inspect(const struct order *order, const struct target *target, target_memory memory,
                     const struct image *image, struct inspection *inspection,
                     struct speedup_error *error);

/* bandwidth.c: the most bytes per second that reading or copying so many bytes reaches. */
bool bandwidth_measure(const struct target *target, size_t bytes, double *bandwidth,
                       struct speedup_error *error);

/* Enough to leave nothing else in the target's caches. */
size_t bandwidth_flush_bytes(const struct target *target, const struct kernel_call *call);

/* Allocates memory and writes all of it, since untouched pages may all be one page of zeros. */
bool bandwidth_allocate(const struct target *target, size_t bytes, target_memory *memory,
                        struct speedup_error *error);

/* Work on this many bytes is worth waking other threads for. */
enum { PARALLEL_BYTES = 8 << 20 };

#endif
