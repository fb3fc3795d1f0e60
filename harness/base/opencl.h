/* OpenCL's loader, opened at run time, and the devices that it knows. */
#ifndef BASE_OPENCL_H
#define BASE_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <speedup/workload.h>

/* clang-format off */
#define OPENCL_FUNCTIONS(each)                                                                    \
    each(clGetPlatformIDs) each(clGetPlatformInfo) each(clGetDeviceIDs) each(clGetDeviceInfo)     \
    each(clCreateContext) each(clCreateCommandQueue) each(clReleaseCommandQueue) each(clFinish)   \
    each(clCreateProgramWithSource) each(clBuildProgram) each(clGetProgramBuildInfo)              \
    each(clReleaseProgram) each(clCreateKernel) each(clSetKernelArg) each(clReleaseKernel)        \
    each(clCreateBuffer) each(clReleaseMemObject) each(clEnqueueWriteBuffer)                      \
    each(clEnqueueReadBuffer) each(clEnqueueFillBuffer) each(clEnqueueNDRangeKernel)              \
    each(clGetKernelWorkGroupInfo) each(clGetKernelInfo) each(clGetKernelArgInfo)                 \
    each(clGetProgramInfo) each(clCreateProgramWithBinary) each(clCreateSubBuffer)                \
    each(clEnqueueCopyBuffer) each(clGetEventProfilingInfo) each(clReleaseEvent)
/* clang-format on */

/* Filled by opencl_list_devices. */
extern struct opencl_functions {
#define OPENCL_DECLARE(name) __typeof__(name) *(name);
    OPENCL_FUNCTIONS(OPENCL_DECLARE)
} opencl;

enum { OPENCL_MAX_DEVICES = 32 };

struct opencl_device {
    cl_device_id id; /* valid only in the process that listed it */
    char name[128], platform[96], driver[64];
    char type[16]; /* gpu, cpu, accelerator or other */
    bool is_cpu;
    bool has_ptx; /* NVIDIA's, with inline assembly for three-input logic */
    bool is_little_endian;
    int compute_units;
    int max_threads;   /* of a work-group, if the kernel is compiled for that size */
    int usual_threads; /* the most if it is not */
    int float_vector;  /* the width that it prefers */
    size_t local_bytes;
    double memory_bytes, max_buffer_bytes;
};

/* In the loader's order, which numbers them from 0. */
struct opencl_devices {
    size_t count;
    struct opencl_device items[OPENCL_MAX_DEVICES];
};

/* Skips, with the reason, unless there is at least one. Starts the vendors' drivers, which may
 * start threads. */
bool opencl_list_devices(struct opencl_devices *devices, struct speedup_error *error);

/* `wanted` is a number, or part of a device's or its platform's name in any case. NULL asks for
 * the first GPU, else the first device. Skips if none matches. */
bool opencl_choose_device(const struct opencl_devices *devices, const char *wanted, size_t *number,
                          struct speedup_error *error);

#endif
