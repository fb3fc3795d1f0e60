#include "common/opencl_session.h"

#include "base/error.h"
#include "base/number.h"

#include <stdlib.h>
#include <string.h>

/* A queue takes any number of launches, and memory for each. */
enum { MOST_QUEUED_LAUNCHES = 4096 };

struct built_program {
    struct built_program *next;
    cl_context context;
    cl_program program;
    char key[]; /* the options, then the text */
};

/* Every repetition opens a session, and these take up to seconds to make, so a process keeps them.
 */
static struct {
    struct opencl_devices devices;
    cl_context contexts[OPENCL_MAX_DEVICES];
    struct built_program *programs;
} kept;

static bool check(cl_int status, const char *call, struct speedup_error *error)
{
    switch (status) {
    case CL_SUCCESS:
        return true;
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
        return SPEEDUP_SKIP(error, "this device cannot run so many threads per block");
    case CL_DEVICE_NOT_AVAILABLE:
    case CL_COMPILER_NOT_AVAILABLE:
        return SPEEDUP_SKIP(error, "this device is busy or has no compiler");
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
        return SPEEDUP_FAIL(error, "%s: out of memory", call);
    default:
        return SPEEDUP_FAIL(error, "%s: OpenCL error %d", call, status);
    }
}

#define CALL(function, ...) check(opencl.function(__VA_ARGS__), #function, error)

bool opencl_open(struct opencl_session *session, const char *wanted, struct speedup_error *error)
{
    size_t number = 0;
    if ((kept.devices.count == 0 && !opencl_list_devices(&kept.devices, error)) ||
        !opencl_choose_device(&kept.devices, wanted, &number, error))
        return false;
    const struct opencl_device *device = session->device = &kept.devices.items[number];
    if (!device->is_little_endian)
        return SPEEDUP_SKIP(error, "%s is big-endian", device->name);
    cl_int status = CL_SUCCESS;
    if (!kept.contexts[number])
        kept.contexts[number] = opencl.clCreateContext(NULL, 1, &device->id, NULL, NULL, &status);
    if (!check(status, "clCreateContext", error))
        return false;
    session->context = kept.contexts[number];
    session->queue = opencl.clCreateCommandQueue(session->context, device->id, 0, &status);
    return check(status, "clCreateCommandQueue", error);
}

/* A failure here was reported when it happened. */
void opencl_close(struct opencl_session *session)
{
    if (session->queue) {
        (void)opencl.clFinish(session->queue);
        (void)opencl.clReleaseCommandQueue(session->queue);
    }
    const cl_kernel *kernels = (const void *)session->kernels.data;
    for (size_t i = 0; i < session->kernels.length / sizeof(cl_kernel); i++)
        (void)opencl.clReleaseKernel(kernels[i]);
    const cl_mem *buffers = (const void *)session->buffers.data;
    for (size_t i = 0; i < session->buffers.length / sizeof(cl_mem); i++)
        (void)opencl.clReleaseMemObject(buffers[i]);
    buffer_free(&session->kernels);
    buffer_free(&session->buffers);
}

const struct opencl_device *opencl_device_of(const void *session)
{
    return ((const struct opencl_session *)session)->device;
}

static bool fail_with_log(const struct opencl_device *device, cl_program program,
                          struct speedup_error *error)
{
    size_t size = 0;
    if (!CALL(clGetProgramBuildInfo, program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size))
        return false;
    char *log = calloc(size + 1, 1);
    if (!log)
        return FAIL_NO_MEMORY(error);
    if (CALL(clGetProgramBuildInfo, program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL)) {
        (void)fprintf(stderr, "%s\n", log);
        for (char *end = log; (end = strchr(end, '\n'));)
            *end = ' ';
        speedup_set_error(error, NULL, false, "the kernels do not compile for %s: %.400s",
                          device->name, log);
    }
    free(log);
    return false;
}

static bool compile(const struct opencl_session *session, const char *text, const char *options,
                    cl_program *program, struct speedup_error *error)
{
    cl_int status = CL_SUCCESS;
    *program = opencl.clCreateProgramWithSource(session->context, 1, &text, NULL, &status);
    if (!check(status, "clCreateProgramWithSource", error))
        return false;
    status = opencl.clBuildProgram(*program, 1, &session->device->id, options, NULL, NULL);
    const bool ok = status == CL_BUILD_PROGRAM_FAILURE
                        ? fail_with_log(session->device, *program, error)
                        : check(status, "clBuildProgram", error);
    if (!ok)
        (void)opencl.clReleaseProgram(*program);
    return ok;
}

static bool find_or_compile(const struct opencl_session *session, const char *options,
                            const char *text, cl_program *program, struct speedup_error *error)
{
    const size_t options_size = strlen(options) + 1;
    const size_t text_size = strlen(text) + 1;
    for (const struct built_program *built = kept.programs; built; built = built->next) {
        if (built->context == session->context && strcmp(built->key, options) == 0 &&
            strcmp(built->key + options_size, text) == 0) {
            *program = built->program;
            return true;
        }
    }
    struct built_program *built = malloc(sizeof *built + options_size + text_size);
    if (!built)
        return FAIL_NO_MEMORY(error);
    if (!compile(session, text, options, program, error)) {
        free(built);
        return false;
    }
    *built = (struct built_program){kept.programs, session->context, *program};
    memcpy(built->key, options, options_size);
    memcpy(built->key + options_size, text, text_size);
    kept.programs = built;
    return true;
}

