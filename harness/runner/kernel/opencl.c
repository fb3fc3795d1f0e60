/* Runs OpenCL kernels, and times them by the device's profiling. */
#include "runner/kernel/opencl.h"

#include "base/error.h"

#include <stdlib.h>

/* It stores only by a chance that the compiler cannot rule out, and then what was there. */
static const char touch_source[] =
    "__kernel void touch(__global uint4 *memory, uint rare) {\n"
    "  const uint4 value = memory[get_global_id(0)];\n"
    "  if ((value.x ^ value.y ^ value.z ^ value.w) == rare)\n"
    "    ((volatile __global uint *)memory)[4 * get_global_id(0)] = value.x;\n"
    "}\n";

enum { TOUCHED_BYTES = 16 }; /* by each work-item */

struct loaded {
    cl_program program;
    cl_kernel kernel;
};

static struct {
    const struct opencl_place *place;
    cl_command_queue queue;
    cl_ulong cache_bytes;
    struct loaded touch, user;
    void *staging;

    /* The arrays within the image. */
    cl_mem arrays[MAX_ARGUMENTS];
    target_memory image; /* NULL while there are none */
} own;

bool opencl_check(cl_int status, const char *what, struct speedup_error *error)
{
    return status == CL_SUCCESS ||
           SPEEDUP_FAIL(error, "OpenCL failed: %s gave error %d", what, status);
}

const struct opencl_place *opencl_place(const char *wanted, struct speedup_error *error)
{
    static struct opencl_devices devices;
    static struct opencl_place places[OPENCL_MAX_DEVICES];
    size_t number = 0;
    cl_int status = CL_SUCCESS;
    if ((devices.count == 0 && !opencl_list_devices(&devices, error)) ||
        !opencl_choose_device(&devices, wanted && *wanted ? wanted : NULL, &number, error))
        return NULL;
    struct opencl_place *place = &places[number];
    place->device = devices.items[number];
    if (!place->context)
        place->context = opencl.clCreateContext(NULL, 1, &place->device.id, NULL, NULL, &status);
    return opencl_check(status, "clCreateContext", error) ? place : NULL;
}

/* Releasing fails only for what is not valid. */
static void release_program(struct loaded *loaded)
{
    if (loaded->kernel)
        (void)opencl.clReleaseKernel(loaded->kernel);
    if (loaded->program)
        (void)opencl.clReleaseProgram(loaded->program);
    *loaded = (struct loaded){0};
}

/* `status` is that of creating its program. */
static bool finish_program(struct loaded *loaded, cl_int status, const char *entry,
                           struct speedup_error *error)
{
    if (!opencl_check(status, "clCreateProgram", error) ||
        !OPENCL_CALL(error, clBuildProgram, loaded->program, 0, NULL, "", NULL, NULL))
        return false;
    loaded->kernel = opencl.clCreateKernel(loaded->program, entry, &status);
    return opencl_check(status, "clCreateKernel", error);
}

static bool open_device(const struct kernel_call *call, struct speedup_error *error)
{
    const struct opencl_place *place = opencl_place(call->device, error);
    const char *source = touch_source;
    cl_int status = CL_SUCCESS;
    if (!place || place == own.place)
        return place != NULL;
    release_program(&own.touch);
    if (own.queue)
        (void)opencl.clReleaseCommandQueue(own.queue);
    own.place = place;
    own.staging = own.staging ? own.staging : malloc(LONGEST_VIEW);
    own.queue = opencl.clCreateCommandQueue(place->context, place->device.id,
                                            CL_QUEUE_PROFILING_ENABLE, &status);
    if (!opencl_check(status, "clCreateCommandQueue", error) ||
        !OPENCL_CALL(error, clGetDeviceInfo, place->device.id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE,
                     sizeof own.cache_bytes, &own.cache_bytes, NULL))
        return false;
    own.touch.program = opencl.clCreateProgramWithSource(place->context, 1, &source, NULL, &status);
    return finish_program(&own.touch, status, "touch", error) &&
           (own.staging || FAIL_NO_MEMORY(error));
}

