/* The machine's energy counters, and a thread that reads them while other processes work. Reading
 * a GPU's takes milliseconds, so a loop that did so itself would leave the GPU idle. */
#ifndef MACHINE_METER_H
#define MACHINE_METER_H

#include "machine/device.h"

#include <pthread.h>
#include <stdatomic.h>

/* Two readings of clock_nanoseconds, which all processes share. */
struct period {
    int64_t start, end;
};

static inline double period_seconds(struct period period)
{
    return (double)(period.end - period.start) / 1e9;
}

/* A counter's readings over time. It may move in ticks far apart, so only the moments at which it
 * moved are kept. A zeroed trace is empty. */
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

/* ---- The counters of the CPU packages -------------------------------------------------------- */

#define RAPL_FOLDER "/sys/class/powercap"

/* A package, or a die of one. */
struct rapl_zone {
    unsigned long package;
    const char *counter_path;
    uint64_t range, latest; /* in microjoules; the counter wraps at its range */
};

struct rapl {
    struct rapl_zone *zones;
    size_t count;
    uint64_t microjoules; /* since rapl_open */
};

/* Finds the packages in a folder like RAPL_FOLDER. All must be readable, as a sum of some would
 * pass for the whole. */
bool rapl_open(struct arena *arena, const char *folder, struct rapl *rapl,
               struct speedup_error *error);

/* The sum over the packages since rapl_open, each once. A counter may wrap once between two
 * readings. */
bool rapl_read(struct rapl *rapl, double *joules, struct speedup_error *error);

/* ---- All counters ---------------------------------------------------------------------------- */

/* The counter of one device, or that of all CPU packages. */
struct energy_counter {
    bool is_present;
    bool is_valid;              /* present, and every reading since meter_start was good */
    struct speedup_error fault; /* unless it is valid */
    struct energy_trace trace;
    double idle_watts; /* NaN if unknown */

    /* Only for a device. */
    struct device device;
    struct device_monitor monitor;
    double utilisation, idle_utilisation; /* means, since meter_start and at rest */
};

struct counter_set {
    struct energy_counter *items[MAX_DEVICES];
    size_t count;
};

struct meter {
    struct energy_counter cpu;
    struct rapl rapl;
    struct counter_set devices; /* all that meter_find has found */
    struct arena arena;

    /* From meter_start to meter_stop. */
    struct counter_set reading;
    int utilisation_readings;
    pthread_t reader;
    int64_t started_at;
    _Atomic int64_t stopped_at; /* 0 while it records */
};

/* A counter that cannot be read is absent, with the reason as its fault. */
void meter_open(struct meter *meter);

/* The counters of devices that have sensors, in the same order. Opens those that are new. */
bool meter_find(struct meter *meter, const struct device_list *devices, struct counter_set *found,
                struct speedup_error *error);

/* Begins new traces of the CPU and these devices. They belong to the thread until meter_stop,
 * which must follow a success. */
bool meter_start(struct meter *meter, const struct counter_set *devices,
                 struct speedup_error *error);

/* Waits for each counter's next tick, which has the last of the energy in it. */
void meter_stop(struct meter *meter);

/* The mean power over a period between the latest start and stop. */
bool meter_watts(const struct energy_counter *counter, struct period period, double *watts,
                 struct speedup_error *error);

void meter_close(struct meter *meter);

#endif
