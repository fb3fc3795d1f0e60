/* The ways of computing that an implementation may use, and the kinds of device that they need.
 * Other code asks these rows for a trait, and never for a name. */
#ifndef MODEL_BACKEND_H
#define MODEL_BACKEND_H

#include <speedup/workload.h>

enum { MAX_DEVICE_KINDS = 4 };

/* What plans and reports know of a kind of device. machine/device.c has the driver of each. */
struct device_kind {
    const char *name;  /* as --require takes it */
    const char *title; /* for people: "OpenCL" */
    const char *noun;  /* ends the message "3 cases could not use ..." */

    /* Normally a case is given the first device of its kind, whose cores are its processors and
     * whose memory it must fit in. With this, a case chooses its own, which may be the CPU. */
    bool is_chosen_by_case;
    const char *cores, *memory; /* unless it is, what messages call those two */

    /* Keys of machine.csv, of which the last two may be NULL. */
    const char *hardware_keys[4]; /* shell patterns; nodes that share a run must agree on these */
    const char *usage_key;        /* if given, they need agree only where a run has set this key */
    const char *name_key;         /* its value names the machine in reports, beside the CPU's */
};

extern const struct device_kind device_kinds[];
extern const size_t device_kind_count;

static inline size_t device_kind_index(const struct device_kind *kind)
{
    return (size_t)(kind - device_kinds);
}

/* NULL if there is no such kind. */
const struct device_kind *device_kind_find(const char *name);

struct backend {
    const char *name; /* "" for the row of all others */
    bool is_serial;   /* what parallel cases are compared with */
    bool has_team;    /* runs on `threads` pinned threads, which are its processors */
    int hue;          /* its pair of line styles in plots/style.gp, from 1; 0 for none */

    /* NULL if it needs none. A device's driver is slow to start, and may be missing. */
    const struct device_kind *device;
};

/* An implementation's name is `backend` or `backend/variant`. A back end may have any name. */
bool implementation_backend(const char *name, const struct backend **backend,
                            struct speedup_error *error);

/* The back end that an unknown one is probably a misspelling of, or NULL. */
const char *implementation_near_backend(const char *name);

/* Whether its back end, although the user's own, is named after a way to program GPUs. */
bool implementation_offloads(const char *name);

const char *implementation_variant(const char *name); /* "" if it has none */

/* Reports list back ends in this order. */
size_t backend_position(const struct backend *backend);

/* Whether its cases are given the first device of its kind, and have its cores as processors. */
static inline bool backend_takes_device(const struct backend *backend)
{
    return backend->device && !backend->device->is_chosen_by_case;
}

/* Whether it computes on as many CPUs as its cases have processors. */
static inline bool backend_scales_on_cpus(const struct backend *backend)
{
    return !backend->is_serial && !backend_takes_device(backend);
}

#endif
