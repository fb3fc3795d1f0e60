#include "runner/noise/monitor.h"

#include "base/clock.h"
#include "machine/probe.h"

#include <stdlib.h>
#include <string.h>

/* A moment says little about a long sample, so probes last this share of it, up to a limit. */
static const double probing_share = 0.005, most_probing_seconds = 0.1;

/* For a sample this long, the state of a core at its ends and the machine's usual state say equally
 * much about its middle. It is fitted to unbroken traces of probes on shared hosts. */
static const double core_memory_seconds = 0.05;

/* A weighted mean of the probes around recent tries, kept or not. */
struct ambient_noise {
    double sum, weight;
};

bool noise_open(struct noise_monitor *monitor, const struct machine *machine,
                struct speedup_error *error)
{
    *monitor = (struct noise_monitor){.machine = machine};
    if (!survey_open(&monitor->survey, &machine->topology, error))
        return false;
    if (monitor->survey.sees_machine)
        gpu_monitor_open(&monitor->gpu, machine);
    struct arena *arena = &monitor->survey.arena;
    const size_t count = monitor->survey.cpu_count;
    monitor->choices = arena_array(arena, count + 1, sizeof *monitor->choices, error);
    monitor->ambient = arena_array(arena, count + 1, sizeof *monitor->ambient, error);
    monitor->noises = arena_array(arena, count, sizeof *monitor->noises, error);
    monitor->ranked = arena_array(arena, count, sizeof *monitor->ranked, error);
    monitor->quiet_levels = arena_array(arena, count, sizeof *monitor->quiet_levels, error);
    return monitor->choices && monitor->ambient && monitor->noises && monitor->ranked &&
           monitor->quiet_levels;
}

void noise_close(struct noise_monitor *monitor)
{
    survey_close(&monitor->survey);
}

static const unsigned *cpus_of(const struct noise_monitor *monitor)
{
    return placement_cpus(monitor->machine, monitor->subject.placement);
}

static double probing_seconds(struct noise_subject subject)
{
    return fmin(probing_share * subject.seconds, most_probing_seconds);
}

/* ---- The two ends ---------------------------------------------------------------------------- */

/* Adds half of what each of the sample's CPUs shows to `noises`: two ends give the mean. */
static bool visit_cpus(struct noise_monitor *monitor, struct speedup_error *error)
{
    const struct placement placement = monitor->subject.placement;
    const unsigned *cpus = cpus_of(monitor);
    struct visit visit = {others_are_runnable(), !monitor->subject.is_in_worker,
                          probing_seconds(monitor->subject) / placement.cpus};
    /* A taken CPU is slow to visit, and this many settle the matter. */
    int decisive = placement.pins_threads ? 1 : placement.cpus / 2 + 1;
    for (int i = 0; i < placement.cpus; i++) {
        struct cpu_noise noise;
        if (!survey_visit(&monitor->survey, cpus[i], visit, &noise, error))
            return false;
        monitor->noises[i].shared_core += noise.shared_core / 2;
        monitor->noises[i].processes += noise.processes / 2;
        monitor->noises[i].steal = noise.steal; /* which already looks back */
        if (noise.processes > 0 && --decisive == 0)
            visit = (struct visit){0};
    }
    return affinity_restore(error);
}

/* Sums over the sample's CPUs. `idle` is all the time that did not go to processes. */
static void sum_times(const struct noise_monitor *monitor, double *worked, double *idle)
{
    const unsigned *cpus = cpus_of(monitor);
    *worked = *idle = 0;
    for (int i = 0; i < monitor->subject.placement.cpus; i++) {
        const struct cpu_seconds *times = &monitor->survey.times[cpus[i]];
        *worked += times->worked;
        *idle += times->idle + times->stolen + times->interrupts;
    }
}

/* A team that has both hardware threads of a core slows its own probes there. Nobody else can be
 * on that core, so it gets none. */
struct noise_request noise_request_for(struct noise_monitor *monitor, struct noise_subject subject)
{
    const struct placement placement = subject.placement;
    const struct cpu *about = monitor->machine->topology.cpus;
    const unsigned *cpus = placement_cpus(monitor->machine, placement);
    for (unsigned cpu = 0; cpu < monitor->survey.cpu_count; cpu++)
        monitor->quiet_levels[cpu] = survey_kind_of(&monitor->survey, cpu)->quiet_level;
    for (int i = 0; placement_has_thread_per_cpu(placement) && i < placement.cpus; i++)
        for (int j = 0; j < i; j++)
            if (about[cpus[i]].core == about[cpus[j]].core)
                monitor->quiet_levels[cpus[i]] = monitor->quiet_levels[cpus[j]] = NAN;
    return (struct noise_request){monitor->quiet_levels, monitor->survey.cpu_count,
                                  .probe_seconds = probing_seconds(subject)};
}

