/* The length of the union of any number of intervals, which come in any order, in fixed memory.
 *
 * When the table is full, its earlier half is settled: only its length is kept. What then still
 * arrives for the settled time is taken to overlap with it as by chance. */
#ifndef INSTRUMENT_CUDA_INTERVALS_H
#define INSTRUMENT_CUDA_INTERVALS_H

#include <stddef.h>
#include <stdint.h>

enum { UNION_CAPACITY = 1 << 18 };

struct interval {
    uint64_t start, end;
};

struct interval_union {
    struct interval settled;
    double settled_length; /* of the union within `settled` */
    double guessed_length; /* of what arrived for `settled` too late */
    size_t count;
    struct interval intervals[UNION_CAPACITY];
};

void union_clear(struct interval_union *set);
void union_add(struct interval_union *set, struct interval interval);
double union_length(struct interval_union *set);

#endif
