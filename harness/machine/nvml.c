#include "machine/nvml.h"

#include "base/library.h"

/* From nvml.h. The other reasons, such as being idle, do not slow a running kernel. */
enum {
    REASON_POWER_CAP = 0x04,
    REASON_HARDWARE_SLOWDOWN = 0x08,
    REASON_SOFTWARE_THERMAL = 0x20,
    REASON_HARDWARE_THERMAL = 0x40,
    REASON_POWER_BRAKE = 0x80,
};

enum { NVML_NOT_SUPPORTED = 3, NVML_NO_PERMISSION = 4 };

static bool is_in_mig_mode(void *library, void *device)
{
    int (*mig_mode)(void *device, unsigned *current, unsigned *pending) = NULL;
    unsigned current = 0;
    unsigned pending = 0;
    return library_find(library, "nvmlDeviceGetMigMode", &mig_mode) &&
           mig_mode(device, &current, &pending) == 0 && current != 0;
}

void nvml_open(const char *bus_id, struct nvml *nvml)
{
    *nvml = (struct nvml){0};
    int (*init)(void) = NULL;
    int (*driver_version)(char *version, unsigned size) = NULL;
    int (*find_device)(const char *bus_id, void **device) = NULL;

    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    const bool is_loaded =
        library && library_find(library, "nvmlInit_v2", &init) &&
        library_find(library, "nvmlSystemGetDriverVersion", &driver_version) &&
        library_find(library, "nvmlDeviceGetHandleByPciBusId_v2", &find_device) &&
        (library_find(library, "nvmlDeviceGetCurrentClocksEventReasons", &nvml->clock_reasons) ||
         library_find(library, "nvmlDeviceGetCurrentClocksThrottleReasons", &nvml->clock_reasons));
    if (!is_loaded || init() != 0)
        return;
    if (driver_version(nvml->driver_version, sizeof nvml->driver_version) != 0)
        nvml->driver_version[0] = '\0';
    if (find_device(bus_id, &nvml->device) != 0)
        nvml->device = NULL;
    (void)library_find(library, "nvmlDeviceGetTotalEnergyConsumption", &nvml->total_energy);
    (void)library_find(library, "nvmlDeviceGetUtilizationRates", &nvml->utilisation);
    nvml->is_partitioned = nvml->device && is_in_mig_mode(library, nvml->device);
}

bool nvml_is_throttled(const struct nvml *nvml)
{
    unsigned long long reasons = 0;
    return nvml->device && nvml->clock_reasons(nvml->device, &reasons) == 0 &&
           (reasons & (REASON_POWER_CAP | REASON_HARDWARE_SLOWDOWN | REASON_SOFTWARE_THERMAL |
                       REASON_HARDWARE_THERMAL | REASON_POWER_BRAKE));
}

double nvml_utilisation(const struct nvml *nvml)
{
    unsigned percent[2] = {0}; /* of kernels, and of memory */
    return nvml->device && nvml->utilisation && nvml->utilisation(nvml->device, percent) == 0
               ? percent[0] / 100.0
               : 0;
}

bool nvml_read_energy(const struct nvml *nvml, double *joules, struct speedup_error *error)
{
    if (!nvml->device)
        return SPEEDUP_FAIL(error, "NVML (libnvidia-ml.so.1) is missing, or does not see the GPU");
    if (nvml->is_partitioned)
        return SPEEDUP_FAIL(error, "the GPU is a MIG slice, and NVML counts only the whole board");
    unsigned long long millijoules = 0;
    const int status =
        nvml->total_energy ? nvml->total_energy(nvml->device, &millijoules) : NVML_NOT_SUPPORTED;
    if (status == NVML_NOT_SUPPORTED)
        return SPEEDUP_FAIL(error, "NVML has no energy counter for this GPU");
    if (status == NVML_NO_PERMISSION)
        return SPEEDUP_FAIL(error, "NVML does not let this user read the energy counter");
    *joules = (double)millijoules / 1e3;
    return status == 0 || SPEEDUP_FAIL(error, "NVML's energy counter gave error %d", status);
}
