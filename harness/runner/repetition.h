/* One run of a case: what is asked of a runner, and what it measured. */
#ifndef RUNNER_REPETITION_H
#define RUNNER_REPETITION_H

#include "base/process.h"
#include "machine/machine.h"
#include "model/disturbance.h"
#include "model/element.h"
#include "model/schema.h"
#include "model/status.h"
#include "runner/meters/energy_loop.h"

#include <float.h>
#include <math.h>

/* Where a case runs. */
struct placement {
    int cpus;              /* how many it may run on, from the start of the machine's order */
    int team;              /* OMP_NUM_THREADS */
    bool pins_threads;     /* one to each CPU; if not, that is left to a launcher or the system */
    int64_t turn;          /* rotates a case on one CPU over the CPUs that are like the first */
    const unsigned *moved; /* the CPUs that it takes instead, since they are quiet; or NULL */
};

static inline bool placement_has_thread_per_cpu(struct placement placement)
{
    return placement.pins_threads && placement.team <= placement.cpus;
}

/* placement.c: the numbers of its CPUs. Only the driver may ask. */
const unsigned *placement_cpus(const struct machine *machine, struct placement placement);

/* Sets the CPUs and the environment of `options`, in `arena`. The NULL-terminated
 * `settings`, which may be NULL, come last in the environment and so win. */
bool placement_apply(struct arena *arena, const struct machine *machine, struct placement placement,
                     const char *const *settings, struct process_options *options,
                     struct speedup_error *error);

/* What a worker needs to look for a disturbance. A zeroed one asks it not to. */
struct noise_request {
    const double *quiet_levels; /* of probe_core, by CPU number; NaN where not to probe */
    size_t cpu_count;
    double probe_seconds;    /* on each side of the run */
    double settling_seconds; /* that it may wait for quiet cores */
};

struct repetition {
    size_t implementation; /* its place in the workload's table */
    size_t problem, input; /* repetitions that agree on these and `is_reduced` share their input */
    bool is_reduced;       /* of a small version of the problem, only for checking answers */
    bool is_looped;        /* run again and again, for its energy; the last run gives the answer */
    int64_t steps;
    int threads;
    int threaded_ranks; /* if each of several threads has a CPU on this node, their ranks; else 0 */
    struct placement placement;
    double host_bytes;
    double cutoff_seconds; /* a search stops it after this long; 0 for no such limit */
    struct noise_request noise;
    const struct instruments *instruments; /* NULL for none; a worker cannot follow the pointer */
    struct speedup_value values[SPEEDUP_MAX_PARAMETERS];
};

/* What one of a program's checks found. */
struct answer_part {
    const char *name; /* lasts as long as the runner */
    double tolerance, absolute;

    /* Digests of the text between the numbers, of their doubles, and of any digits those lose. */
    uint64_t shape, values, digits;

    uint64_t count; /* of numbers: in `file` from `offset`, or `value` if `file` is 0 */
    double value;
    int file;
    off_t offset;
    enum element_type type; /* of those in the file */
    bool is_lasting;        /* the file holds them for as long as the runner lasts */
};

static inline bool allowance_admits(double tolerance, double absolute, double given,
                                    double expected)
{
    /* Without branches, so that a loop over it is vectorised. An infinity equals only itself. */
    const double gap = fabs(given - expected);
    const int is_near = gap <= absolute + tolerance * fabs(expected);
    return (given == expected) | (is_near & (gap < INFINITY));
}

/* Whether even the digits that a double loses must be the same. */
static inline bool allowance_is_exact(double tolerance, double absolute)
{
    return tolerance < DBL_EPSILON / 2 && absolute == 0;
}

enum answer_kind { ANSWER_NONE, ANSWER_DIGEST, ANSWER_NUMBERS, ANSWER_PARTS };

struct answer {
    enum answer_kind kind;
    uint64_t digest;
    const double *numbers;
    size_t count;
    const struct answer_part *parts;
    size_t part_count;
};

struct measurement {
    enum status status;
    struct speedup_error cause; /* unless the status is ok */
    bool is_lost;               /* it failed because the device dropped the work */
    bool spares_worker;         /* it failed, but left its worker fit for other cases */
    unsigned flags;
    const char *build_id; /* or NULL; it lasts as long as the runner */
    bool is_as_expected;  /* it equals a value that the config gives */

    double metrics[OWN_METRIC_COUNT]; /* NaN where unknown */
    int64_t fewest_steps;             /* as in speedup_output */
    struct energy_loop loop;          /* of a looped repetition */

    enum cause disturbed_by; /* of the metric COLUMN_DISTURBANCE */
    double core_slowdown; /* the mean of what the probes read, where the worst one counts there */
    bool has_read_below_quiet; /* so the level that they go by may be too high */
    double worker_seconds;     /* the CPU time that its worker took for it, set-up included */
    double settled_seconds;    /* that its worker waited for quiet cores */

    /* The numbers and texts of these two last until the next measurement. */
    struct answer answer;
    struct speedup_value outputs[SPEEDUP_MAX_COLUMNS];
};

/* The value in a metric's column; NaN if there is none. */
static inline double measurement_metric(const struct measurement *measurement, size_t metric)
{
    if (metric < OWN_METRIC_COUNT)
        return measurement->metrics[metric];
    const struct speedup_value *output = &measurement->outputs[output_index((int)metric)];
    return output->is_set ? output->real : NAN;
}

static inline struct disturbance measurement_disturbance(const struct measurement *measurement)
{
    return (struct disturbance){measurement->metrics[COLUMN_DISTURBANCE],
                                measurement->disturbed_by};
}

/* Adds one more piece of evidence. */
static inline void measurement_disturb(struct measurement *measurement, struct disturbance found)
{
    if (measurement->metrics[COLUMN_DISTURBANCE] >= found.size)
        return;
    measurement->metrics[COLUMN_DISTURBANCE] = found.size;
    measurement->disturbed_by = found.cause;
}

static inline struct measurement measurement_empty(enum status status)
{
    struct measurement measurement = {.status = status};
    for (size_t i = 0; i < OWN_METRIC_COUNT; i++)
        measurement.metrics[i] = NAN;
    return measurement;
}

#endif