static size_t cache_bytes(void)
{
    return (size_t)own.cache_bytes;
}

static bool allocate(size_t bytes, target_memory *memory, struct speedup_error *error)
{
    const struct opencl_device *device = &own.place->device;
    if ((double)bytes > device->max_buffer_bytes)
        return SPEEDUP_SKIP(error, "needs %s in one piece, and %s allows %s",
                            number_bytes((double)bytes).text, device->name,
                            number_bytes(device->max_buffer_bytes).text);
    cl_int status = CL_SUCCESS;
    *memory = (target_memory)opencl.clCreateBuffer(own.place->context, CL_MEM_READ_WRITE, bytes,
                                                   NULL, &status);
    return opencl_check(status, "clCreateBuffer", error);
}

static void release(target_memory memory, size_t bytes)
{
    (void)bytes;
    for (size_t i = 0; memory == own.image && i < MAX_ARGUMENTS; i++) {
        if (own.arrays[i])
            (void)opencl.clReleaseMemObject(own.arrays[i]);
        own.arrays[i] = NULL;
    }
    own.image = memory == own.image ? NULL : own.image;
    (void)opencl.clReleaseMemObject((cl_mem)memory);
}

static bool finish(struct speedup_error *error)
{
    return OPENCL_CALL(error, clFinish, own.queue);
}

static bool write_bytes(target_memory to, const void *from, size_t bytes,
                        struct speedup_error *error)
{
    return OPENCL_CALL(error, clEnqueueWriteBuffer, own.queue, (cl_mem)to, CL_TRUE, 0, bytes, from,
                       0, NULL, NULL) &&
           finish(error);
}

static bool copy(target_memory to, target_memory from, size_t bytes, struct speedup_error *error)
{
    return OPENCL_CALL(error, clEnqueueCopyBuffer, own.queue, (cl_mem)from, (cl_mem)to, 0, 0, bytes,
                       0, NULL, NULL);
}

static bool touch(target_memory memory, size_t bytes, struct speedup_error *error)
{
    const cl_uint rare = 0x12345678;
    const size_t items = bytes / TOUCHED_BYTES;
    return OPENCL_CALL(error, clSetKernelArg, own.touch.kernel, 0, sizeof(cl_mem),
                       (void *)&memory) &&
           OPENCL_CALL(error, clSetKernelArg, own.touch.kernel, 1, sizeof rare, &rare) &&
           OPENCL_CALL(error, clEnqueueNDRangeKernel, own.queue, own.touch.kernel, 1, NULL, &items,
                       NULL, 0, NULL, NULL);
}

static const void *view(target_memory memory, size_t offset, size_t bytes,
                        struct speedup_error *error)
{
    return OPENCL_CALL(error, clEnqueueReadBuffer, own.queue, (cl_mem)memory, CL_TRUE, offset,
                       bytes, own.staging, 0, NULL, NULL)
               ? own.staging
               : NULL;
}

static bool load(const struct kernel_call *call, struct speedup_error *error)
{
    struct buffer program = {0};
    struct buffer entry = {0};
    cl_int status = CL_SUCCESS;
    bool ok = built_read(call, &program, &entry, error);
    const unsigned char *binary = (const unsigned char *)program.data;
    if (ok)
        own.user.program = opencl.clCreateProgramWithBinary(
            own.place->context, 1, &own.place->device.id, &program.length, &binary, NULL, &status);
    ok = ok && finish_program(&own.user, status, buffer_text(&entry), error);
    buffer_free(&program);
    buffer_free(&entry);
    return ok;
}

static void unload(void)
{
    release_program(&own.user);
}

