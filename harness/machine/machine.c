#include "machine/machine.h"

#include "base/error.h"
#include "base/file.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

bool sysfs_read(const char *path, char line[SYSFS_LINE_SIZE], struct speedup_error *error)
{
    struct buffer text = {0};
    const bool ok = file_read(path, SYSFS_FILE_BYTES, &text, error);
    (void)snprintf(line, SYSFS_LINE_SIZE, "%.*s", (int)strcspn(buffer_text(&text), "\n"),
                   buffer_text(&text));
    buffer_free(&text);
    return ok;
}

static bool read_memory(double cgroup_limit, double *bytes, struct speedup_error *error)
{
    const long pages = sysconf(_SC_PHYS_PAGES);
    const long page_bytes = sysconf(_SC_PAGESIZE);
    struct rlimit address_space;
    if (pages < 0 || page_bytes < 0 || getrlimit(RLIMIT_AS, &address_space) != 0)
        return FAIL_ERRNO(error, "cannot tell how much memory there is");
    *bytes = fmin((double)pages * (double)page_bytes, (double)address_space.rlim_cur);
    if (cgroup_limit > 0)
        *bytes = fmin(*bytes, cgroup_limit);
    return true;
}

bool machine_read_host(const char *root, struct machine *machine, struct speedup_error *error)
{
    const struct cgroup_limits limits = cgroup_read_limits(root);
    *machine = (struct machine){.cpu_quota = limits.cpu_quota};
    if (!topology_read(*root ? NULL : affinity_at_start(), &machine->topology, error))
        return false;

    const char *nodes = getenv("SLURM_JOB_NUM_NODES");
    int64_t count = 0;
    machine->nodes = nodes && number_parse_integer(nodes, &count) && count > 0 && count < INT_MAX
                         ? (int)count
                         : 1;
    machine->usable_cpus = machine->topology.allowed_count;
    if (limits.cpu_quota > 0 && limits.cpu_quota < machine->usable_cpus)
        machine->usable_cpus = (int)fmax(1, floor(limits.cpu_quota));
    return read_memory(limits.memory_bytes, &machine->memory_bytes, error) &&
           isa_select(&machine->isa, error);
}

bool machine_read(struct machine *machine, struct speedup_error *error)
{
    /* A vendor's library takes tenths of a second to start, so all start side by side. */
    struct device_probe probes[MAX_DEVICE_KINDS];
    size_t started = 0;
    while (started < device_kind_count &&
           device_probe_start(&probes[started], &device_kinds[started], NULL, error))
        started++;
    const bool ok = started == device_kind_count && machine_read_host("", machine, error);
    for (size_t i = 0; i < started; i++)
        device_probe_finish(&probes[i], &machine->devices[i]);
    return ok;
}

const char *machine_why_no_device(const struct machine *machine, const struct device_kind *kind)
{
    const struct device_list *devices = kind ? machine_devices(machine, kind) : NULL;
    return devices && devices->count == 0 ? devices->why_absent : NULL;
}

const struct device *machine_device_for(const struct machine *machine,
                                        const struct backend *backend)
{
    return backend_takes_device(backend) ? machine_devices(machine, backend->device)->items : NULL;
}

bool machine_has_exclusive_device(const struct machine *machine)
{
    for (size_t i = 0; i < device_kind_count; i++)
        if (machine->devices[i].items[0].is_exclusive)
            return true;
    return false;
}

int machine_cuda_cores(const struct machine *machine)
{
    return machine_devices(machine, device_kind_find("cuda"))->items[0].processors;
}
