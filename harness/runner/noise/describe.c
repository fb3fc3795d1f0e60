/* How quiet the machine is right now, in words. */
#include "runner/noise/monitor.h"

#include "base/clock.h"

static const double survey_seconds = 1;

/* Adds up each CPU's visits in `noises`, by its place in the order, and counts them. */
static bool visit_all(struct noise_monitor *monitor, int *visits, struct speedup_error *error)
{
    const struct topology *topology = &monitor->machine->topology;
    const int64_t start = clock_nanoseconds();
    for (*visits = 0; *visits == 0 || clock_seconds_since(start) < survey_seconds; ++*visits) {
        /* A probe this long is work enough for the host to steal from. */
        const struct visit visit = {others_are_runnable(), true, .probe_seconds = 1e-3};
        if (!survey_calibrate(&monitor->survey, error))
            return false;
        survey_read_times(&monitor->survey);
        for (int i = 0; i < topology->allowed_count; i++) {
            struct cpu_noise noise;
            if (!survey_visit(&monitor->survey, topology->order[i], visit, &noise, error))
                return false;
            monitor->noises[i].shared_core += noise.shared_core;
            monitor->noises[i].processes += noise.processes;
            monitor->noises[i].steal += noise.steal;
        }
    }
    return affinity_restore(error);
}

static void add_cause(struct buffer *text, struct disturbance disturbance)
{
    buffer_format(text, "%.0f%% by %s", 100 * disturbance.size,
                  cause_rows[disturbance.cause].phrase);
}

static void describe_cpus(const struct noise_monitor *monitor, int visits, struct buffer *text)
{
    const int count = monitor->machine->topology.allowed_count;
    struct disturbance worst = {0};
    int busy = 0;
    for (int i = 0; i < count; i++) {
        struct disturbance mean = cpu_noise_weigh(monitor->noises[i], 1);
        mean.size /= visits;
        busy += disturbance_is_over_limit(mean);
        disturbance_raise(&worst, mean.size, mean.cause);
    }
    if (busy == 0) {
        buffer_format(text, "quiet: no CPU is held back by more than %.0f%%",
                      ceil(100 * worst.size));
        return;
    }
    buffer_format(text, "busy: %d of %d CPUs held back, up to ", busy, count);
    add_cause(text, worst);
}

bool noise_describe(const struct machine *machine, struct buffer *text, struct speedup_error *error)
{
    struct noise_monitor monitor;
    int visits = 0;
    bool ok = noise_open(&monitor, machine, error);
    if (ok && monitor.survey.sees_machine && (ok = visit_all(&monitor, &visits, error))) {
        describe_cpus(&monitor, visits, text);
        const struct disturbance gpu = gpu_monitor_read(&monitor.gpu, 0);
        if (disturbance_is_over_limit(gpu)) {
            buffer_add(text, "; the GPU is held back ");
            add_cause(text, gpu);
        }
    }
    noise_close(&monitor);
    return ok && buffer_check(text, error);
}
