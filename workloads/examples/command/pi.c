/* Integrates 4 / (1 + x^2) from 0 to 1. An ordinary program: it knows nothing of speedup. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int count, char **arguments)
{
    const long intervals = count == 2 ? strtol(arguments[1], NULL, 10) : 0;
    if (intervals < 1) {
        (void)fprintf(stderr, "usage: %s INTERVALS\n", arguments[0]);
        return 2;
    }

    const double start = now();
    const double width = 1.0 / (double)intervals;
    double sum = 0;
#ifdef _OPENMP
#pragma omp parallel for reduction(+ : sum)
#endif
    for (long i = 0; i < intervals; i++) {
        const double x = ((double)i + 0.5) * width;
        sum += 4 / (1 + x * x);
    }
    const double elapsed = now() - start;

    printf("pi %.15f\nelapsed %.9f\n", sum * width, elapsed);
    return 0;
}
