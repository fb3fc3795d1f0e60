/* An energy counter's readings over time, and the mean power between any two moments. The counter
 * may move in ticks far apart, so only the moments at which it moved are kept. */
#ifndef MACHINE_ENERGY_TRACE_H
#define MACHINE_ENERGY_TRACE_H

#include "base/buffer.h"

/* Two readings of clock_nanoseconds, which all processes share. */
struct period {
    int64_t start, end;
};

static inline double period_seconds(struct period period)
{
    return (double)(period.end - period.start) / 1e9;
}

/* A zeroed one is empty. */
struct energy_trace {
    struct buffer ticks;
    int64_t last_reading;
    bool stood_still; /* at that reading */
};

/* Readings come in order of time. */
bool energy_trace_add(struct energy_trace *trace, int64_t time, double joules,
                      struct speedup_error *error);

/* Whether the counter has moved since `time`, so that all energy until then is in the trace. */
bool energy_trace_reaches(const struct energy_trace *trace, int64_t time);

/* Fails unless the trace covers the period, and the counter moved several times within it. */
bool energy_trace_watts(const struct energy_trace *trace, struct period period, double *watts,
                        struct speedup_error *error);

void energy_trace_free(struct energy_trace *trace);

#endif
