/* NVIDIA's management library, loaded at run time if it is there. */
#ifndef MACHINE_NVML_H
#define MACHINE_NVML_H

#include <stdbool.h>

struct nvml {
    char driver_version[80]; /* "" if unknown */
    void *device;            /* NULL if NVML is absent */
    int (*clock_reasons)(void *device, unsigned long long *reasons);
};

/* The library stays loaded until the process ends. */
void nvml_open(const char *bus_id, struct nvml *nvml);

/* Whether heat or power holds the GPU's clock down now. False if that cannot be told. */
bool nvml_is_throttled(const struct nvml *nvml);

#endif
