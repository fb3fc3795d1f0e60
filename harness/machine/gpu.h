/* OLD */
#ifndef MACHINE_GPU_H
#define MACHINE_GPU_H
#include "machine/device.h"
#define GPU_PROBE_COMMAND DEVICE_PROBE_COMMAND
#define OPENCL_PROBE_COMMAND DEVICE_PROBE_COMMAND
#define opencl_report gpu_report
bool gpu_report(struct speedup_error *error);
struct gpu {
    bool is_present, is_exclusive;
    const char *why_absent;
    struct device boards[1];
    int cuda_cores;
    double memory_bytes;
};
struct opencl_survey {
    struct {
        size_t count;
    } devices;
    const char *why_absent;
};
#endif
