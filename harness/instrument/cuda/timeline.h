/* The length of the union of any number of intervals, which come in any order, in fixed memory.
 *
 * When the table is full, its earlier half is settled: only its length is kept. What then still
 * arrives for the settled time is taken to overlap with it as by chance. */
#ifndef INSTRUMENT_CUDA_TIMELINE_H
#define INSTRUMENT_CUDA_TIMELINE_H

#include <stddef.h>
#include <stdint.h>

enum { TIMELINE_CAPACITY = 1 << 18 };

struct interval {
    uint64_t start, end;
};

struct timeline {
    struct interval settled;
    double settled_length; /* of the union within `settled` */
    double guessed_length; /* of what arrived for `settled` too late */
    size_t count;
    struct interval intervals[TIMELINE_CAPACITY];
};

void timeline_clear(struct timeline *timeline);
void timeline_add(struct timeline *timeline, struct interval interval);
double timeline_length(struct timeline *timeline);

#endif