struct disturbance noise_on_gpu(const struct noise_monitor *monitor, double seconds)
{
    const struct device *device = monitor->subject.device;
    const bool is_used = device && monitor->gpu.device && device->kind == monitor->gpu.device->kind;
    return is_used ? gpu_monitor_read(&monitor->gpu, seconds) : (struct disturbance){0};
}

bool noise_begin(struct noise_monitor *monitor, struct noise_subject subject,
                 struct noise_request *request, struct speedup_error *error)
{
    *request = (struct noise_request){0};
    if (!noise_is_monitored(monitor))
        return true;
    monitor->subject = subject;
    memset(monitor->noises, 0, (size_t)subject.placement.cpus * sizeof *monitor->noises);
    monitor->on_gpu = noise_on_gpu(monitor, 0);
    monitor->began = clock_nanoseconds();
    if (subject.is_timed_on_device)
        return true;
    monitor->clock_slowdown = survey_clock_slowdown(&monitor->survey);
    if (!survey_calibrate(&monitor->survey, error) || !visit_cpus(monitor, error))
        return false;
    if (monitor->survey.sees_machine && subject.is_in_worker)
        *request = noise_request_for(monitor, subject);
    survey_read_times(&monitor->survey);
    sum_times(monitor, &monitor->worked_seconds, &monitor->idle_seconds);
    monitor->own_seconds = process_cpu_seconds();
    monitor->began = clock_nanoseconds();
    return true;
}

/* ---- The verdict ----------------------------------------------------------------------------- */

/* How far a sum of the kernel's counts over the sample's CPUs may be off. */
static double rounding_seconds(const struct noise_monitor *monitor)
{
    return 1.25 * cpu_times_tick() * sqrt(monitor->subject.placement.cpus);
}

/* What the CPUs worked beyond the program's `own` time was for other processes. The kernel only
 * samples work, but measures idleness, so the smaller of the two answers counts. */
static double slowdown_by_processes(const struct noise_monitor *monitor, double seconds, double own)
{
    const double capacity = monitor->subject.placement.cpus * seconds;
    double worked = 0;
    double idle = 0;
    sum_times(monitor, &worked, &idle);
    worked = fmin(worked - monitor->worked_seconds, capacity - (idle - monitor->idle_seconds));
    const double others = worked - own - rounding_seconds(monitor);
    if (others <= 0)
        return 0;
    /* They get in the way only as far as the program fills the rest. How many they are is not
     * known, so they count as one, which takes no more than half, or than the program had. */
    const double lost =
        fmin(others * own / (capacity - others) / seconds, fmin(monitor->busy, 0.5));
    return lost / (1 - lost);
}

static int compare_sizes(const void *left, const void *right)
{
    const double a = ((const struct disturbance *)left)->size;
    const double b = ((const struct disturbance *)right)->size;
    return (a < b) - (a > b);
}

/* Whether a CPU was taken at either end counts only if the sample `is_brief`, as the kernel's
 * counts tell that better for a long one. */
static struct disturbance judge_cpus(struct noise_monitor *monitor, bool is_brief)
{
    const struct placement placement = monitor->subject.placement;
    /* Steal delays every wake-up too, so only a command that all but sleeps is spared it. */
    const double minds_steal = monitor->subject.is_in_worker ? 1 : fmin(1, 10 * monitor->busy);
    for (int i = 0; i < placement.cpus; i++) {
        struct cpu_noise noise = monitor->noises[i];
        noise.processes *= is_brief;
        noise.steal *= minds_steal;
        monitor->ranked[i] = cpu_noise_weigh(noise, monitor->busy);
    }
    qsort(monitor->ranked, (size_t)placement.cpus, sizeof *monitor->ranked, compare_sizes);

    /* A pinned team goes by its worst CPU. A program that wants only k of its n CPUs lands on any
     * k, and on average misses the worst n / (k + 1). */
    const double wanted = fmax(1, ceil(cpus_wanted(monitor->busy)));
    monitor->tolerated_cpus = placement.pins_threads ? 0 : (int)(placement.cpus / (wanted + 1));
    return monitor->ranked[monitor->tolerated_cpus];
}

/* How much of a sample its ends say nothing about. */
static double unseen_share(const struct measurement *measurement)
{
    const double seconds = measurement->metrics[COLUMN_WALL_SECONDS];
    return seconds / (seconds + core_memory_seconds);
}

