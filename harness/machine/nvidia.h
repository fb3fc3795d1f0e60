/* The inner parts of the driver of CUDA devices. */
#ifndef MACHINE_NVIDIA_H
#define MACHINE_NVIDIA_H

#include "machine/device.h"

/* By compute capability. */
int cuda_cores_per_multiprocessor(int major, int minor);

extern const struct device_sensors nvml_sensors;
const char *nvml_driver_version(void); /* "" if unknown */

#endif
