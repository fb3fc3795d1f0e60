#include "instrument/cuda/timeline.h"

#include <stdlib.h>
#include <string.h>

/* The table is left untouched, so that it takes no memory in a process without a GPU. */
void timeline_clear(struct timeline *timeline)
{
    memset(timeline, 0, offsetof(struct timeline, intervals));
}

static int compare_starts(const void *left, const void *right)
{
    const struct interval *a = left;
    const struct interval *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* Leaves the intervals sorted and disjoint. */
static void merge(struct timeline *timeline)
{
    struct interval *all = timeline->intervals;
    qsort(all, timeline->count, sizeof *all, compare_starts);
    size_t kept = 0;
    for (size_t i = 0; i < timeline->count; i++) {
        if (kept == 0 || all[i].start > all[kept - 1].end)
            all[kept++] = all[i];
        else if (all[i].end > all[kept - 1].end)
            all[kept - 1].end = all[i].end;
    }
    timeline->count = kept;
}

static double sum_lengths(const struct interval *intervals, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += intervals[i].end - intervals[i].start;
    return (double)sum;
}

static void make_room(struct timeline *timeline)
{
    enum { KEPT = TIMELINE_CAPACITY / 2 };
    merge(timeline);
    if (timeline->count <= KEPT)
        return;
    struct interval *all = timeline->intervals;
    const size_t count = timeline->count - KEPT;
    if (timeline->settled.end == 0)
        timeline->settled.start = all->start;
    timeline->settled.end = all[count - 1].end;
    timeline->settled_length += sum_lengths(all, count);
    memmove(all, all + count, KEPT * sizeof *all);
    timeline->count = KEPT;
}

static void add_late(struct timeline *timeline, struct interval late)
{
    struct interval *settled = &timeline->settled;
    if (late.start < settled->start)
        settled->start = late.start;
    const double idle = 1 - timeline->settled_length / sum_lengths(settled, 1);
    timeline->settled_length += idle * sum_lengths(&late, 1);
    timeline->guessed_length += sum_lengths(&late, 1);
}

void timeline_add(struct timeline *timeline, struct interval interval)
{
    if (timeline->count == TIMELINE_CAPACITY)
        make_room(timeline);
    if (interval.start < timeline->settled.end) {
        const uint64_t cut =
            interval.end < timeline->settled.end ? interval.end : timeline->settled.end;
        add_late(timeline, (struct interval){interval.start, cut});
        interval.start = cut;
    }
    if (interval.start < interval.end)
        timeline->intervals[timeline->count++] = interval;
}

double timeline_length(struct timeline *timeline)
{
    merge(timeline);
    return timeline->settled_length + sum_lengths(timeline->intervals, timeline->count);
}
