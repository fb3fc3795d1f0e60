#include "model/backend.h"

#include "base/name.h"

#include <string.h>

enum { CUDA, OPENCL };

const struct device_kind device_kinds[] = {
    [CUDA] = {"cuda", "CUDA", "the GPU", .cores = "CUDA cores", .memory = "GPU memory",
              .hardware_keys = {"gpu", "gpu_capability", "gpu_multiprocessors", "cuda_cores"},
              .name_key = "gpu"},
    [OPENCL] = {"opencl", "OpenCL", "their device", .is_chosen_by_case = true,
                .hardware_keys = {"opencl_device_*"}, .usage_key = "uses_opencl"},
};

const size_t device_kind_count = SPEEDUP_COUNT(device_kinds);
_Static_assert(SPEEDUP_COUNT(device_kinds) <= MAX_DEVICE_KINDS, "raise MAX_DEVICE_KINDS");

static const struct backend backends[] = {
    {"serial", .is_serial = true, .hue = 1},
    {"openmp", .has_team = true, .hue = 2},
    {"cuda", .device = &device_kinds[CUDA], .hue = 3},
    {"opencl", .device = &device_kinds[OPENCL], .hue = 0},
    {"openmpi", .hue = 0}, /* here only so that it is not taken for a misspelling */
    {"", .hue = 0},
};

static const struct backend *const other = &backends[SPEEDUP_COUNT(backends) - 1];

const struct device_kind *device_kind_find(const char *name)
{
    for (size_t i = 0; i < device_kind_count; i++)
        if (strcmp(device_kinds[i].name, name) == 0)
            return &device_kinds[i];
    return NULL;
}

static bool has_backend(const char *name, const char *backend)
{
    const size_t length = strcspn(name, "/");
    return strlen(backend) == length && strncmp(backend, name, length) == 0;
}

bool implementation_backend(const char *name, const struct backend **backend,
                            struct speedup_error *error)
{
    for (*backend = backends; *backend != other; ++*backend)
        if (has_backend(name, (*backend)->name))
            break;
    return !has_backend(name, "") ||
           SPEEDUP_FAIL(error, "implementation '%.200s' must be backend or backend/variant", name);
}

const char *implementation_near_backend(const char *name)
{
    char own[32];
    (void)snprintf(own, sizeof own, "%.*s", (int)strcspn(name, "/"), name);
    const char *near = NULL;
    for (const struct backend *backend = backends; backend != other; backend++) {
        if (strcmp(own, backend->name) == 0)
            return NULL;
        if (!near && name_is_near(own, backend->name))
            near = backend->name;
    }
    return near;
}

bool implementation_offloads(const char *name)
{
    static const char *const models[] = {"gpu", "hip", "rocm", "sycl", "vulkan"};
    for (size_t i = 0; i < SPEEDUP_COUNT(models); i++)
        if (has_backend(name, models[i]))
            return true;
    return false;
}

const char *implementation_variant(const char *name)
{
    const char *slash = strchr(name, '/');
    return slash ? slash + 1 : "";
}

size_t backend_position(const struct backend *backend)
{
    return (size_t)(backend - backends);
}
