/* Heat spreading through a square plate, by Jacobi iteration: what all implementations share. */
#ifndef HEAT_H
#define HEAT_H

#include <speedup/workload.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Positions in the tables of parameters and of columns. */
enum { HEAT_SIZE, HEAT_ITERATIONS, HEAT_THREADS_PER_BLOCK };
enum { HEAT_MEAN_TEMPERATURE };

/* Uneven temperatures between 0 and 1. The edge keeps its own. */
void heat_fill(float *plate, size_t size, uint64_t seed);

void heat_describe(const float *plate, size_t size, struct speedup_output *output);

extern const struct speedup_implementation heat_cuda;

#ifdef __cplusplus
}
#endif

#endif