static bool describe(const struct kernel_call *call, struct speedup_value *facts,
                     struct speedup_error *error)
{
    const struct opencl_device *device = &own.place->device;
    const double threads = (double)call->block[0] * (double)call->block[1] * (double)call->block[2];
    facts[FACT_DEVICE_NAME] = speedup_text(device->name);
    facts[FACT_DEVICE_TYPE] = speedup_text(device->type);
    if (call->shared_bytes > device->local_bytes)
        return SPEEDUP_FAIL(error, "it asks for %zu bytes of local memory, and %s has %zu",
                            call->shared_bytes, device->name, device->local_bytes);
    return threads <= device->max_threads ||
           SPEEDUP_FAIL(error, "it asks for blocks of %.0f threads, and %s allows %d", threads,
                        device->name, device->max_threads);
}

/* OpenCL has no empty buffer, so an empty array gets a byte of its guard. */
static bool set_argument(const struct call_argument *argument, cl_uint index,
                         struct speedup_error *error)
{
    if (!argument->is_array)
        return OPENCL_CALL(error, clSetKernelArg, own.user.kernel, index,
                           element_rows[argument->type].size, &argument->value);
    const cl_buffer_region region = {argument->offset,
                                     argument_bytes(argument) + (argument->count == 0)};
    cl_int status = CL_SUCCESS;
    if (!own.arrays[index])
        own.arrays[index] = opencl.clCreateSubBuffer(
            (cl_mem)own.image, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    return opencl_check(status, "clCreateSubBuffer", error) &&
           OPENCL_CALL(error, clSetKernelArg, own.user.kernel, index, sizeof(cl_mem),
                       (void *)&own.arrays[index]);
}

static bool set_arguments(const struct kernel_call *call, struct speedup_error *error)
{
    cl_uint count = 0;
    bool ok = OPENCL_CALL(error, clGetKernelInfo, own.user.kernel, CL_KERNEL_NUM_ARGS, sizeof count,
                          &count, NULL);
    for (cl_uint i = 0; ok && i < count; i++)
        ok = i < call->argument_count
                 ? set_argument(&call->arguments[i], i, error)
                 : OPENCL_CALL(error, clSetKernelArg, own.user.kernel, i,
                               call->shared_bytes + (call->shared_bytes == 0), NULL);
    return ok;
}

static bool launch(const struct kernel_call *call, target_memory image, double *seconds,
                   struct speedup_error *error)
{
    size_t items[SHAPE_DIMENSIONS];
    for (size_t i = 0; i < SHAPE_DIMENSIONS; i++)
        items[i] = call->grid[i] * call->block[i];
    own.image = image;
    if (!set_arguments(call, error))
        return false;
    cl_event event = NULL;
    const cl_int status = opencl.clEnqueueNDRangeKernel(
        own.queue, own.user.kernel, call->dimensions, NULL, items, call->block, 0, NULL, &event);
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
        status == CL_OUT_OF_RESOURCES)
        return SPEEDUP_FAIL(
            error, "%s cannot run it in blocks of %zu by %zu by %zu threads (error %d)",
            own.place->device.name, call->block[0], call->block[1], call->block[2], status);
    if (!opencl_check(status, "clEnqueueNDRangeKernel", error))
        return false;
    cl_ulong start = 0;
    cl_ulong end = 0;
    const bool ok = finish(error) &&
                    OPENCL_CALL(error, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START,
                                sizeof start, &start, NULL) &&
                    OPENCL_CALL(error, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END,
                                sizeof end, &end, NULL);
    (void)opencl.clReleaseEvent(event);
    if (seconds)
        *seconds = end > start ? (double)(end - start) / 1e9 : 0;
    return ok;
}

const struct target opencl_target = {
    .backend = "opencl",
    .extension = ".cl",
    .compiler = "opencl",
    .prepare = opencl_prepare,
    .compile = opencl_compile,
    .long_seconds = 0.1,
    .open = open_device,
    .cache_bytes = cache_bytes,
    .allocate = allocate,
    .release = release,
    .write = write_bytes,
    .copy = copy,
    .touch = touch,
    .finish = finish,
    .view = view,
    .load = load,
    .unload = unload,
    .describe = describe,
    .launch = launch,
};
