/* NVIDIA's management library, loaded at run time if it is there. */
#ifndef MACHINE_NVML_H
#define MACHINE_NVML_H

#include <speedup/workload.h>

struct nvml {
    char driver_version[80]; /* "" if unknown */
    void *device;            /* NULL if NVML is absent */
    int (*clock_reasons)(void *device, unsigned long long *reasons);
    int (*total_energy)(void *device, unsigned long long *millijoules); /* may be NULL */
};

/* The library stays loaded until the process ends. */
void nvml_open(const char *bus_id, struct nvml *nvml);

/* Whether heat or power holds the GPU's clock down now. False if that cannot be told. */
bool nvml_is_throttled(const struct nvml *nvml);

/* What the whole board has used since the driver was loaded. */
bool nvml_read_energy(const struct nvml *nvml, double *joules, struct speedup_error *error);

#endif
