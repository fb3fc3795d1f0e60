/* Stands in for OpenCL's loader, and gives its devices the limits of AMD's driver: the standard
 * query for the largest work-group says 256, a query of AMD's own says 1024, and a kernel takes
 * over 256 threads only if it was compiled for them. */
#include "forward.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_ext.h>

enum { PREFERRED_THREADS = 256, MOST_THREADS = 1024, MAX_WORK_GROUP_SIZE_AMD = 0x4031 };

/* clang-format off */
FORWARD(clGetPlatformIDs) FORWARD(clGetPlatformInfo) FORWARD(clGetDeviceIDs)
FORWARD(clCreateContext) FORWARD(clCreateCommandQueue) FORWARD(clReleaseCommandQueue)
FORWARD(clFinish) FORWARD(clCreateProgramWithSource) FORWARD(clBuildProgram)
FORWARD(clGetProgramBuildInfo) FORWARD(clReleaseProgram) FORWARD(clCreateKernel)
FORWARD(clSetKernelArg) FORWARD(clReleaseKernel) FORWARD(clCreateBuffer)
FORWARD(clReleaseMemObject) FORWARD(clEnqueueWriteBuffer) FORWARD(clEnqueueReadBuffer)
FORWARD(clEnqueueFillBuffer) FORWARD(clGetKernelInfo) FORWARD(clGetKernelArgInfo)
FORWARD(clGetProgramInfo) FORWARD(clCreateProgramWithBinary) FORWARD(clCreateSubBuffer)
FORWARD(clEnqueueCopyBuffer) FORWARD(clGetEventProfilingInfo) FORWARD(clReleaseEvent)

static cl_int reply(const void *answer, size_t size, void *value, size_t *returned_size)
/* clang-format on */
{
    if (value)
        memcpy(value, answer, size);
    if (returned_size)
        *returned_size = size;
    return CL_SUCCESS;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    static const char extensions[] = "cl_khr_fp64 cl_amd_device_attribute_query";
    const size_t threads = param_name == MAX_WORK_GROUP_SIZE_AMD ? MOST_THREADS : PREFERRED_THREADS;
    if (param_name == CL_DEVICE_EXTENSIONS)
        return reply(extensions, sizeof extensions, param_value, param_value_size_ret);
    if (param_name == CL_DEVICE_MAX_WORK_GROUP_SIZE || param_name == MAX_WORK_GROUP_SIZE_AMD)
        return reply(&threads, sizeof threads, param_value, param_value_size_ret);
    return REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value,
                                 param_value_size_ret);
}

static size_t most_threads(cl_kernel kernel)
{
    size_t compiled[3] = {0};
    if (REAL(clGetKernelWorkGroupInfo)(kernel, NULL, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                       sizeof compiled, compiled, NULL) != CL_SUCCESS)
        abort();
    return compiled[0] ? compiled[0] : PREFERRED_THREADS;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info param_name, size_t param_value_size,
                                void *param_value, size_t *param_value_size_ret)
{
    const size_t threads = most_threads(kernel);
    if (param_name == CL_KERNEL_WORK_GROUP_SIZE)
        return reply(&threads, sizeof threads, param_value, param_value_size_ret);
    return REAL(clGetKernelWorkGroupInfo)(kernel, device, param_name, param_value_size, param_value,
                                          param_value_size_ret);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event)
{
    if (local_work_size[0] > most_threads(kernel))
        return CL_INVALID_WORK_GROUP_SIZE;
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset,
                                        global_work_size, local_work_size, num_events_in_wait_list,
                                        event_wait_list, event);
}
