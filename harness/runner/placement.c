/* A case's CPUs, and the environment that makes OpenMP keep to them. */
#include "runner/repetition.h"

#include "base/name.h"

#include <string.h>

/* These variables are removed, since each would silently resize or move a team. */
static const char *const removed[] = {
    "OMP_THREAD_LIMIT",  "OMP_DYNAMIC",  "OMP_PLACES",    "OMP_PROC_BIND",
    "GOMP_CPU_AFFINITY", "KMP_AFFINITY", "KMP_HW_SUBSET", "KMP_ALL_THREADS",
};

enum { MOST_ADDED = 3 };

/* On a shared host, other tenants slow some CPUs more than others, for longer than a run lasts.
 * A team averages over several CPUs, so a case on one CPU takes like CPUs in turn. */
const unsigned *placement_cpus(const struct machine *machine, struct placement placement)
{
    if (placement.moved)
        return placement.moved;
    const int alike = machine->topology.alike_count;
    const int choices = alike < machine->usable_cpus ? alike : machine->usable_cpus;
    return &machine->topology.order[placement.cpus == 1 ? placement.turn % choices : 0];
}

static const char *list_places(struct arena *arena, const unsigned *cpus, int count,
                               struct speedup_error *error)
{
    struct buffer places = {0};
    for (int i = 0; i < count; i++)
        buffer_format(&places, "%s{%u}", i ? "," : "OMP_PLACES=", cpus[i]);
    return arena_take(arena, &places, error);
}

bool placement_apply(struct arena *arena, const struct machine *machine, struct placement placement,
                     const char *const *settings, struct process_options *options,
                     struct speedup_error *error)
{
    const size_t setting_count = name_count(settings);
    const char **environment = arena_array(
        arena, SPEEDUP_COUNT(removed) + MOST_ADDED + setting_count + 1, sizeof *environment, error);
    struct cpu_mask *mask = arena_array(arena, 1, sizeof *mask, error);
    const char *team = arena_format(arena, error, "OMP_NUM_THREADS=%d", placement.team);
    if (!environment || !mask || !team)
        return false;
    options->environment = environment;
    memcpy(environment, removed, sizeof removed);
    environment += SPEEDUP_COUNT(removed);
    *environment++ = team;

    const unsigned *cpus = placement_cpus(machine, placement);
    for (int i = 0; i < placement.cpus; i++)
        cpu_mask_add(mask, cpus[i]);
    options->cpus = mask->sets;
    options->cpus_size = sizeof mask->sets;
    if (placement.pins_threads) {
        const char *places = list_places(arena, cpus, placement.cpus, error);
        if (!places)
            return false;
        *environment++ = places;
        *environment++ = "OMP_PROC_BIND=close";
    }
    for (size_t i = 0; i < setting_count; i++)
        *environment++ = settings[i];
    return true;
}
