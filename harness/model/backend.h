/* The ways of computing that an implementation may use, and what the harness needs to know of each.
 */
#ifndef MODEL_BACKEND_H
#define MODEL_BACKEND_H

#include <speedup/workload.h>

struct backend {
    const char *name;
    bool is_serial; /* what parallel cases are compared with */
    bool has_team;  /* runs on `threads` pinned threads, which are its processors */
    bool uses_gpu;  /* needs the GPU, whose cores are its processors */
    int hue;        /* its pair of line styles in plots/style.gp, from 1; 0 for none */
};

/* An implementation's name is `backend` or `backend/variant`. */
bool implementation_backend(const char *name, const struct backend **backend,
                            struct speedup_error *error);
const char *implementation_variant(const char *name); /* "" if it has none */

/* Reports list back ends in this order. */
size_t backend_position(const struct backend *backend);

#endif
