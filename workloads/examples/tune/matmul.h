/* What both programs share. The matrices hold small whole numbers, so their product is exact in
 * any order of summation, and its checksum needs no tolerance. */
#ifndef MATMUL_H
#define MATMUL_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The config gives each build its own values. */
#ifndef TILE_X
#define TILE_X 64
#define TILE_Y 32
#define TILE_K 16
#define WORK_X 4
#define WORK_Y 4
#endif

/* 0, after a message, unless the tiles fit it. */
static inline size_t read_order(int count, char **arguments)
{
    const long n = count == 2 ? strtol(arguments[1], NULL, 10) : 0;
    if (n > 0 && n <= 16384 && n % TILE_X == 0 && n % TILE_Y == 0 && n % TILE_K == 0)
        return (size_t)n;
    (void)fprintf(stderr, "usage: %s N, where N is a multiple of each tile's size, up to 16384\n",
                  arguments[0]);
    return 0;
}

/* A, B and their product, one after the other; NULL without the memory. */
static inline float *make_matrices(size_t n)
{
    float *matrices = (float *)calloc(3 * n * n, sizeof(float));
    uint64_t state = 1;
    for (size_t i = 0; matrices && i < 2 * n * n; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        matrices[i] = (float)(state >> 61);
    }
    return matrices;
}

static inline void print_result(const float *product, size_t n, double seconds)
{
    uint64_t checksum = 0;
    for (size_t i = 0; i < n * n; i++)
        checksum = checksum * 1099511628211U + (uint64_t)product[i];
    (void)printf("checksum %" PRIu64 "\nelapsed %.9f\n", checksum, seconds);
}

#endif
