/* Devices as plain values, and the drivers that find, describe and monitor each kind of them.
 * A driver loads its vendor's library at run time, so the program starts without any. */
#ifndef MACHINE_DEVICE_H
#define MACHINE_DEVICE_H

#include "base/process.h"
#include "model/backend.h"
#include "results/provenance.h"

enum { MAX_DEVICES = 32 }; /* of one kind */

/* It holds no pointer, so it can be sent to another process. A driver fills in what it knows. */
struct device {
    size_t kind; /* its index in device_kinds */
    char name[128];
    char type[16];     /* gpu, cpu, accelerator or other */
    char platform[96]; /* OpenCL's platform, or CUDA's compute capability */
    char driver[96];   /* the version */
    char bus_id[32];
    int compute_units, processors;
    double memory_bytes;
    bool is_exclusive; /* only one process at a time can have a context on it */
};

/* The devices of one kind, in their driver's order. The first is zeroed if there is none. */
struct device_list {
    size_t count;
    struct device items[MAX_DEVICES];
    char why_absent[256]; /* if there is none */
};

/* Lists the devices in a child process, which keeps the vendor's library, and any crash or hang,
 * out of this one. Finding none is no failure. `environment` is as in process_options. */
bool device_probe(const struct device_kind *kind, const char *const *environment,
                  struct device_list *devices, struct speedup_error *error);

/* The same in two steps. */
struct device_probe {
    const struct device_kind *kind;
    struct process process;
    int reply;
};
bool device_probe_start(struct device_probe *probe, const struct device_kind *kind,
                        const char *const *environment, struct speedup_error *error);
void device_probe_finish(struct device_probe *probe, struct device_list *devices);

/* The child's side: a hidden subcommand, whose argument is the name of the kind. */
#define DEVICE_PROBE_COMMAND "internal-device-probe"
bool device_probe_serve(const char *name, struct speedup_error *error);

/* A device, opened for reading its sensors. A zeroed one is closed. Nothing needs freeing. */
struct device_monitor {
    const struct device_sensors *sensors; /* NULL if its kind has none */
    void *handle;
    bool is_partitioned; /* so its counters include the work of others */
};

/* Does nothing if the monitor is open already. */
void device_monitor_open(const struct device *device, struct device_monitor *monitor);

/* Whether heat or power holds its clock down now. False if that cannot be told. */
bool device_is_throttled(const struct device_monitor *monitor);

/* ---- What a driver provides ------------------------------------------------------------------ */

/* Those with a context on a device, by the ids that its driver gives them. */
enum { MAX_DEVICE_PROCESSES = 256 };

struct device_processes {
    size_t count;
    unsigned ids[MAX_DEVICE_PROCESSES];
};

static inline bool device_processes_have(const struct device_processes *processes, unsigned id)
{
    for (size_t i = 0; i < processes->count; i++)
        if (processes->ids[i] == id)
            return true;
    return false;
}

struct device_sensors {
    const char *coverage; /* which devices have them, for messages: "NVIDIA's GPUs" */
    void (*open)(const struct device *device, struct device_monitor *monitor);
    bool (*is_throttled)(const struct device_monitor *monitor);

    /* The share of the time in which a kernel ran, over at most the last UTILISATION_SECONDS.
     * 0 if that cannot be told. */
    double (*utilisation)(const struct device_monitor *monitor);

    /* The list stays empty, and the share 0, if they cannot be told. */
    void (*list_processes)(const struct device_monitor *monitor,
                           struct device_processes *processes);
    double (*utilisation_by)(const struct device_monitor *monitor,
                             const struct device_processes *processes, double last_seconds);

    /* By how much its clock is held down for a reason outside the running program, whose own heat
     * and power do not count. 1 is half speed. */
    double (*imposed_slowdown)(const struct device_monitor *monitor);

    /* A count that only rises. */
    bool (*read_energy)(const struct device_monitor *monitor, double *joules,
                        struct speedup_error *error);
};

#define UTILISATION_SECONDS 1.0

enum { MAX_DEVICE_VARIABLES = 2 };

struct device_driver {
    /* Runs in the probe, on an empty list. Finds at least one device, or fails with the reason. */
    bool (*list)(struct device_list *devices, struct speedup_error *error);
    const char *why_silent; /* the reason to give if the probe does not reply */

    /* Adds its keys of machine.csv, also for an empty list. */
    bool (*describe)(const struct device_list *devices, struct provenance *provenance,
                     struct speedup_error *error);

    /* Optional. */
    const char *variables[MAX_DEVICE_VARIABLES]; /* of the environment, that change the list */
    const struct device_sensors *sensors;
};

const struct device_driver *device_driver(const struct device_kind *kind);

/* ---- The inner parts of the CUDA driver ------------------------------------------------------ */

/* By compute capability. */
int cuda_cores_per_multiprocessor(int major, int minor);

extern const struct device_sensors nvml_sensors;
const char *nvml_driver_version(void); /* "" if unknown */

#endif
