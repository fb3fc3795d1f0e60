/* The sensors of NVIDIA's GPUs, through its management library, which may be missing. */
#include "base/library.h"
#include "machine/device.h"

#include <math.h>
#include <time.h>

/* From nvml.h. The other reasons, such as being idle, do not slow a running kernel. */
enum {
    REASON_POWER_CAP = 0x04,
    REASON_HARDWARE_SLOWDOWN = 0x08,
    REASON_SYNC_BOOST = 0x10,
    REASON_SOFTWARE_THERMAL = 0x20,
    REASON_HARDWARE_THERMAL = 0x40,
    REASON_POWER_BRAKE = 0x80,
};

enum { NVML_NOT_SUPPORTED = 3, NVML_NO_PERMISSION = 4 };
enum { NVML_CLOCK_SM = 1 };

struct nvml_process {
    unsigned id;
    unsigned long long bytes;
    unsigned gpu_instance, compute_instance;
};

struct nvml_process_sample {
    unsigned id;
    unsigned long long microseconds; /* since 1970 */
    unsigned kernel_percent, memory_percent, encoder_percent, decoder_percent;
};

/* Each returns a status, which is 0 for success. All but the first four may be NULL. */
static struct {
    int (*init)(void);
    int (*driver_version)(char *version, unsigned size);
    int (*find_device)(const char *bus_id, void **device);
    int (*clock_reasons)(void *device, unsigned long long *reasons);
    int (*total_energy)(void *device, unsigned long long *millijoules);
    int (*utilisation)(void *device, unsigned percent[2]);
    int (*mig_mode)(void *device, unsigned *current, unsigned *pending);
    int (*processes)(void *device, unsigned *count, struct nvml_process *processes);
    int (*process_samples)(void *device, struct nvml_process_sample *samples, unsigned *count,
                           unsigned long long since);
    int (*clock)(void *device, int type, unsigned *megahertz);
    int (*highest_clock)(void *device, int type, unsigned *megahertz);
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
    (void)library_find(library, "nvmlDeviceGetComputeRunningProcesses_v3", &api.processes);
    (void)library_find(library, "nvmlDeviceGetProcessUtilization", &api.process_samples);
    (void)library_find(library, "nvmlDeviceGetClockInfo", &api.clock);
    (void)library_find(library, "nvmlDeviceGetMaxClockInfo", &api.highest_clock);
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

static unsigned long long clock_reasons(const struct device_monitor *monitor)
{
    unsigned long long reasons = 0;
    return monitor->handle && api.clock_reasons(monitor->handle, &reasons) == 0 ? reasons : 0;
}

static bool is_throttled(const struct device_monitor *monitor)
{
    return clock_reasons(monitor) &
           (REASON_POWER_CAP | REASON_HARDWARE_SLOWDOWN | REASON_SOFTWARE_THERMAL |
            REASON_HARDWARE_THERMAL | REASON_POWER_BRAKE);
}

/* The power supply brakes it, or it follows the slowest GPU of its group. Reading the clock takes a
 * millisecond, so that is done only then. */
static double imposed_slowdown(const struct device_monitor *monitor)
{
    unsigned now = 0;
    unsigned highest = 0;
    const bool is_known = clock_reasons(monitor) & (REASON_POWER_BRAKE | REASON_SYNC_BOOST) &&
                          api.clock && api.highest_clock &&
                          api.clock(monitor->handle, NVML_CLOCK_SM, &now) == 0 &&
                          api.highest_clock(monitor->handle, NVML_CLOCK_SM, &highest) == 0;
    return is_known && now > 0 ? (double)highest / now - 1 : 0;
}

static void list_processes(const struct device_monitor *monitor, struct device_processes *processes)
{
    struct nvml_process listed[MAX_DEVICE_PROCESSES];
    unsigned count = MAX_DEVICE_PROCESSES;
    if (!monitor->handle || !api.processes || api.processes(monitor->handle, &count, listed) != 0)
        return;
    for (unsigned i = 0; i < count && i < MAX_DEVICE_PROCESSES; i++)
        processes->ids[processes->count++] = listed[i].id;
}

/* NVML gives one sample for each process that has run kernels in that time. */
static double utilisation_by(const struct device_monitor *monitor,
                             const struct device_processes *processes, double last_seconds)
{
    struct nvml_process_sample samples[MAX_DEVICE_PROCESSES];
    unsigned count = MAX_DEVICE_PROCESSES;
    struct timespec now;
    if (!monitor->handle || !api.process_samples || clock_gettime(CLOCK_REALTIME, &now) != 0)
        return 0;
    const double since = (double)now.tv_sec + (double)now.tv_nsec / 1e9 - last_seconds;
    if (api.process_samples(monitor->handle, samples, &count,
                            (unsigned long long)(fmax(0, since) * 1e6)) != 0)
        return 0;
    double share = 0;
    for (unsigned i = 0; i < count && i < MAX_DEVICE_PROCESSES; i++)
        if (device_processes_have(processes, samples[i].id))
            share += samples[i].kernel_percent / 100.0;
    return share;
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

const struct device_sensors nvml_sensors = {
    .coverage = "NVIDIA's GPUs",
    .open = open_monitor,
    .is_throttled = is_throttled,
    .utilisation = utilisation,
    .list_processes = list_processes,
    .utilisation_by = utilisation_by,
    .imposed_slowdown = imposed_slowdown,
    .read_energy = read_energy,
};
