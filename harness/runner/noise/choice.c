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

/* From the best to the worst. */
enum cpu_state { CPU_QUIET, CPU_CORE_SHARED, CPU_TAKEN };

/* Visiting a taken CPU costs milliseconds, and a large machine may have hundreds. */
enum { MOST_VAIN_VISITS = 4 };

/* A search for enough quiet CPUs. */
struct cpu_search {
    struct cpu_survey *survey;
    struct visit visit;
    struct cpu_mask used;        /* by the case, or found to be taken */
    int taken_count, free_count; /* of the visits */
    struct speedup_error *error;
    bool has_failed;
};

static enum cpu_state visit_cpu(struct cpu_search *search, unsigned cpu)
{
    struct cpu_noise noise = {0};
    search->has_failed = search->has_failed ||
                         !survey_visit(search->survey, cpu, search->visit, &noise, search->error);
    if (fmax(noise.processes, noise.steal) > DISTURBANCE_LIMIT) {
        search->taken_count++;
        return CPU_TAKEN;
    }
    search->free_count++;
    return noise.shared_core > DISTURBANCE_LIMIT ? CPU_CORE_SHARED : CPU_QUIET;
}

/* After some visits in vain, only CPUs that have been idle of late are worth one. */
static bool is_worth_visit(const struct cpu_search *search, unsigned cpu)
{
    const struct cpu_seconds *lately = &search->survey->lately[cpu];
    return !search->visit.seeks_processes || search->taken_count < MOST_VAIN_VISITS ||
           lately->worked < 4 * lately->idle;
}

/* Replaces a CPU by the best spare one of its group, if that is better. Returns the new state. */
static enum cpu_state improve(struct cpu_search *search, unsigned *cpu, enum cpu_state state)
{
    const struct topology *topology = search->survey->topology;
    for (int i = 0; i < topology->allowed_count && state != CPU_QUIET; i++) {
        const unsigned spare = topology->order[i];
        if (cpu_mask_has(&search->used, spare) || !is_worth_visit(search, spare) ||
            topology->cpus[spare].group != topology->cpus[*cpu].group)
            continue;
        const enum cpu_state found = visit_cpu(search, spare);
        if (found < state || found == CPU_TAKEN)
            cpu_mask_add(&search->used, spare);
        if (found < state) {
            *cpu = spare;
            state = found;
        }
    }
    return state;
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
    struct cpu_search search = {&monitor->survey, visit, .error = error};
    unsigned cpus[MAX_CPUS];
    noise_place(monitor, &placement);
    memcpy(cpus, placement_cpus(monitor->machine, placement),
           (size_t)placement.cpus * sizeof *cpus);
    for (int i = 0; i < placement.cpus; i++)
        cpu_mask_add(&search.used, cpus[i]);

    int noisy = 0;
    bool has_left_taken = false;
    for (int i = 0; i < placement.cpus; i++) {
        const enum cpu_state before = visit_cpu(&search, cpus[i]);
        const bool may_gain = noisy <= tolerated || before == CPU_TAKEN;
        const enum cpu_state after = may_gain ? improve(&search, &cpus[i], before) : before;
        noisy += after != CPU_QUIET;
        has_left_taken |= before == CPU_TAKEN && after != CPU_TAKEN;
        if (noisy > tolerated && after == CPU_TAKEN && search.taken_count >= MOST_VAIN_VISITS)
            break;
    }
    *found = noisy <= tolerated      ? ENOUGH_IS_QUIET
             : search.free_count > 0 ? TOO_LITTLE_IS_QUIET
                                     : ALL_CPUS_ARE_TAKEN;
    /* Which cores are shared changes quickly, so only all quiet ones are worth a move. */
    const bool moves = *found == ENOUGH_IS_QUIET || has_left_taken;
    return !search.has_failed && affinity_restore(error) &&
           (!moves || move(monitor, placement, cpus, error));
}

/* A worker's threads find quiet cores by themselves, and moving it means starting a new one. */
bool noise_avoid(struct noise_monitor *monitor, struct noise_subject subject,
                 struct speedup_error *error)
{
    enum quietness found = ALL_CPUS_ARE_TAKEN;
    if (!noise_is_monitored(monitor) || subject.is_timed_on_device ||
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
    if (!monitor->subject.is_timed_on_device &&
        !seek(monitor, monitor->subject.placement, visit, monitor->tolerated_cpus, found, error))
        return false;
    if (*found == ENOUGH_IS_QUIET && disturbance_is_over_limit(noise_on_gpu(monitor, 0)))
        *found = TOO_LITTLE_IS_QUIET;
    return true;
}
