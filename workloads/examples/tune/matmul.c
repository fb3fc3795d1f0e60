/* A tiled matrix product on the CPU. Its tiles' sizes are fixed when it is compiled. */
#include <stddef.h>

#ifndef tile_x /* the config gives each build its own */
#define tile_x 64
#define tile_y 32
#define tile_k 16
#define work_x 4
#define work_y 4
#endif

/* Adds tile_k terms to each of work_y by work_x sums. */
static inline void add_terms(const float *a, const float *b, float *product, size_t n)
{
    float sums[work_y][work_x] = {{0}};
    for (size_t k = 0; k < tile_k; k++)
        for (size_t y = 0; y < work_y; y++)
#pragma omp simd
            for (size_t x = 0; x < work_x; x++)
                sums[y][x] += a[y * n + k] * b[k * n + x];
    for (size_t y = 0; y < work_y; y++)
        for (size_t x = 0; x < work_x; x++)
            product[y * n + x] += sums[y][x];
}

/* Adds to `product`. */
void multiply(const float *a, const float *b, float *product, size_t n)
{
#pragma omp parallel for collapse(2)
    for (size_t top = 0; top < n; top += tile_y)
        for (size_t left = 0; left < n; left += tile_x)
            for (size_t k = 0; k < n; k += tile_k)
                for (size_t y = top; y < top + tile_y; y += work_y)
                    for (size_t x = left; x < left + tile_x; x += work_x)
                        add_terms(&a[y * n + k], &b[k * n + x], &product[y * n + x], n);
}
