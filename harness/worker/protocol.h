/* The messages between the driver and a worker: a request, answered by a measurement.
 * Both ends are the same executable, so structures travel as they lie in memory, and what they
 * point to follows them. */
#ifndef WORKER_PROTOCOL_H
#define WORKER_PROTOCOL_H

#include "worker/measurement.h"

/* The hidden subcommand that serves requests; its argument is the workload. */
#define WORKER_COMMAND "internal-worker"

enum { MAX_ANSWER_NUMBERS = 1 << 26 };

struct request {
    size_t implementation;
    size_t problem; /* requests with the same number and `is_reduced` share their input */
    bool is_reduced;
    bool keeps_problem; /* there is memory to hold the input until the next request */
    uint64_t seed;
    int64_t steps;
    int threads;
    int cuda_cores;
    char gpu_bus_id[32];
    struct speedup_value values[SPEEDUP_MAX_PARAMETERS];
};

/* Each replaces `message`. */
void request_encode(const struct request *request, struct buffer *message);
void measurement_encode(const struct measurement *measurement, struct buffer *message);

/* How many more bytes a message needs, at least; 0 when it is complete. */
size_t message_missing(const struct buffer *message);

/* Each is false for a malformed message. The result points into `message`. */
bool request_decode(const struct buffer *message, struct request *request);
bool measurement_decode(const struct buffer *message, struct measurement *measurement);

#endif
