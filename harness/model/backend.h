/* The ways of computing that an implementation may use, and what the harness needs to know of each.
 */
#ifndef MODEL_BACKEND_H
#define MODEL_BACKEND_H

#include <speedup/workload.h>

struct backend {
    const char *name; /* "" for the row of all others */
    bool is_serial;   /* what parallel cases are compared with */
    bool has_team;    /* runs on `threads` pinned threads, which are its processors */
    bool uses_gpu;    /* needs the GPU, whose cores are its processors */
    bool uses_opencl; /* needs an OpenCL device, which may be a CPU */
    int hue;          /* its pair of line styles in plots/style.gp, from 1; 0 for none */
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

/* Whether it goes through a vendor's driver, which is slow to start and may be missing. */
static inline bool backend_uses_device(const struct backend *backend)
{
    return backend->uses_gpu || backend->uses_opencl;
}

/* Whether it computes on as many CPUs as its cases have processors. */
static inline bool backend_scales_on_cpus(const struct backend *backend)
{
    return !backend->is_serial && !backend->uses_gpu;
}

#endif
