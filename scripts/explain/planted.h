/* What the programs with planted causes share. Each cause is a phase that can lose time in only one
 * way, so the program's own clock around it tells how much belongs in which column of losses.csv.
 * All time outside such phases is `serial`, the start and end of the process included. */
#ifndef PLANTED_H
#define PLANTED_H

#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { ROUNDS = 120000000 }; /* of compute() in about 0.2 s */

enum column { SERIAL, IMBALANCE, OVERHEAD, COMMUNICATION, CONTENTION, EXTRA_WORK, COLUMN_COUNT };

struct cause {
    const char *name;
    enum column column;
    uint64_t (*run)(long rounds); /* returns a checksum */
};

/* Each operation waits for the last, so its speed hardly depends on what other CPUs do. */
static uint64_t compute(long seed, long rounds)
{
    uint64_t state = (uint64_t)seed + 1;
    for (long i = 0; i < rounds; i++)
        state = (state ^ state >> 29) * 6364136223846793005U;
    return state;
}

/* Divides the rounds among the causes in `names`, such as "serial+lock". Returns the exit status.
 */
static int plant(const struct cause *causes, const char *names, long rounds, int prints)
{
    long wanted = 1;
    for (const char *at = names; *at; at++)
        wanted += *at == '+';

    double seconds[COLUMN_COUNT] = {0};
    seconds[OVERHEAD] = -omp_get_wtime(); /* of starting the threads */
#pragma omp parallel
    {
#pragma omp barrier
    } seconds[OVERHEAD] += omp_get_wtime();

    uint64_t sum = 0;
    long found = 0;
    for (const struct cause *cause = causes; cause->name; cause++) {
        if (!strstr(names, cause->name))
            continue;
        const double start = omp_get_wtime();
        sum += cause->run(rounds / wanted);
        seconds[cause->column] += omp_get_wtime() - start;
        found++;
    }
    if (found != wanted) {
        (void)fprintf(stderr, "unknown cause in '%s'\n", names);
        return 2;
    }
    return prints && printf("imbalance %f\noverhead %f\ncommunication %f\ncontention %f\n"
                            "extra_work %f\nchecksum %llu\n",
                            seconds[IMBALANCE], seconds[OVERHEAD], seconds[COMMUNICATION],
                            seconds[CONTENTION], seconds[EXTRA_WORK], (unsigned long long)sum) < 0;
}

#endif
