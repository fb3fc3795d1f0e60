/* Where a case runs: its CPUs, and the environment that makes OpenMP keep to them. */
#ifndef RUNNER_PLACEMENT_H
#define RUNNER_PLACEMENT_H

#include "base/arena.h"
#include "base/process.h"
#include "machine/machine.h"

struct placement {
    int cpus;          /* how many it may run on, from the start of the machine's order */
    int team;          /* OMP_NUM_THREADS */
    bool pins_threads; /* one to each CPU; if not, that is left to a launcher or the system */
    int64_t turn;      /* rotates a case on one CPU over the CPUs that are like the first */
};

/* Sets the CPUs and the environment of `options`, in `arena`. The NULL-terminated `settings`, which
 * may be NULL, come last in the environment and so win. */
bool placement_apply(struct arena *arena, const struct machine *machine, struct placement placement,
                     const char *const *settings, struct process_options *options,
                     struct speedup_error *error);

#endif