static void add_source(opencl_source source, struct buffer *text)
{
    for (; *source; source++)
        buffer_add(text, *source);
}

bool opencl_build(struct opencl_session *session, const opencl_source *sources, const char *options,
                  cl_program *program, struct speedup_error *error)
{
    struct buffer all_options = {0};
    struct buffer text = {0};
    buffer_format(&all_options, "-cl-std=CL1.2%s %s", session->device->has_ptx ? " -DHAS_PTX" : "",
                  options);
    add_source(opencl_prelude_source, &text);
    for (; *sources; sources++)
        add_source(*sources, &text);
    const bool ok =
        buffer_check(&all_options, error) && buffer_check(&text, error) &&
        find_or_compile(session, buffer_text(&all_options), buffer_text(&text), program, error);
    buffer_free(&all_options);
    buffer_free(&text);
    return ok;
}

bool opencl_kernel(struct opencl_session *session, cl_program program, const char *name,
                   cl_kernel *kernel, struct speedup_error *error)
{
    if (!buffer_reserve(&session->kernels, sizeof(cl_kernel)))
        return FAIL_NO_MEMORY(error);
    cl_int status = CL_SUCCESS;
    *kernel = opencl.clCreateKernel(program, name, &status);
    if (status == CL_SUCCESS)
        buffer_add_bytes(&session->kernels, kernel, sizeof(cl_kernel));
    return check(status, "clCreateKernel", error);
}

bool opencl_allocate(struct opencl_session *session, size_t bytes, cl_mem *buffer,
                     struct speedup_error *error)
{
    const struct opencl_device *device = session->device;
    session->allocated_bytes += (double)bytes;
    if ((double)bytes > device->max_buffer_bytes)
        return SPEEDUP_SKIP(error, "needs a buffer of %s, and this device allows %s",
                            number_bytes((double)bytes).text,
                            number_bytes(device->max_buffer_bytes).text);
    if (session->allocated_bytes > device->memory_bytes)
        return SPEEDUP_SKIP(error, "needs more than this device's %s of memory",
                            number_bytes(device->memory_bytes).text);
    if (!buffer_reserve(&session->buffers, sizeof(cl_mem)))
        return FAIL_NO_MEMORY(error);
    cl_int status = CL_SUCCESS;
    *buffer = opencl.clCreateBuffer(session->context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    if (status == CL_SUCCESS)
        buffer_add_bytes(&session->buffers, buffer, sizeof(cl_mem));
    return check(status, "clCreateBuffer", error);
}

bool opencl_choose_threads(const struct opencl_session *session, int requested, int preferred,
                           int *threads, struct speedup_error *error)
{
    const int most = session->device->max_threads;
    while (preferred > session->device->usual_threads)
        preferred /= 2;
    *threads = requested ? requested : preferred;
    return requested <= most ||
           SPEEDUP_SKIP(error, "a block has at most %d threads on this device", most);
}

bool opencl_fit_threads(const struct opencl_session *session, cl_kernel kernel, int *threads,
                        struct speedup_error *error)
{
    size_t most = 0;
    if (!CALL(clGetKernelWorkGroupInfo, kernel, session->device->id, CL_KERNEL_WORK_GROUP_SIZE,
              sizeof most, &most, NULL))
        return false;
    *threads = (size_t)*threads < most ? *threads : (int)most;
    return true;
}

bool opencl_bind(cl_kernel kernel, const struct opencl_argument *arguments, size_t count,
                 struct speedup_error *error)
{
    for (cl_uint i = 0; i < count; i++)
        if (!CALL(clSetKernelArg, kernel, i, arguments[i].size, arguments[i].value))
            return false;
    return true;
}

bool opencl_launch(struct opencl_session *session, cl_kernel kernel, size_t blocks, int threads,
                   struct speedup_error *error)
{
    const size_t local = (size_t)threads;
    const size_t global = blocks * local;
    return CALL(clEnqueueNDRangeKernel, session->queue, kernel, 1, NULL, &global, &local, 0, NULL,
                NULL) &&
           (++session->launches < MOST_QUEUED_LAUNCHES || opencl_finish(session, error));
}

bool opencl_fill(struct opencl_session *session, cl_mem buffer, cl_uint word, size_t bytes,
                 struct speedup_error *error)
{
    return CALL(clEnqueueFillBuffer, session->queue, buffer, &word, sizeof word, 0, bytes, 0, NULL,
                NULL);
}

bool opencl_write(struct opencl_session *session, cl_mem buffer, const void *from, size_t bytes,
                  struct speedup_error *error)
{
    /* A blocking write may return once the bytes are staged. */
    return CALL(clEnqueueWriteBuffer, session->queue, buffer, CL_TRUE, 0, bytes, from, 0, NULL,
                NULL) &&
           opencl_finish(session, error);
}

bool opencl_read(struct opencl_session *session, cl_mem buffer, void *to, size_t bytes,
                 struct speedup_error *error)
{
    return CALL(clEnqueueReadBuffer, session->queue, buffer, CL_TRUE, 0, bytes, to, 0, NULL, NULL);
}

bool opencl_finish(struct opencl_session *session, struct speedup_error *error)
{
    session->launches = 0;
    return CALL(clFinish, session->queue);
}
