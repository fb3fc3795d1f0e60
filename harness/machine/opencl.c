/* The OpenCL devices of all vendors, from the loader that the workloads use too. */
#include "base/opencl.h"
#include "machine/device.h"

_Static_assert((int)OPENCL_MAX_DEVICES <= (int)MAX_DEVICES, "a device_list must hold them all");

static bool list(struct device_list *devices, struct speedup_error *error)
{
    struct opencl_devices found;
    if (!opencl_list_devices(&found, error))
        return false;
    for (const struct opencl_device *each = found.items; each < found.items + found.count; each++) {
        struct device *device = &devices->items[devices->count++];
        (void)snprintf(device->name, sizeof device->name, "%s", each->name);
        (void)snprintf(device->type, sizeof device->type, "%s", each->type);
        (void)snprintf(device->platform, sizeof device->platform, "%s", each->platform);
        (void)snprintf(device->driver, sizeof device->driver, "%s", each->driver);
        device->compute_units = each->compute_units;
    }
    return true;
}

static bool describe(const struct device_list *devices, struct provenance *provenance,
                     struct speedup_error *error)
{
    for (size_t i = 0; i < devices->count; i++) {
        const struct device *device = &devices->items[i];
        char key[48];
        (void)snprintf(key, sizeof key, "opencl_device_%zu", i);
        if (!provenance_set(provenance, error, key, "%s (%s, %d compute units; %s, driver %s)",
                            device->name, device->type, device->compute_units, device->platform,
                            device->driver))
            return false;
    }
    return devices->count > 0 ||
           provenance_set(provenance, error, "opencl_unavailable", "%s", devices->why_absent);
}

const struct device_driver opencl_driver = {
    .list = list,
    .why_silent = "no OpenCL device: a driver crashed or hung when asked",
    .describe = describe,
};
