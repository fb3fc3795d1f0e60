/* Which GPUs worked for a case. A program can choose its own, and several, so they are watched. */
#ifndef RUNNER_METERS_ENERGY_GPUS_H
#define RUNNER_METERS_ENERGY_GPUS_H

#include "machine/meter.h"

/* What does a case's work, as far as it says. */
enum compute_target {
    TARGET_CPU,
    TARGET_CUDA,    /* the first CUDA device, unless it chooses others */
    TARGET_ANY_GPU, /* or another accelerator, of any vendor */
    TARGET_UNKNOWN,
};

struct energy_case {
    enum compute_target target;
    const char *device_name; /* NULL unless it names one */
    struct gpu gpu;          /* its boards are those that the case can use */
};

struct gpu_set {
    struct metered_gpu *items[GPU_MOST_BOARDS];
    size_t count;
};

/* After meter_stop: those that worked, among the case's boards. There may be none. */
struct gpu_set energy_gpus_at_work(const struct energy_case *described,
                                   const struct gpu_set *boards);

#endif
