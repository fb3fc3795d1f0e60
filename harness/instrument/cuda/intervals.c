#include "instrument/cuda/intervals.h"

#include <stdlib.h>
#include <string.h>

/* The table is left untouched, so that it takes no memory in a process without a GPU. */
void union_clear(struct interval_union *set)
{
    memset(set, 0, offsetof(struct interval_union, intervals));
}

static int compare_starts(const void *left, const void *right)
{
    const struct interval *a = left;
    const struct interval *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

/* Leaves the intervals sorted and disjoint. */
static void merge(struct interval_union *set)
{
    struct interval *all = set->intervals;
    qsort(all, set->count, sizeof *all, compare_starts);
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++) {
        if (kept == 0 || all[i].start > all[kept - 1].end)
            all[kept++] = all[i];
        else if (all[i].end > all[kept - 1].end)
            all[kept - 1].end = all[i].end;
    }
    set->count = kept;
}

static double sum_lengths(const struct interval *intervals, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += intervals[i].end - intervals[i].start;
    return (double)sum;
}

static void make_room(struct interval_union *set)
{
    enum { KEPT = UNION_CAPACITY / 2 };
    merge(set);
    if (set->count <= KEPT)
        return;
    struct interval *all = set->intervals;
    const size_t count = set->count - KEPT;
    if (set->settled.end == 0)
        set->settled.start = all->start;
    set->settled.end = all[count - 1].end;
    set->settled_length += sum_lengths(all, count);
    memmove(all, all + count, KEPT * sizeof *all);
    set->count = KEPT;
}

static void add_late(struct interval_union *set, struct interval late)
{
    struct interval *settled = &set->settled;
    if (late.start < settled->start)
        settled->start = late.start;
    const double idle = 1 - set->settled_length / sum_lengths(settled, 1);
    set->settled_length += idle * sum_lengths(&late, 1);
    set->guessed_length += sum_lengths(&late, 1);
}

void union_add(struct interval_union *set, struct interval interval)
{
    if (set->count == UNION_CAPACITY)
        make_room(set);
    if (interval.start < set->settled.end) {
        const uint64_t cut = interval.end < set->settled.end ? interval.end : set->settled.end;
        add_late(set, (struct interval){interval.start, cut});
        interval.start = cut;
    }
    if (interval.start < interval.end)
        set->intervals[set->count++] = interval;
}

double union_length(struct interval_union *set)
{
    merge(set);
    return set->settled_length + sum_lengths(set->intervals, set->count);
}
