#include "machine/device.h"

#include "base/error.h"
#include "base/file.h"

#include <fcntl.h>
#include <unistd.h>

extern const struct device_driver cuda_driver, opencl_driver;

/* In the order of device_kinds. */
static const struct device_driver *const drivers[MAX_DEVICE_KINDS] = {&cuda_driver, &opencl_driver};

enum { PROBE_SECONDS = 120 };

const struct device_driver *device_driver(const struct device_kind *kind)
{
    return drivers[device_kind_index(kind)];
}

static void set_absent(struct device_list *devices, const char *why)
{
    *devices = (struct device_list){0};
    (void)snprintf(devices->why_absent, sizeof devices->why_absent, "%.255s", why);
}

/* The reply is read after the child has ended, so it must fit in a pipe. */
bool device_probe_start(struct device_probe *probe, const struct device_kind *kind,
                        const char *const *environment, struct speedup_error *error)
{
    int channel[2];
    if (pipe2(channel, O_CLOEXEC | O_NONBLOCK) != 0)
        return FAIL_ERRNO(error, "cannot probe the devices");
    const struct process_options options = {
        .arguments = (const char *const[]){PROCESS_SELF, DEVICE_PROBE_COMMAND, kind->name, NULL},
        .environment = environment,
        .channel = channel[1],
    };
    *probe = (struct device_probe){kind, .reply = channel[0]};
    const bool ok = process_start(&options, &probe->process, error);
    (void)close(channel[1]);
    if (!ok)
        (void)close(channel[0]);
    return ok;
}

void device_probe_finish(struct device_probe *probe, struct device_list *devices)
{
    (void)process_await(&probe->process, PROBE_SECONDS);
    process_finish(&probe->process);
    if (read(probe->reply, devices, sizeof *devices) != (ssize_t)sizeof *devices)
        set_absent(devices, device_driver(probe->kind)->why_silent);
    (void)close(probe->reply);
}

bool device_probe(const struct device_kind *kind, const char *const *environment,
                  struct device_list *devices, struct speedup_error *error)
{
    struct device_probe probe;
    if (!device_probe_start(&probe, kind, environment, error))
        return false;
    device_probe_finish(&probe, devices);
    return true;
}

bool device_probe_serve(const char *name, struct speedup_error *error)
{
    const struct device_kind *kind = device_kind_find(name);
    if (!kind)
        return SPEEDUP_FAIL(error, "unknown kind of device '%.200s'", name);
    struct device_list devices = {0};
    struct speedup_error why;
    if (!device_driver(kind)->list(&devices, &why))
        set_absent(&devices, why.message);
    for (size_t i = 0; i < devices.count; i++)
        devices.items[i].kind = device_kind_index(kind);
    return file_write_all(PROCESS_CHANNEL, &devices, sizeof devices) ||
           FAIL_ERRNO(error, "cannot report the devices");
}

void device_monitor_open(const struct device *device, struct device_monitor *monitor)
{
    if (monitor->sensors)
        return;
    monitor->sensors = drivers[device->kind]->sensors;
    if (monitor->sensors)
        monitor->sensors->open(device, monitor);
}

bool device_is_throttled(const struct device_monitor *monitor)
{
    return monitor->sensors && monitor->sensors->is_throttled(monitor);
}
