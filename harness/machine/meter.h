/* The machine's energy counters, and a thread that reads them while other processes work. Reading
 * a GPU's takes milliseconds, so a loop that did so itself would leave the GPU idle. */
#ifndef MACHINE_METER_H
#define MACHINE_METER_H

#include "machine/energy_trace.h"
#include "machine/gpu.h"
#include "machine/nvml.h"
#include "machine/rapl.h"

#include <pthread.h>
#include <stdatomic.h>

/* Of all CPU packages, or of one GPU. */
struct energy_counter {
    bool is_present;
    bool is_sound;              /* present, and every reading since meter_start was good */
    struct speedup_error fault; /* unless it is sound */
    struct energy_trace trace;
    double idle_watts; /* NaN if unknown */
};

struct metered_gpu {
    struct gpu_board board;
    struct nvml nvml;
    struct energy_counter counter;
    bool is_selected;
    double utilisation_sum; /* of the readings since meter_start */
    int utilisation_count;
    double idle_utilisation;
};

struct meter {
    struct energy_counter cpu;
    struct rapl rapl;
    struct metered_gpu gpus[GPU_MOST_BOARDS]; /* all that were ever selected */
    size_t gpu_count;
    struct arena arena;

    pthread_t reader;
    int64_t started_at;
    _Atomic int64_t stopped_at; /* 0 while it records */
};

/* With no GPU selected. A counter that cannot be read is absent, with the reason as its fault. */
void meter_open(struct meter *meter);

/* Has these GPUs read from the next start, and no others. `selected` follows `boards`. */
bool meter_select(struct meter *meter, const struct gpu_board *boards, size_t count,
                  struct metered_gpu **selected, struct speedup_error *error);

/* Begins new traces. They belong to the thread until meter_stop, which must follow a success. */
bool meter_start(struct meter *meter, struct speedup_error *error);

/* Waits for each counter's next tick, which has the last of the energy in it. */
void meter_stop(struct meter *meter);

/* Over a period between the latest start and stop. */
bool meter_watts(const struct energy_counter *counter, struct period period, double *watts,
                 struct speedup_error *error);

/* The share of the time between the latest start and stop in which it ran kernels. */
double meter_utilisation(const struct metered_gpu *gpu);

void meter_close(struct meter *meter);

#endif
