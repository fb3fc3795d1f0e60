/* Which devices did a case's work, and so whose energy is the case's. A program can choose its own
 * devices, and several, so their utilisation is watched too. */
#include "base/clock.h"
#include "runner/meters/energy.h"

#include <string.h>

/* A desktop alone keeps its GPU busy for a few per cent of the time. */
static const double desktop_utilisation = 0.1;

static const double polling_seconds = 0.05;

/* The first kind with sensors that the machine has. Without any, the first gives the reason. */
const struct device_kind *attribution_metered_kind(const struct machine *machine)
{
    const struct device_kind *first = NULL;
    for (size_t i = 0; i < device_kind_count; i++) {
        if (!device_driver(&device_kinds[i])->sensors)
            continue;
        if (machine->devices[i].count > 0)
            return &device_kinds[i];
        first = first ? first : &device_kinds[i];
    }
    return first;
}

static bool has_only_cpus(const struct device_list *devices)
{
    for (size_t i = 0; i < devices->count; i++)
        if (strcmp(devices->items[i].type, "cpu") != 0)
            return false;
    return devices->count > 0;
}

enum compute_target attribution_target(const struct machine *machine, const char *implementation,
                                       const struct backend *backend)
{
    if (backend->is_serial || backend->has_team)
        return TARGET_CPU;
    if (!backend->device)
        return implementation_offloads(implementation) ? TARGET_ANY_GPU : TARGET_UNKNOWN;
    if (backend->device == attribution_metered_kind(machine))
        return TARGET_METERED_GPU;
    return has_only_cpus(machine_devices(machine, backend->device)) ? TARGET_CPU : TARGET_ANY_GPU;
}

static bool comes_to_rest(const struct device_monitor *monitor, double at_rest)
{
    const int64_t start = clock_nanoseconds();
    while (monitor->sensors->utilisation(monitor) > at_rest) {
        if (clock_seconds_since(start) > 2 * UTILISATION_SECONDS)
            return false;
        clock_sleep(polling_seconds);
    }
    return true;
}

/* A device that is also busy before or after the case works for somebody else. */
static bool was_busy_for_case(const struct energy_counter *counter, double at_rest)
{
    return counter->utilisation > at_rest && counter->idle_utilisation <= at_rest &&
           comes_to_rest(&counter->monitor, at_rest);
}

struct counter_set attribution_find(enum compute_target target, const char *device_name,
                                    const struct counter_set *usable)
{
    const bool is_metered = target == TARGET_METERED_GPU;
    struct counter_set named = {0};
    struct counter_set busy = {0};
    if (usable->count <= 1 && (is_metered || target == TARGET_CPU))
        return is_metered ? *usable : busy;
    for (size_t i = 0; device_name && i < usable->count; i++)
        if (strcmp(usable->items[i]->device.name, device_name) == 0)
            named.items[named.count++] = usable->items[i];
    if (named.count == 1)
        return named;
    for (size_t i = 0; i < usable->count; i++)
        if (was_busy_for_case(usable->items[i], is_metered ? 0 : desktop_utilisation))
            busy.items[busy.count++] = usable->items[i];
    return is_metered && busy.count == 0 ? (struct counter_set){{usable->items[0]}, 1} : busy;
}
