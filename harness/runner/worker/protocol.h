/* The messages between the driver and a worker: an order, answered by a measurement.
 * Both ends are the same executable, so structures travel as they lie in memory, and what they
 * point to follows them. */
#ifndef RUNNER_PLUGIN_PROTOCOL_H
#define RUNNER_PLUGIN_PROTOCOL_H

#include "base/cache.h"
#include "machine/device.h"
#include "runner/repetition.h"

enum { MAX_ANSWER_NUMBERS = 1 << 26 };

/* A repetition, and what a worker cannot know by itself. */
struct order {
    struct repetition repetition;
    bool keeps_problem; /* there is memory to hold the input until the next order */
    uint64_t seed;
    struct device device;        /* the one that the case is given, if its back end takes one */
    char cache[CACHE_PATH_SIZE]; /* "" for none */
    const void *detail;          /* the rest, which only the kind of runner can read */
    size_t detail_size;
};

/* Each replaces `message`. */
void order_encode(const struct order *order, struct buffer *message);
void measurement_encode(const struct measurement *measurement, struct buffer *message);

/* Each is false for a malformed message. The result points into `message`. */
bool order_decode(const struct buffer *message, struct order *order);
bool measurement_decode(const struct buffer *message, struct measurement *measurement);

#endif
