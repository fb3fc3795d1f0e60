#include "machine/gpu.h"

#include "base/library.h"
#include "machine/nvml.h"
#include "machine/probe.h"

/* From cuda.h, whose values never change. */
enum {
    ATTRIBUTE_MULTIPROCESSORS = 16,
    ATTRIBUTE_COMPUTE_MODE = 20,
    ATTRIBUTE_MAJOR = 75,
    ATTRIBUTE_MINOR = 76,
    MODE_PROHIBITED = 2,
    MODE_EXCLUSIVE_PROCESS = 3,
};

struct driver {
    int (*init)(unsigned flags);
    int (*version)(int *version);
    int (*error_text)(int status, const char **text);
    int (*device)(int *device, int ordinal);
    int (*name)(char *name, int size, int device);
    int (*bus_id)(char *id, int size, int device);
    int (*attribute)(int *value, int attribute, int device);
    int (*memory)(size_t *bytes, int device);
};

int gpu_cores_per_multiprocessor(int major, int minor)
{
    if (major == 3)
        return 192;
    if ((major == 6 && minor == 0) || major == 7 || (major == 8 && minor == 0))
        return 64;
    return 128; /* every other so far, and so the best guess for a newer one */
}

static bool load_driver(struct driver *driver)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    return library && library_find(library, "cuInit", &driver->init) &&
           library_find(library, "cuDriverGetVersion", &driver->version) &&
           library_find(library, "cuGetErrorString", &driver->error_text) &&
           library_find(library, "cuDeviceGet", &driver->device) &&
           library_find(library, "cuDeviceGetName", &driver->name) &&
           library_find(library, "cuDeviceGetPCIBusId", &driver->bus_id) &&
           library_find(library, "cuDeviceGetAttribute", &driver->attribute) &&
           library_find(library, "cuDeviceTotalMem_v2", &driver->memory);
}

static void set_absent(struct gpu *gpu, const char *why)
{
    *gpu = (struct gpu){0};
    (void)snprintf(gpu->why_absent, sizeof gpu->why_absent, "no GPU: %s", why);
}

/* Each returns the driver's status: 0 for success. */
static int add_board(const struct driver *driver, struct gpu *gpu, int *device)
{
    struct gpu_board *board = &gpu->boards[gpu->board_count];
    int status = driver->device(device, (int)gpu->board_count);
    status = status ? status : driver->name(board->name, sizeof board->name, *device);
    status = status ? status : driver->bus_id(board->bus_id, sizeof board->bus_id, *device);
    gpu->board_count += status == 0;
    return status;
}

static int query(const struct driver *driver, struct gpu *gpu)
{
    int device = 0;
    int version = 0;
    int mode = 0;
    size_t memory = 0;
    int status = driver->init(0);
    status = status ? status : add_board(driver, gpu, &device);
    status = status ? status : driver->attribute(&gpu->major, ATTRIBUTE_MAJOR, device);
    status = status ? status : driver->attribute(&gpu->minor, ATTRIBUTE_MINOR, device);
    status = status ? status
                    : driver->attribute(&gpu->multiprocessors, ATTRIBUTE_MULTIPROCESSORS, device);
    status = status ? status : driver->attribute(&mode, ATTRIBUTE_COMPUTE_MODE, device);
    status = status ? status : driver->memory(&memory, device);
    status = status ? status : driver->version(&version);
    if (status != 0)
        return status;

    if (mode == MODE_PROHIBITED) {
        set_absent(gpu, "its compute mode prohibits all use");
        return 0;
    }
    while (gpu->board_count < GPU_MOST_BOARDS && add_board(driver, gpu, &device) == 0)
        continue;
    gpu->is_exclusive = mode == MODE_EXCLUSIVE_PROCESS;
    gpu->memory_bytes = (double)memory;
    gpu->cuda_cores = gpu->multiprocessors * gpu_cores_per_multiprocessor(gpu->major, gpu->minor);
    struct nvml nvml;
    nvml_open(gpu->boards[0].bus_id, &nvml);
    (void)snprintf(gpu->driver, sizeof gpu->driver, "%.48s%sCUDA %d.%d", nvml.driver_version,
                   *nvml.driver_version ? ", " : "", version / 1000, version % 1000 / 10);
    return 0;
}

bool gpu_report(struct speedup_error *error)
{
    struct gpu gpu = {.is_present = true};
    struct driver driver;
    if (load_driver(&driver)) {
        const int status = query(&driver, &gpu);
        const char *why = NULL;
        if (status != 0)
            set_absent(&gpu, driver.error_text(status, &why) == 0 ? why : "the driver failed");
    } else {
        set_absent(&gpu, "the NVIDIA driver is not installed");
    }
    return probe_reply(&gpu, sizeof gpu, error);
}

bool gpu_probe(const char *const *environment, struct gpu *gpu, struct speedup_error *error)
{
    bool has_replied = false;
    if (!probe_ask(GPU_PROBE_COMMAND, environment, gpu, sizeof *gpu, &has_replied, error))
        return false;
    if (!has_replied)
        set_absent(gpu, "the NVIDIA driver crashed or hung when asked");
    return true;
}
