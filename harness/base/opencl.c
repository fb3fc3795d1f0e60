#include "base/opencl.h"

#include "base/error.h"
#include "base/library.h"
#include "base/number.h"

#include <stdlib.h>

enum { MAX_PLATFORMS = 16 };

struct opencl_functions opencl;

static bool open_loader(void)
{
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
#define FIND(name) &&library_find(library, #name, &opencl.name)
    return library OPENCL_FUNCTIONS(FIND);
}

/* Texts have no limit on their length. The caller frees it; NULL on failure. */
static char *ask_text(cl_device_id device, cl_device_info what)
{
    size_t size = 0;
    if (opencl.clGetDeviceInfo(device, what, 0, NULL, &size) != CL_SUCCESS)
        return NULL;
    char *text = calloc(size + 1, 1);
    if (text && opencl.clGetDeviceInfo(device, what, size, text, NULL) == CL_SUCCESS)
        return text;
    free(text);
    return NULL;
}

#define ASK(what, value) \
    (opencl.clGetDeviceInfo(device->id, what, sizeof(value), &(value), NULL) == CL_SUCCESS)

static void describe_extensions(struct opencl_device *device, const char *extensions)
{
    enum { COMPUTE_CAPABILITY_MAJOR_NV = 0x4000, FIRST_WITH_LOP3 = 5 };
    enum { MAX_WORK_GROUP_SIZE_AMD = 0x4031 };
    cl_uint major = 0;
    size_t threads = 0;
    device->has_ptx = strstr(extensions, "cl_nv_device_attribute_query") &&
                      ASK(COMPUTE_CAPABILITY_MAJOR_NV, major) && major >= FIRST_WITH_LOP3;
    /* AMD's driver gives its preferred size where the standard asks for the largest. */
    if (strstr(extensions, "cl_amd_device_attribute_query") &&
        ASK(MAX_WORK_GROUP_SIZE_AMD, threads))
        device->max_threads = (int)threads;
}

static bool describe_texts(struct opencl_device *device)
{
    char *name = ask_text(device->id, CL_DEVICE_NAME);
    char *driver = ask_text(device->id, CL_DRIVER_VERSION);
    char *extensions = ask_text(device->id, CL_DEVICE_EXTENSIONS);
    const bool ok = name && driver && extensions;
    if (ok) {
        (void)snprintf(device->name, sizeof device->name, "%s", name);
        (void)snprintf(device->driver, sizeof device->driver, "%s", driver);
        describe_extensions(device, extensions);
    }
    free(name);
    free(driver);
    free(extensions);
    return ok;
}

/* A simulator claims to be of every type, and is run by the CPU. */
static const char *type_name(cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_CPU)
        return "cpu";
    if (type & CL_DEVICE_TYPE_GPU)
        return "gpu";
    return type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "other";
}

static bool describe_device(struct opencl_device *device)
{
    cl_device_type type = 0;
    cl_bool is_little_endian = CL_FALSE;
    cl_uint units = 0;
    cl_uint float_vector = 0;
    size_t threads = 0;
    cl_ulong local = 0;
    cl_ulong memory = 0;
    cl_ulong buffer = 0;
    if (!describe_texts(device) || !ASK(CL_DEVICE_TYPE, type) ||
        !ASK(CL_DEVICE_ENDIAN_LITTLE, is_little_endian) ||
        !ASK(CL_DEVICE_MAX_COMPUTE_UNITS, units) ||
        !ASK(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, float_vector) ||
        !ASK(CL_DEVICE_MAX_WORK_GROUP_SIZE, threads) || !ASK(CL_DEVICE_LOCAL_MEM_SIZE, local) ||
        !ASK(CL_DEVICE_GLOBAL_MEM_SIZE, memory) || !ASK(CL_DEVICE_MAX_MEM_ALLOC_SIZE, buffer))
        return false;
    (void)snprintf(device->type, sizeof device->type, "%s", type_name(type));
    device->is_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
    device->is_little_endian = is_little_endian;
    device->compute_units = (int)units;
    device->usual_threads = (int)threads;
    if (device->max_threads < device->usual_threads)
        device->max_threads = device->usual_threads;
    device->float_vector = (int)float_vector;
    device->local_bytes = (size_t)local;
    device->memory_bytes = (double)memory;
    device->max_buffer_bytes = (double)buffer;
    return true;
}

/* One vendor's broken driver must not hide the others' devices, so it is passed over. */
static void add_devices(cl_platform_id platform, struct opencl_devices *devices)
{
    char name[1024];
    cl_device_id ids[OPENCL_MAX_DEVICES];
    cl_uint count = 0;
    if (opencl.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL) !=
            CL_SUCCESS ||
        opencl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, OPENCL_MAX_DEVICES, ids, &count) !=
            CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < OPENCL_MAX_DEVICES && devices->count < OPENCL_MAX_DEVICES;
         i++) {
        struct opencl_device *device = &devices->items[devices->count];
        *device = (struct opencl_device){.id = ids[i]};
        (void)snprintf(device->platform, sizeof device->platform, "%.95s", name);
        devices->count += describe_device(device);
    }
}

bool opencl_list_devices(struct opencl_devices *devices, struct speedup_error *error)
{
    devices->count = 0;
    if (!open_loader())
        return SPEEDUP_SKIP(error, "no OpenCL: its loader, libOpenCL.so.1, is not installed");
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (opencl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS || count == 0)
        return SPEEDUP_SKIP(error, "no OpenCL device: no vendor's driver is registered");
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
        add_devices(platforms[i], devices);
    return devices->count > 0 || SPEEDUP_SKIP(error, "no OpenCL device: the drivers found none");
}

static bool is_wanted(const struct opencl_device *device, size_t position, const char *wanted)
{
    int64_t number = 0;
    if (!wanted)
        return strcmp(device->type, "gpu") == 0;
    /* A number past any list is part of a name, such as 4090. */
    if (number_parse_integer(wanted, &number) && number < OPENCL_MAX_DEVICES)
        return number == (int64_t)position;
    return strcasestr(device->name, wanted) || strcasestr(device->platform, wanted);
}

bool opencl_choose_device(const struct opencl_devices *devices, const char *wanted, size_t *number,
                          struct speedup_error *error)
{
    for (*number = 0; *number < devices->count; ++*number)
        if (is_wanted(&devices->items[*number], *number, wanted))
            return true;
    *number = 0;
    if (!wanted)
        return true;
    speedup_set_error(error, NULL, true, "no OpenCL device matches '%.200s'; there is", wanted);
    for (size_t i = 0; i < devices->count; i++)
        error_append(error, "%s %zu: %s", i ? "," : "", i, devices->items[i].name);
    return false;
}
