/* What this process may really use: CPUs, memory and devices. */
#ifndef MACHINE_MACHINE_H
#define MACHINE_MACHINE_H

#include "base/isa.h"
#include "machine/affinity.h"
#include "machine/device.h"

/* Two CPUs have something in common if they agree in its number. */
struct cpu {
    uint16_t core;
    uint16_t kind;  /* of its core, from 0 for the fastest */
    uint16_t group; /* its kind, place within its core, L3 cache and memory: a case may take any */
};

/* The processors, and the order in which threads fill them. */
struct topology {
    char model[128];
    int packages, cores, hardware_threads, numa_nodes;
    double l1d_bytes, l2_bytes, l3_bytes; /* of the first core; 0 if unknown */
    char core_kinds[256];                 /* such as "2 cores x 2 threads + 4 cores x 1 thread" */

    /* The allowed CPUs: one of each core, faster kinds first, and only then their SMT siblings. */
    unsigned order[MAX_CPUS];
    int allowed_count;
    int alike_count; /* how many at its start are of one group */

    struct cpu cpus[MAX_CPUS]; /* the allowed ones, by number */
    unsigned highest_cpu;
    int kind_count;
};

struct machine {
    struct topology topology;
    double cpu_quota; /* in CPUs; 0 for none */
    int usable_cpus;  /* within the affinity mask and the quota */
    int nodes;        /* of the Slurm allocation that this is in; else 1 */
    double memory_bytes;
    enum isa_level isa;
    struct device_list devices[MAX_DEVICE_KINDS]; /* by kind */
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

/* ---- The parts of machine_read_host ---------------------------------------------------------- */

/* Tests leave `allowed` NULL, to get all of a machine that HWLOC_SYNTHETIC or HWLOC_XMLFILE
 * describes. Otherwise those are ignored. */
bool topology_read(const struct cpu_mask *allowed, struct topology *topology,
                   struct speedup_error *error);

/* What control groups allow this process, which neither hwloc nor the affinity mask shows. */
struct cgroup_limits {
    double cpu_quota;    /* in CPUs; 0 for no limit */
    double memory_bytes; /* the same */
};

/* Reads cgroup v1 and v2 under `root`. */
struct cgroup_limits cgroup_read_limits(const char *root);

/* The first line of one of the kernel's small files, without its end. Longer lines are cut. */
enum { SYSFS_LINE_SIZE = 128, SYSFS_FILE_BYTES = 1 << 16 };
bool sysfs_read(const char *path, char line[SYSFS_LINE_SIZE], struct speedup_error *error);

#endif
