/* The sensors of NVIDIA's GPUs, through its management library, which may be missing. */
#ifndef MACHINE_NVML_H
#define MACHINE_NVML_H

#include "machine/device.h"

extern const struct device_sensors nvml_sensors;

const char *nvml_driver_version(void); /* "" if unknown */

/* OLD */
struct nvml {
    struct device_monitor monitor;
};
static inline void nvml_open(const char *bus_id, struct nvml *nvml)
{
    struct device device = {0};
    (void)snprintf(device.bus_id, sizeof device.bus_id, "%.31s", bus_id);
    device_monitor_open(&device, &nvml->monitor);
}
#define nvml_is_throttled(nvml) device_is_throttled(&(nvml)->monitor)

#endif
