/* The mean power between any two moments, from an energy counter's readings. */
#include "machine/meter.h"

enum { FEWEST_TICKS = 3 };

struct counter_tick {
    int64_t time;
    double joules;
};

static const struct counter_tick *ticks_of(const struct energy_trace *trace, size_t *count)
{
    *count = trace->ticks.length / sizeof(struct counter_tick);
    return (const void *)trace->ticks.data;
}

bool energy_trace_add(struct energy_trace *trace, int64_t time, double joules,
                      struct speedup_error *error)
{
    size_t count = 0;
    const struct counter_tick *ticks = ticks_of(trace, &count);
    if (count > 0 && joules < ticks[count - 1].joules)
        return SPEEDUP_FAIL(error, "its counter went backwards");
    /* A counter that had stood still moved at some moment between the two readings. */
    const struct counter_tick tick = {
        trace->stood_still ? time - (time - trace->last_reading) / 2 : time, joules};
    trace->last_reading = time;
    trace->stood_still = count > 0 && joules == ticks[count - 1].joules;
    if (!trace->stood_still)
        buffer_add_bytes(&trace->ticks, &tick, sizeof tick);
    return buffer_check(&trace->ticks, error);
}

bool energy_trace_reaches(const struct energy_trace *trace, int64_t time)
{
    size_t count = 0;
    const struct counter_tick *ticks = ticks_of(trace, &count);
    return count > 0 && ticks[count - 1].time > time;
}

/* Interpolates the count at a moment between the tick `after` and the one before it. */
static double joules_at(const struct counter_tick *after, int64_t time)
{
    const struct counter_tick *before = after - 1;
    return before->joules + (after->joules - before->joules) * (double)(time - before->time) /
                                (double)(after->time - before->time);
}

bool energy_trace_watts(const struct energy_trace *trace, struct period period, double *watts,
                        struct speedup_error *error)
{
    size_t count = 0;
    const struct counter_tick *ticks = ticks_of(trace, &count);
    size_t first = 0;
    while (first < count && ticks[first].time <= period.start)
        first++;
    size_t last = first;
    while (last < count && ticks[last].time <= period.end)
        last++;
    if (first == 0 || last == count || last - first < FEWEST_TICKS)
        return SPEEDUP_FAIL(error, "its counter stood still, or moved too seldom");
    *watts = (joules_at(&ticks[last], period.end) - joules_at(&ticks[first], period.start)) /
             period_seconds(period);
    return true;
}

void energy_trace_free(struct energy_trace *trace)
{
    buffer_free(&trace->ticks);
    *trace = (struct energy_trace){0};
}
