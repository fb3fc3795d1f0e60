/* The CPUs that this process was started on.
 *
 * With OMP_PROC_BIND in the environment, libgomp pins any program that links it to one CPU before
 * main, and every child would inherit that. So the mask is saved before any library starts. */
#ifndef MACHINE_AFFINITY_H
#define MACHINE_AFFINITY_H

#include <sched.h>
#include <speedup/workload.h>

enum { MAX_CPUS = 8192 };

struct cpu_mask {
    cpu_set_t sets[MAX_CPUS / CPU_SETSIZE];
};

const struct cpu_mask *affinity_at_start(void);
bool affinity_restore(struct speedup_error *error);

/* Moves the calling thread to one CPU, until affinity_restore. */
bool affinity_pin(unsigned cpu, struct speedup_error *error);

static inline bool cpu_mask_has(const struct cpu_mask *mask, unsigned cpu)
{
    return CPU_ISSET_S(cpu, sizeof mask->sets, mask->sets);
}

static inline void cpu_mask_add(struct cpu_mask *mask, unsigned cpu)
{
    CPU_SET_S(cpu, sizeof mask->sets, mask->sets);
}

#endif
