#include "runner/noise/threads.h"

#include "base/clock.h"
#include "machine/cpu_times.h"
#include "machine/probe.h"

#include <omp.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Long enough for a host to take the virtual CPU off its core. */
static const double nap_seconds = 0.5e-3;

/* What waking up, or an interrupt, may cost a thread on a quiet machine. */
static const double ordinary_delay = 50e-6;

struct thread_reading {
    long thread; /* the kernel's id: a new thread may get the pthread_t of one that has ended */
    int64_t time;
    bool has_times;
    struct thread_times times;
    double slowdown; /* of its core; may be below 0 */
};

struct thread_record {
    struct thread_reading before, after;
};

bool thread_monitor_open(struct thread_monitor *monitor, const struct repetition *repetition,
                         struct arena *arena, struct speedup_error *error)
{
    *monitor = (struct thread_monitor){0};
    if (repetition->noise.cpu_count == 0)
        return true;
    monitor->request = &repetition->noise;
    monitor->has_team = placement_has_thread_per_cpu(repetition->placement);
    monitor->count = monitor->has_team ? omp_get_max_threads() : 1;
    monitor->records = arena_array(arena, (size_t)monitor->count, sizeof *monitor->records, error);
    return monitor->records != NULL;
}

static double probe_slowdown(const struct noise_request *request)
{
    const size_t cpu = (size_t)sched_getcpu();
    if (cpu >= request->cpu_count || isnan(request->quiet_levels[cpu]))
        return 0;
    return probe_core(request->probe_seconds) / request->quiet_levels[cpu] - 1;
}

/* Threads on shared cores nap, while the others keep theirs by spinning at the end of the region.
 * All probe again each time, since one that wakes may have been put beside another. */
double thread_monitor_settle(const struct thread_monitor *monitor)
{
    const struct noise_request *request = monitor->request;
    const int64_t start = clock_nanoseconds();
    double waited = 0;
    while (request && waited + nap_seconds < request->settling_seconds) {
        int naps = 0;
#pragma omp parallel if (monitor->has_team) reduction(+ : naps)
        if (probe_slowdown(request) > DISTURBANCE_LIMIT) {
            clock_sleep(nap_seconds);
            naps++;
        }
        if (naps == 0)
            break;
        waited = clock_seconds_since(start);
    }
    return waited;
}

static void read_times(struct thread_reading *reading)
{
    reading->thread = syscall(SYS_gettid);
    reading->has_times = thread_times_read(&reading->times);
    reading->time = clock_nanoseconds();
}

/* The probes are nearest to the run, as they touch no memory and a core's state changes quickly. */
void thread_monitor_begin(struct thread_monitor *monitor)
{
    if (!monitor->request)
        return;
    monitor->process_seconds = process_tree_cpu_seconds();
#pragma omp parallel if (monitor->has_team)
    if (omp_get_thread_num() < monitor->count) {
        struct thread_reading *before = &monitor->records[omp_get_thread_num()].before;
        read_times(before);
        before->slowdown = probe_slowdown(monitor->request);
    }
}

/* OpenMP replaces threads if the run has a region with fewer of them. */
static bool has_times(const struct thread_record *record)
{
    return record->before.has_times && record->after.has_times &&
           record->before.thread == record->after.thread;
}

static double core_slowdown(const struct thread_record *record)
{
    return (fmax(0, record->before.slowdown) + fmax(0, record->after.slowdown)) / 2;
}

/* `own_others` is the CPU time of the workload's other threads and children, behind which this
 * thread may have queued. */
static void judge_thread(const struct thread_record *record, double own_others,
                         struct disturbance *disturbance)
{
    const struct thread_reading *before = &record->before;
    const struct thread_reading *after = &record->after;
    double busy = 1;
    if (has_times(record)) {
        const double seconds = (double)(after->time - before->time) / 1e9;
        const double ran = after->times.ran - before->times.ran;
        const double queued = after->times.queued - before->times.queued;
        const double turns = (double)(after->times.turns - before->times.turns);
        const double lost = queued - own_others - turns * ordinary_delay;
        disturbance_raise(disturbance, lost / fmax(seconds - lost, ran), CAUSE_PROCESSES);
        /* If the thread never left its CPU, only the host can have taken the rest of the time. */
        if (turns == 0 && ran > 0)
            disturbance_raise(disturbance, (seconds - ran - ordinary_delay) / ran, CAUSE_STEAL);
        busy = fmin(1, (ran + queued) / seconds);
    }
    disturbance_raise(disturbance, busy * core_slowdown(record), CAUSE_SHARED_CORE);
}

/* A team waits for its slowest thread, so that one counts. */
void thread_monitor_end(struct thread_monitor *monitor, struct measurement *measurement)
{
    if (!monitor->request)
        return;
#pragma omp parallel if (monitor->has_team)
    if (omp_get_thread_num() < monitor->count) {
        struct thread_reading *after = &monitor->records[omp_get_thread_num()].after;
        after->slowdown = probe_slowdown(monitor->request);
        read_times(after);
    }
    const struct thread_record *end = monitor->records + monitor->count;
    double own_others = process_tree_cpu_seconds() - monitor->process_seconds;
    for (const struct thread_record *record = monitor->records; record < end; record++)
        own_others -= has_times(record) ? record->after.times.ran - record->before.times.ran : 0;
    struct disturbance disturbance = {0};
    for (const struct thread_record *record = monitor->records; record < end; record++) {
        judge_thread(record, fmax(0, own_others), &disturbance);
        measurement->core_slowdown += core_slowdown(record) / monitor->count;
        measurement->has_read_below_quiet |=
            fmin(record->before.slowdown, record->after.slowdown) < -DISTURBANCE_LIMIT;
    }
    measurement_disturb(measurement, disturbance);
    measurement->metrics[COLUMN_CPU_GIGAHERTZ] = probe_gigahertz();
}
