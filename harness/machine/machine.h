/* What this process may really use: CPUs, memory and devices. */
#ifndef MACHINE_MACHINE_H
#define MACHINE_MACHINE_H

#include "base/isa.h"
#include "machine/device.h"
#include "machine/gpu.h"
#include "machine/topology.h"

struct machine {
    struct topology topology;
    double cpu_quota; /* in CPUs; 0 for none */
    int usable_cpus;  /* within the affinity mask and the quota */
    int nodes;        /* of the Slurm allocation that this is in; else 1 */
    double memory_bytes;
    enum isa_level isa;
    struct device_list devices[MAX_DEVICE_KINDS]; /* by kind */
    struct gpu gpu;
    struct opencl_survey opencl;
};

/* Everything but the devices. `root` is where /proc and /sys are read: "" outside tests. */
bool machine_read_host(const char *root, struct machine *machine, struct speedup_error *error);

bool machine_read(struct machine *machine, struct speedup_error *error);

static inline const struct device_list *machine_devices(const struct machine *machine,
                                                        const struct device_kind *kind)
{
    return &machine->devices[device_kind_index(kind)];
}

/* Why it has no device of a kind. NULL if it has one, or if `kind` is NULL. */
const char *machine_why_no_device(const struct machine *machine, const struct device_kind *kind);

/* The device that a back end's cases are given. NULL unless backend_takes_device, and zeroed if
 * the machine has none. */
const struct device *machine_device_for(const struct machine *machine,
                                        const struct backend *backend);

/* Whether a device that cases are given admits only one process at a time. */
bool machine_has_exclusive_device(const struct machine *machine);

/* The field of that name in speedup_case, which the cases of all back ends get. */
int machine_cuda_cores(const struct machine *machine);

#endif
