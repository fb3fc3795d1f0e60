/* The sensors of NVIDIA's GPUs, through its management library, which may be missing. */
#include "base/library.h"
#include "machine/device.h"

/* From nvml.h. The other reasons, such as being idle, do not slow a running kernel. */
enum {
    REASON_POWER_CAP = 0x04,
    REASON_HARDWARE_SLOWDOWN = 0x08,
    REASON_SOFTWARE_THERMAL = 0x20,
    REASON_HARDWARE_THERMAL = 0x40,
    REASON_POWER_BRAKE = 0x80,
};

enum { NVML_NOT_SUPPORTED = 3, NVML_NO_PERMISSION = 4 };

/* Each returns a status, which is 0 for success. The last three may be NULL. */
static struct {
    int (*init)(void);
    int (*driver_version)(char *version, unsigned size);
    int (*find_device)(const char *bus_id, void **device);
    int (*clock_reasons)(void *device, unsigned long long *reasons);
    int (*total_energy)(void *device, unsigned long long *millijoules);
    int (*utilisation)(void *device, unsigned percent[2]);
    int (*mig_mode)(void *device, unsigned *current, unsigned *pending);
} api;

/* The library stays loaded until the process ends. */
static bool load(void)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return false;
    (void)library_find(library, "nvmlDeviceGetTotalEnergyConsumption", &api.total_energy);
    (void)library_find(library, "nvmlDeviceGetUtilizationRates", &api.utilisation);
    (void)library_find(library, "nvmlDeviceGetMigMode", &api.mig_mode);
    return library_find(library, "nvmlInit_v2", &api.init) &&
           library_find(library, "nvmlSystemGetDriverVersion", &api.driver_version) &&
           library_find(library, "nvmlDeviceGetHandleByPciBusId_v2", &api.find_device) &&
           (library_find(library, "nvmlDeviceGetCurrentClocksEventReasons", &api.clock_reasons) ||
            library_find(library, "nvmlDeviceGetCurrentClocksThrottleReasons",
                         &api.clock_reasons)) &&
           api.init() == 0;
}

const char *nvml_driver_version(void)
{
    static char version[80];
    return load() && api.driver_version(version, sizeof version) == 0 ? version : "";
}

/* Leaves the handle NULL if NVML is missing, or does not see the device. */
static void open_monitor(const struct device *device, struct device_monitor *monitor)
{
    unsigned current = 0;
    unsigned pending = 0;
    if (!load() || api.find_device(device->bus_id, &monitor->handle) != 0)
        monitor->handle = NULL;
    monitor->is_partitioned = monitor->handle && api.mig_mode &&
                              api.mig_mode(monitor->handle, &current, &pending) == 0 && current;
}

static bool is_throttled(const struct device_monitor *monitor)
{
    unsigned long long reasons = 0;
    return monitor->handle && api.clock_reasons(monitor->handle, &reasons) == 0 &&
           (reasons & (REASON_POWER_CAP | REASON_HARDWARE_SLOWDOWN | REASON_SOFTWARE_THERMAL |
                       REASON_HARDWARE_THERMAL | REASON_POWER_BRAKE));
}

static double utilisation(const struct device_monitor *monitor)
{
    unsigned percent[2] = {0}; /* of kernels, and of memory */
    return monitor->handle && api.utilisation && api.utilisation(monitor->handle, percent) == 0
               ? percent[0] / 100.0
               : 0;
}

/* What the whole board has used since the driver was loaded. */
static bool read_energy(const struct device_monitor *monitor, double *joules,
                        struct speedup_error *error)
{
    if (!monitor->handle)
        return SPEEDUP_FAIL(error, "NVML (libnvidia-ml.so.1) is missing, or does not see the GPU");
    if (monitor->is_partitioned)
        return SPEEDUP_FAIL(error, "the GPU is a MIG slice, and NVML counts only the whole board");
    unsigned long long millijoules = 0;
    const int status =
        api.total_energy ? api.total_energy(monitor->handle, &millijoules) : NVML_NOT_SUPPORTED;
    if (status == NVML_NOT_SUPPORTED)
        return SPEEDUP_FAIL(error, "NVML has no energy counter for this GPU");
    if (status == NVML_NO_PERMISSION)
        return SPEEDUP_FAIL(error, "NVML does not let this user read the energy counter");
    *joules = (double)millijoules / 1e3;
    return status == 0 || SPEEDUP_FAIL(error, "NVML's energy counter gave error %d", status);
}

const struct device_sensors nvml_sensors = {"NVIDIA's GPUs", open_monitor, is_throttled,
                                            utilisation, read_energy};
