#include "runner/profile/clock_offset.h"

#include <math.h>
#include <stdlib.h>

static int by_time(const void *first, const void *second)
{
    const struct clock_reading *a = first;
    const struct clock_reading *b = second;
    return (a->time > b->time) - (a->time < b->time);
}

static int by_offset(const void *first, const void *second)
{
    const struct clock_reading *a = first;
    const struct clock_reading *b = second;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static struct clock_reading median(struct clock_reading *readings, size_t count)
{
    qsort(readings, count, sizeof *readings, by_offset);
    return readings[count / 2];
}

void clock_offset_fit(struct clock_offset *clock)
{
    if (clock->count == 0)
        return;
    const size_t half = clock->count / 2;
    qsort(clock->readings, clock->count, sizeof *clock->readings, by_time);
    clock->late = median(clock->readings + half, clock->count - half);
    clock->early = half > 0 ? median(clock->readings, half) : clock->late;
}

double clock_offset_at(const struct clock_offset *clock, double time)
{
    const double span = clock->late.time - clock->early.time;
    const double along = span > 0 ? fmin(fmax((time - clock->early.time) / span, -1), 2) : 0;
    return clock->early.offset + along * (clock->late.offset - clock->early.offset);
}
