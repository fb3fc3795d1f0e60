/* A tiled matrix product on the CPU. Its tiles' sizes are fixed when it is compiled. */
#include "matmul.h"

#include <omp.h>

/* Adds TILE_K terms to each of WORK_Y by WORK_X sums. */
static inline void add_terms(const float *a, const float *b, float *product, size_t n)
{
    float sums[WORK_Y][WORK_X] = {{0}};
    for (size_t k = 0; k < TILE_K; k++)
        for (size_t y = 0; y < WORK_Y; y++)
#pragma omp simd
            for (size_t x = 0; x < WORK_X; x++)
                sums[y][x] += a[y * n + k] * b[k * n + x];
    for (size_t y = 0; y < WORK_Y; y++)
        for (size_t x = 0; x < WORK_X; x++)
            product[y * n + x] += sums[y][x];
}

static void multiply(const float *a, const float *b, float *product, size_t n)
{
#pragma omp parallel for collapse(2)
    for (size_t top = 0; top < n; top += TILE_Y)
        for (size_t left = 0; left < n; left += TILE_X)
            for (size_t k = 0; k < n; k += TILE_K)
                for (size_t y = top; y < top + TILE_Y; y += WORK_Y)
                    for (size_t x = left; x < left + TILE_X; x += WORK_X)
                        add_terms(&a[y * n + k], &b[k * n + x], &product[y * n + x], n);
}

int main(int count, char **arguments)
{
    const size_t n = read_order(count, arguments);
    if (n == 0)
        return 2;
    float *matrices = make_matrices(n);
    if (!matrices) {
        perror("matrices");
        return 1;
    }
    float *product = matrices + 2 * n * n;

    /* Starts the threads and maps the product's pages, outside the timing. */
#pragma omp parallel for
    for (size_t i = 0; i < n * n; i++)
        product[i] = 0;

    const double start = omp_get_wtime();
    multiply(matrices, matrices + n * n, product, n);
    print_result(product, n, omp_get_wtime() - start);
    free(matrices);
    return 0;
}
