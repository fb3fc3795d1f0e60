/* What the driver of CUDA devices shares with its sensors and its tests. */
#ifndef MACHINE_CUDA_H
#define MACHINE_CUDA_H

#include "machine/device.h"

/* By compute capability. */
int cuda_cores_per_multiprocessor(int major, int minor);

#endif
