#include "runner/noise/gpu.h"

#include <math.h>

void gpu_monitor_open(struct gpu_monitor *monitor, const struct machine *machine)
{
    for (size_t kind = 0; kind < device_kind_count && !monitor->device; kind++) {
        if (machine->devices[kind].count == 0 || !device_driver(&device_kinds[kind])->sensors)
            continue;
        monitor->device = machine->devices[kind].items;
        device_monitor_open(monitor->device, &monitor->sensors);
    }
}

/* The processes on the device now, other than those `known`. */
static struct device_processes list_others(const struct gpu_monitor *monitor,
                                           const struct device_processes *known)
{
    struct device_processes all = {0};
    struct device_processes others = {0};
    if (monitor->device)
        monitor->sensors.sensors->list_processes(&monitor->sensors, &all);
    for (size_t i = 0; i < all.count; i++)
        if (!device_processes_have(known, all.ids[i]))
            others.ids[others.count++] = all.ids[i];
    return others;
}

void gpu_monitor_expect_worker(struct gpu_monitor *monitor)
{
    monitor->earlier = list_others(monitor, &(struct device_processes){0});
}

/* Those that have left the device are dropped, so the list cannot overflow. */
void gpu_monitor_note_worker(struct gpu_monitor *monitor)
{
    const struct device_processes all = list_others(monitor, &(struct device_processes){0});
    struct device_processes workers = {0};
    for (size_t i = 0; i < all.count; i++)
        if (device_processes_have(&monitor->workers, all.ids[i]) ||
            !device_processes_have(&monitor->earlier, all.ids[i]))
            workers.ids[workers.count++] = all.ids[i];
    monitor->workers = workers;
}

void gpu_monitor_forget_workers(struct gpu_monitor *monitor)
{
    monitor->workers.count = 0;
}

struct disturbance gpu_monitor_read(const struct gpu_monitor *monitor, double seconds)
{
    struct disturbance disturbance = {0};
    if (!monitor->device)
        return disturbance;
    const struct device_sensors *sensors = monitor->sensors.sensors;
    const struct device_processes others = list_others(monitor, &monitor->workers);
    if (others.count > 0) {
        /* Contexts take turns, so another that wants all of the time gets half of it. */
        const double share = fmin(0.5, sensors->utilisation_by(&monitor->sensors, &others,
                                                               seconds + UTILISATION_SECONDS));
        disturbance_raise(&disturbance, share / (1 - share), CAUSE_GPU_USERS);
    }
    disturbance_raise(&disturbance, sensors->imposed_slowdown(&monitor->sensors), CAUSE_GPU_CLOCK);
    return disturbance;
}
