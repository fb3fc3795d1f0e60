/* Separate runs of a serial case share nothing but the machine, so what slows them down side by
 * side is contention. Each is driven by a fork of the driver, which checks its answer as usual. */
#include "schedule/explain.h"

#include "base/clock.h"
#include "runner/process/forks.h"
#include "runner/profile/instruments.h"
#include "runner/signals.h"
#include "schedule/progress.h"

#include <stdatomic.h>

/* A case this short keeps running while it waits for the others, or they would hardly overlap. */
static const double short_seconds = 0.05;

static const double pause_seconds = 1e-3;

/* In memory that the forks share. */
struct copies {
    struct measured_case *alone;
    struct placement placement; /* of the wide case */
    const char *home;
    int count;
    atomic_int ready, done;
    struct copy {
        bool is_ok;
        struct speedup_error cause; /* if not */
        struct profile profile;     /* without texts or sites */
        struct footprint footprint;
    } items[];
};

/* ---- In a fork ------------------------------------------------------------------------------- */

static void await_others(const struct copies *copies, atomic_int *arrived)
{
    struct measured_case *measured = copies->alone;
    bool runs = measured->seconds_per_step * fmax(1, (double)measured->steps) < short_seconds;
    for (++*arrived; *arrived < copies->count && !signals_interrupted();)
        if (!(runs = runs && sample_take(measured, SAMPLE_WARM_UP, measured->steps, NULL)))
            clock_sleep(pause_seconds);
}

static void run_copy(void *shared, size_t index)
{
    struct copies *copies = shared;
    struct copy *copy = &copies->items[index];
    struct measured_case *measured = copies->alone;
    struct measured_problem *problem = measured->problem;
    const bool has_workers = problem->runner->operations->has_workers;
    const unsigned *cpu = placement_cpus(problem->runner->machine, copies->placement) +
                          index % (size_t)copies->placement.cpus;
    const struct instruments instruments = {copies->home, (int)index + 1, .cpu = *cpu};
    struct planned_case planned = *measured->planned;
    planned.placement.moved = cpu;
    measured->planned = &planned;
    measured->instruments = &instruments;

    /* The driver watches the machine, and writes the results. */
    problem->scheduler->noise = (struct noise_monitor){0};
    problem->experiment->folder = NULL;
    problem->status->error = &copy->cause;

    struct arena arena = {0};
    struct taken_sample sample = {0};
    (void)run_check(problem->status, instruments_reset(&instruments, &copy->cause));
    if (has_workers)
        case_warm_up(measured);
    await_others(copies, &copies->ready);
    copy->is_ok = sample_take(measured, SAMPLE_PROFILE, measured->steps, &sample) &&
                  profiler_read(&arena,
                                (struct profile_request){&instruments, &sample.measurement, 1,
                                                         .is_in_worker = has_workers},
                                &copy->profile, &copy->footprint, &copy->cause);
    if (!copy->is_ok && !*copy->cause.message)
        speedup_set_error(&copy->cause, NULL, false, "%s",
                          measured->reason ? measured->reason : sample.measurement.cause.message);
    await_others(copies, &copies->done);
    runner_stop(problem->runner);
    arena_free(&arena);
}

/* ---- In the driver --------------------------------------------------------------------------- */

/* To the monitor of disturbances, all the copies are one sample of the wide case. */
static bool take_copies(struct measured_case *wide, const struct repetition *repetition,
                        const struct attempt *attempt, struct taken_sample *sample)
{
    struct copies *copies = attempt->context;
    struct run_status *status = wide->problem->status;
    copies->placement = repetition->placement;
    copies->ready = copies->done = 0;
    for (int i = 0; i < copies->count; i++)
        copies->items[i] = (struct copy){0};
    progress_activity(copies->alone, attempt->activity);
    sample->measurement = measurement_empty(STATUS_OK);
    const int64_t start = clock_nanoseconds();
    const bool ok =
        case_build(copies->alone, false) &&
        run_check(status, forks_run(run_copy, copies, (size_t)copies->count, status->error));
    sample->measurement.metrics[COLUMN_WALL_SECONDS] = clock_seconds_since(start);
    return ok;
}

/* NULL when memory runs out, and "" if the copies can be trusted. */
static const char *find_fault(const struct copies *copies, struct arena *arena,
                              struct speedup_error *error)
{
    double last_start = NAN;
    double first_end = NAN;
    for (const struct copy *each = copies->items; each < copies->items + copies->count; each++) {
        if (!each->is_ok)
            return arena_format(arena, error, "side by side, a copy failed: %s",
                                *each->cause.message ? each->cause.message : "it was cut short");
        last_start = fmax(last_start, each->footprint.ranks_began);
        first_end = fmin(first_end, each->footprint.ranks_ended);
    }
    return last_start > first_end ? "the launcher ran the copies one after another" : "";
}

static void average(const struct copies *copies, struct profile *mean)
{
    *mean = (struct profile){.kernel_seconds = NAN, .copy_seconds = NAN, .reason = ""};
    for (const struct copy *each = copies->items; each < copies->items + copies->count; each++) {
        mean->seconds += each->profile.seconds / copies->count;
        mean->timed_seconds += each->profile.timed_seconds / copies->count;
        mean->cpu_seconds += each->profile.cpu_seconds / copies->count;
        for (int i = 0; i < ACTIVITY_COUNT; i++)
            mean->spent[i] += each->profile.spent[i] / copies->count;
    }
}

bool copies_profile(struct measured_case *alone, struct measured_case *wide, int count,
                    const char *home, struct arena *arena, struct profile *profile)
{
    struct run_status *status = alone->problem->status;
    const size_t size = sizeof(struct copies) + (size_t)count * sizeof(struct copy);
    struct copies *copies = forks_share(size, status->error);
    if (!copies)
        return run_check(status, false);
    *copies = (struct copies){alone, .home = home, .count = count};
    const struct attempt attempt = {.take = take_copies,
                                    .context = copies,
                                    .activity = "running copies",
                                    .is_aside = true,
                                    .is_in_forks = true};
    struct taken_sample sample;
    runner_stop(alone->problem->runner); /* the forks must not share its processes */
    const char *fault = retake_until_quiet(wide, &attempt, &sample)
                            ? find_fault(copies, arena, status->error)
                            : NULL;
    *profile = profile_missing(fault);
    if (fault && !*fault) {
        average(copies, profile);
        profile->disturbance = sample.measurement.metrics[COLUMN_DISTURBANCE];
    }
    forks_unshare(copies, size);
    return run_check(status, fault || wide->status != STATUS_OK || alone->status != STATUS_OK) &&
           fault;
}
