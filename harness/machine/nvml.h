/* NVIDIA's management library, loaded at run time if it is there. */
#ifndef MACHINE_NVML_H
#define MACHINE_NVML_H

#include <speedup/workload.h>

/* The longest time over which a reading of the utilisation is a mean. */
#define NVML_UTILISATION_SECONDS 1.0

struct nvml {
    char driver_version[80]; /* "" if unknown */
    void *device;            /* NULL if NVML is absent */
    int (*clock_reasons)(void *device, unsigned long long *reasons);
    int (*total_energy)(void *device, unsigned long long *millijoules); /* may be NULL */
    int (*utilisation)(void *device, unsigned percent[2]);              /* the same */
    bool is_partitioned;                                                /* into MIG slices */
};

/* The library stays loaded until the process ends. */
void nvml_open(const char *bus_id, struct nvml *nvml);

/* Whether heat or power holds the GPU's clock down now. False if that cannot be told. */
bool nvml_is_throttled(const struct nvml *nvml);

/* The share of the latest moments in which a kernel ran. 0 if that cannot be told. */
double nvml_utilisation(const struct nvml *nvml);

/* What the whole board has used since the driver was loaded. Fails for a MIG slice. */
bool nvml_read_energy(const struct nvml *nvml, double *joules, struct speedup_error *error);

#endif
