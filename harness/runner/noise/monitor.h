/* Gathers the evidence of a sample's disturbance, on either side of it and never while it is timed:
 *
 *     shared cores     probes by a worker's threads (threads.h), or for a command by the driver
 *     other processes  whether its CPUs are taken before and after, and what they used in between
 *     steal            the kernel's count for its CPUs
 *     the CPU's clock  against the highest so far, if others crowd the cores
 *     the GPU          its other users and its clock (gpu.h) */
#ifndef RUNNER_NOISE_MONITOR_H
#define RUNNER_NOISE_MONITOR_H

#include "runner/noise/gpu.h"
#include "runner/noise/survey.h"
#include "runner/repetition.h"

/* What is about to be sampled. */
struct noise_subject {
    struct placement placement;
    const struct device *device; /* that it is given, or NULL */
    bool is_in_worker;
    double seconds;          /* that a run is expected to take */
    bool is_timed_on_device; /* so the CPUs do not matter */
};

/* A zeroed one is off, and its functions do nothing. */
struct noise_monitor {
    const struct machine *machine;
    struct cpu_survey survey;
    struct gpu_monitor gpu;

    /* By the number of CPUs that a case is given. */
    struct cpu_choice *choices;
    struct ambient_noise *ambient;

    /* Of the latest sample. */
    struct noise_subject subject;
    int64_t began;
    double own_seconds, idle_seconds, worked_seconds; /* when it began */
    struct cpu_noise *noises;                         /* of its CPUs */
    struct disturbance *ranked;                       /* likewise */
    double busy;        /* how many CPUs it kept working while it was timed, on average */
    int tolerated_cpus; /* how many of them may be noisy, since it leaves so many idle */
    struct disturbance on_gpu;
    double clock_slowdown;
    double *quiet_levels; /* for its worker */
};

/* Call noise_close whatever the result. */
bool noise_open(struct noise_monitor *monitor, const struct machine *machine,
                struct speedup_error *error);
void noise_close(struct noise_monitor *monitor);

static inline bool noise_is_monitored(const struct noise_monitor *monitor)
{
    return monitor->survey.stat_path != NULL;
}

/* `request` is for the sample's repetitions, and lasts until the next call. */
bool noise_begin(struct noise_monitor *monitor, struct noise_subject subject,
                 struct noise_request *request, struct speedup_error *error);

/* The part of noise_begin that says where and how long a worker is to probe. */
struct noise_request noise_request_for(struct noise_monitor *monitor, struct noise_subject subject);

/* Adds the driver's evidence to what the measurement has from its worker. */
bool noise_end(struct noise_monitor *monitor, struct measurement *measurement,
               struct speedup_error *error);

/* For the sample that is kept: adds what trying again would not lower. One thing is a lowered CPU
 * clock. The other is what the probes of all recent tries suggest for the middle of a long sample,
 * whose quiet ends were partly luck. */
void noise_add_ambient(const struct noise_monitor *monitor, struct measurement *measurement);

/* Of the latest sample's device, over the last `seconds`. */
struct disturbance noise_on_gpu(const struct noise_monitor *monitor, double seconds);

/* describe.c: surveys the machine for a second, and says how quiet it is. Adds nothing if
 * SPEEDUP_PROC_STAT is set. */
bool noise_describe(const struct machine *machine, struct buffer *text,
                    struct speedup_error *error);

/* ---- choice.c: going to quiet CPUs ----------------------------------------------------------- */

/* Where cases of one width have been moved to. */
struct cpu_choice {
    unsigned *cpus; /* NULL if they never were */
    int64_t turn;   /* a case on one CPU starts each turn on another */
};

/* Sets the placement's `moved`. */
void noise_place(const struct noise_monitor *monitor, struct placement *placement);

/* Before a sample: replaces each of its CPUs that is plainly busy by a like one that is quiet, if
 * there are enough of those. Cases of that width then stay there. */
bool noise_avoid(struct noise_monitor *monitor, struct noise_subject subject,
                 struct speedup_error *error);

enum quietness {
    ALL_CPUS_ARE_TAKEN, /* by other processes or by the host, so no case at all could run well */
    TOO_LITTLE_IS_QUIET,
    ENOUGH_IS_QUIET,
};

/* After a disturbed sample: the same by all the evidence. Says whether to try it again now. */
bool noise_seek_quiet(struct noise_monitor *monitor, enum quietness *found,
                      struct speedup_error *error);

#endif
