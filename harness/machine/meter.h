/* The machine's energy counters, and a thread that reads them while other processes work. Reading
 * the GPU's takes milliseconds, so a loop that did so itself would leave the GPU idle. */
#ifndef MACHINE_METER_H
#define MACHINE_METER_H

#include "machine/energy_trace.h"
#include "machine/gpu.h"
#include "machine/nvml.h"
#include "machine/rapl.h"
#include "model/metric.h"

#include <pthread.h>
#include <stdatomic.h>

struct energy_counter {
    bool is_present;
    bool is_sound;              /* present, and every reading since meter_start was good */
    struct speedup_error fault; /* unless it is sound */
    struct energy_trace trace;
};

struct meter {
    struct energy_counter counters[CONSUMER_COUNT];
    struct nvml nvml;
    struct rapl rapl;
    struct arena arena;

    pthread_t reader;
    _Atomic int64_t stopped_at; /* 0 while it records */
};

/* A counter that cannot be read is absent, with the reason as its fault. */
void meter_open(const struct gpu *gpu, struct meter *meter);

/* Begins new traces. They belong to the thread until meter_stop, which must follow a success. */
bool meter_start(struct meter *meter, struct speedup_error *error);

/* Waits for each counter's next tick, which has the last of the energy in it. */
void meter_stop(struct meter *meter);

/* Over a period between the latest start and stop. */
bool meter_watts(const struct meter *meter, enum consumer consumer, struct period period,
                 double *watts, struct speedup_error *error);

void meter_close(struct meter *meter);

#endif
