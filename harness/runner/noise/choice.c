/* Moves cases from busy CPUs to quiet ones that are like them. */
#include "runner/noise/monitor.h"

#include <string.h>

static int64_t turn_of(struct placement placement)
{
    return placement.cpus == 1 ? placement.turn : 0;
}

void noise_place(const struct noise_monitor *monitor, struct placement *placement)
{
    if (!noise_is_monitored(monitor))
        return;
    const struct cpu_choice *choice = &monitor->choices[placement->cpus];
    placement->moved = choice->turn == turn_of(*placement) ? choice->cpus : NULL;
}

/* A search for enough quiet CPUs. */
struct hunt {
    const struct survey *survey;
    struct visit visit;
    struct cpu_mask seen; /* the case's own CPUs, and the spare ones that have been visited */
    bool has_seen_free;   /* a CPU that is not taken, though its core may be shared */
    struct speedup_error *error;
    bool has_failed;
};

static bool is_quiet(struct hunt *hunt, unsigned cpu)
{
    struct cpu_noise noise;
    if (hunt->has_failed || !survey_visit(hunt->survey, cpu, hunt->visit, &noise, hunt->error)) {
        hunt->has_failed = true;
        return false;
    }
    hunt->has_seen_free |= fmax(noise.processes, noise.steal) <= DISTURBANCE_LIMIT;
    return !disturbance_is_over_limit(cpu_noise_weigh(noise, 1));
}

/* Visiting a taken CPU costs milliseconds, and a large machine may have hundreds. */
static bool looks_taken(const struct hunt *hunt, unsigned cpu)
{
    const struct cpu_seconds *lately = &hunt->survey->lately[cpu];
    return hunt->visit.seeks_processes && lately->worked > 4 * lately->idle;
}

static bool replace(struct hunt *hunt, unsigned *cpu)
{
    const struct topology *topology = hunt->survey->topology;
    for (int i = 0; i < topology->allowed_count; i++) {
        const unsigned spare = topology->order[i];
        if (cpu_mask_has(&hunt->seen, spare) || looks_taken(hunt, spare) ||
            topology->cpus[spare].group != topology->cpus[*cpu].group)
            continue;
        cpu_mask_add(&hunt->seen, spare);
        if (is_quiet(hunt, spare)) {
            *cpu = spare;
            return true;
        }
    }
    return false;
}

static bool move(struct noise_monitor *monitor, struct placement placement, const unsigned *cpus,
                 struct speedup_error *error)
{
    const size_t count = (size_t)placement.cpus;
    struct cpu_choice *choice = &monitor->choices[count];
    if (!choice->cpus)
        choice->cpus = arena_array(&monitor->survey.arena, count, sizeof *cpus, error);
    if (choice->cpus)
        memcpy(choice->cpus, cpus, count * sizeof *cpus);
    choice->turn = turn_of(placement);
    return choice->cpus != NULL;
}

/* Up to `tolerated` of the CPUs may stay noisy. */
static bool seek(struct noise_monitor *monitor, struct placement placement, struct visit visit,
                 int tolerated, enum quietness *found, struct speedup_error *error)
{
    struct hunt hunt = {&monitor->survey, visit, .error = error};
    unsigned cpus[MAX_CPUS];
    noise_place(monitor, &placement);
    memcpy(cpus, placement_cpus(monitor->machine, placement),
           (size_t)placement.cpus * sizeof *cpus);
    for (int i = 0; i < placement.cpus; i++)
        cpu_mask_add(&hunt.seen, cpus[i]);

    /* Once it has failed, it visits a few more to tell whether all are taken. */
    const int most_vain_visits = 4;
    int noisy = 0;
    for (int i = 0; i < placement.cpus; i++) {
        noisy += !is_quiet(&hunt, cpus[i]) && !replace(&hunt, &cpus[i]);
        if (noisy > tolerated && (hunt.has_seen_free || noisy >= most_vain_visits))
            break;
    }
    *found = noisy <= tolerated   ? ENOUGH_IS_QUIET
             : hunt.has_seen_free ? TOO_LITTLE_IS_QUIET
                                  : ALL_CPUS_ARE_TAKEN;
    return !hunt.has_failed && affinity_restore(error) &&
           (*found != ENOUGH_IS_QUIET || move(monitor, placement, cpus, error));
}

/* A worker's threads find quiet cores by themselves, and moving it means starting a new one. */
bool noise_avoid(struct noise_monitor *monitor, struct noise_subject subject,
                 struct speedup_error *error)
{
    enum quietness found = ALL_CPUS_ARE_TAKEN;
    if (!noise_is_monitored(monitor) ||
        subject.placement.cpus == monitor->machine->topology.allowed_count)
        return true;
    const struct visit visit = {others_are_runnable(), .probes_core = !subject.is_in_worker};
    return seek(monitor, subject.placement, visit, 0, &found, error);
}

bool noise_seek_quiet(struct noise_monitor *monitor, enum quietness *found,
                      struct speedup_error *error)
{
    *found = ENOUGH_IS_QUIET;
    if (!noise_is_monitored(monitor))
        return true;
    survey_read_times(&monitor->survey);
    const struct visit visit = {others_are_runnable(), .probes_core = true};
    if (!seek(monitor, monitor->subject.placement, visit, monitor->spare_cpus, found, error))
        return false;
    if (*found == ENOUGH_IS_QUIET && disturbance_is_over_limit(noise_on_gpu(monitor, 0)))
        *found = TOO_LITTLE_IS_QUIET;
    return true;
}