/* Our own threads crowd a host too, so there is one for each number of CPUs that are probed. */
static struct ambient_noise *ambient_of(const struct noise_monitor *monitor)
{
    const struct placement placement = monitor->subject.placement;
    const bool probes_one =
        monitor->subject.is_in_worker && !placement_has_thread_per_cpu(placement);
    return &monitor->ambient[probes_one ? 1 : placement.cpus];
}

static void note_ambient(struct noise_monitor *monitor, const struct measurement *measurement)
{
    const double remembered_tries = 32;
    const int cpus = monitor->subject.placement.cpus;
    double slowdown = measurement->core_slowdown;
    for (int i = 0; i < cpus; i++)
        slowdown += monitor->noises[i].shared_core / cpus;
    struct ambient_noise *ambient = ambient_of(monitor);
    const double weight = unseen_share(measurement);
    const double kept = 1 - weight / remembered_tries;
    *ambient = (struct ambient_noise){kept * ambient->sum + weight * slowdown,
                                      kept * ambient->weight + weight};
}

void noise_add_ambient(const struct noise_monitor *monitor, struct measurement *measurement)
{
    /* The machine counts as quiet until several tries have shown otherwise. */
    const double quiet_tries = 3;
    if (!noise_is_monitored(monitor) || monitor->subject.is_timed_on_device)
        return;
    const struct ambient_noise *ambient = ambient_of(monitor);
    const double middle =
        unseen_share(measurement) * ambient->sum / (ambient->weight + quiet_tries);
    const double minds = fmin(1, monitor->busy);
    measurement_disturb(measurement, (struct disturbance){minds * middle, CAUSE_SHARED_CORE});
    measurement_disturb(measurement,
                        (struct disturbance){minds * monitor->clock_slowdown, CAUSE_CPU_CLOCK});
}

/* A command may idle outside the part that it times, as in a slow start or in its `before`. Its CPU
 * time is taken to fall within that part. */
static double seconds_timed(const struct noise_monitor *monitor,
                            const struct measurement *measurement, double seconds)
{
    const double reported = measurement->metrics[COLUMN_SECONDS];
    return monitor->subject.is_in_worker || !(reported > 0) ? seconds : fmin(seconds, reported);
}

/* A shared core or a lower clock only slows a program's work. These take its CPU time. */
static bool has_lost_a_cpu(const struct noise_monitor *monitor, bool is_brief)
{
    for (int i = 0; i < monitor->subject.placement.cpus; i++)
        if (fmax(monitor->noises[i].steal, monitor->noises[i].processes * is_brief) >
            DISTURBANCE_LIMIT)
            return true;
    return false;
}

static bool add_evidence_of_cpus(struct noise_monitor *monitor, double seconds,
                                 struct measurement *measurement, struct speedup_error *error)
{
    const double own = process_cpu_seconds() - monitor->own_seconds + measurement->worker_seconds;
    survey_read_times(&monitor->survey);
    if (!visit_cpus(monitor, error))
        return false;
    /* This thread is still on the last CPU that it visited. */
    if (monitor->survey.sees_machine && !monitor->subject.is_in_worker)
        measurement->metrics[COLUMN_CPU_GIGAHERTZ] = probe_gigahertz();
    if (measurement->has_read_below_quiet)
        survey_doubt_levels(&monitor->survey);

    const double timed = seconds_timed(monitor, measurement, seconds);
    monitor->busy = own / timed;
    const bool is_brief = rounding_seconds(monitor) > DISTURBANCE_LIMIT * timed;
    const double by_processes =
        monitor->survey.sees_machine ? slowdown_by_processes(monitor, seconds, own) : 0;
    struct disturbance on_cpus = judge_cpus(monitor, is_brief);
    disturbance_raise(&on_cpus, by_processes, CAUSE_PROCESSES);
    if (by_processes > DISTURBANCE_LIMIT || has_lost_a_cpu(monitor, is_brief))
        measurement->flags &= ~(unsigned)FLAG_UNDERUSED; /* it may have wanted more */
    note_ambient(monitor, measurement);
    measurement_disturb(measurement, on_cpus);
    return true;
}

bool noise_end(struct noise_monitor *monitor, struct measurement *measurement,
               struct speedup_error *error)
{
    if (!noise_is_monitored(monitor))
        return true;
    const double seconds = clock_seconds_since(monitor->began);
    if (!monitor->subject.is_timed_on_device &&
        !add_evidence_of_cpus(monitor, seconds, measurement, error))
        return false;
    measurement_disturb(measurement, monitor->on_gpu);
    measurement_disturb(measurement, noise_on_gpu(monitor, seconds));
    return true;
}
