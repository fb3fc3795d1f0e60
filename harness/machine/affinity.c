#include "machine/affinity.h"

#include "base/error.h"

#include <string.h>

static struct cpu_mask saved;

static void save_affinity(void)
{
    if (sched_getaffinity(0, sizeof saved.sets, saved.sets) != 0)
        memset(&saved, 0xff, sizeof saved);
}

/* The loader runs this section before the constructors of shared libraries. */
__attribute__((section(".preinit_array"), used)) static void (*save_early)(void) = save_affinity;

const struct cpu_mask *affinity_at_start(void)
{
    return &saved;
}

bool affinity_restore(struct speedup_error *error)
{
    return sched_setaffinity(0, sizeof saved.sets, saved.sets) == 0 ||
           FAIL_ERRNO(error, "cannot restore the CPU affinity");
}

bool affinity_pin(unsigned cpu, struct speedup_error *error)
{
    struct cpu_mask mask = {0};
    cpu_mask_add(&mask, cpu);
    return sched_setaffinity(0, sizeof mask.sets, mask.sets) == 0 ||
           FAIL_ERRNO(error, "cannot run on CPU %u", cpu);
}
