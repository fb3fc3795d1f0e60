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

/* Copies whose times differ by more were not in the same regions at the same time. */
static const double widest_spread = 1.25;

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
        struct speedup_error cause;     /* if not */
        struct measurement measurement; /* of which the driver can read the metrics */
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

    struct taken_sample sample = {0};
    (void)run_check(problem->status, instruments_reset(&instruments, &copy->cause));
    if (has_workers)
        case_warm_up(measured);
    await_others(copies, &copies->ready);
    copy->is_ok = sample_take(measured, SAMPLE_PROFILE, measured->steps, &sample);
    copy->measurement = sample.measurement;
    if (!copy->is_ok && !*copy->cause.message)
        speedup_set_error(&copy->cause, NULL, false, "%s",
                          measured->reason ? measured->reason : sample.measurement.cause.message);
    await_others(copies, &copies->done);
    runner_stop(problem->runner);
}

/* ---- In the driver --------------------------------------------------------------------------- */

static bool are_out_of_step(const struct copies *copies)
{
    double least = NAN;
    double most = NAN;
    for (const struct copy *each = copies->items; each < copies->items + copies->count; each++) {
        const double seconds = each->is_ok ? each->measurement.metrics[COLUMN_WALL_SECONDS] : NAN;
        least = fmin(least, seconds);
        most = fmax(most, seconds);
    }
    return most > widest_spread * least;
}

static bool run_copies(struct copies *copies, struct run_status *status)
{
    copies->ready = copies->done = 0;
    for (int i = 0; i < copies->count; i++)
        copies->items[i] = (struct copy){0};
    return run_check(status, forks_run(run_copy, copies, (size_t)copies->count, FORKS_STOP_TOGETHER,
                                       status->error));
}

/* To the monitor of disturbances, all the copies are one sample of the wide case. */
static bool take_copies(struct measured_case *wide, const struct repetition *repetition,
                        const struct attempt *attempt, struct taken_sample *sample)
{
    struct copies *copies = attempt->context;
    struct run_status *status = wide->problem->status;
    copies->placement = repetition->placement;
    progress_activity(copies->alone, attempt->activity);
    sample->measurement = measurement_empty(STATUS_OK);
    const int64_t start = clock_nanoseconds();
    /* Together they touch more memory than any run before, and a hypervisor stalls whichever gets
     * pages that it has yet to map. A second time they are mapped. */
    const bool ok = case_build(copies->alone, false) && run_copies(copies, status) &&
                    (!are_out_of_step(copies) || run_copies(copies, status));
    sample->measurement.metrics[COLUMN_WALL_SECONDS] = clock_seconds_since(start);
    return ok;
}

/* The mean of the copies read so far. */
struct mean {
    struct profile profile;
    struct hash_table keys; /* numbered as its sites */
    struct buffer key;
    double last_start, first_end; /* of the copies' ranks */
};

static void add_spent(double *sum, const double *spent, int count)
{
    for (int i = 0; i < ACTIVITY_COUNT; i++)
        sum[i] += spent[i] / count;
}

static bool add_region(struct mean *mean, const struct site *site, int count, struct arena *arena,
                       struct speedup_error *error)
{
    struct profile *profile = &mean->profile;
    const struct site first = {site->kind,    site->name,     site->source,    .bytes = NAN,
                               .blocks = NAN, .threads = NAN, .registers = NAN};
    size_t number = 0;
    site_key(site, &mean->key);
    if (!buffer_check(&mean->key, error) ||
        !hash_table_add(&mean->keys, mean->key.data, mean->key.length, &number, error) ||
        (number == profile->site_count &&
         !ARENA_APPEND(arena, profile->sites, profile->site_count, first, error)))
        return false;
    struct site *sum = &profile->sites[number];
    sum->calls += site->calls / count;
    sum->seconds += site->seconds / count;
    sum->runtime_calls += site->runtime_calls / count;
    add_spent(sum->spent, site->spent, count);
    return true;
}

static bool add_copy(struct mean *mean, const struct copies *copies, int index,
                     struct symbols *symbols, struct arena *arena, struct speedup_error *error)
{
    const struct instruments instruments = {copies->home, .copy = index + 1};
    const struct profile_request request = {&instruments, &copies->items[index].measurement, 1,
                                            copies->alone->problem->runner->operations->has_workers,
                                            symbols};
    struct profile copy;
    struct footprint footprint;
    bool ok = profiler_read(arena, request, &copy, &footprint, error);
    for (size_t i = 0; ok && i < copy.site_count; i++)
        ok = copy.sites[i].kind != SITE_REGION ||
             add_region(mean, &copy.sites[i], copies->count, arena, error);
    if (!ok)
        return false;
    mean->profile.seconds += copy.seconds / copies->count;
    mean->profile.timed_seconds += copy.timed_seconds / copies->count;
    mean->profile.cpu_seconds += copy.cpu_seconds / copies->count;
    add_spent(mean->profile.spent, copy.spent, copies->count);
    mean->last_start = fmax(mean->last_start, footprint.ranks_began);
    mean->first_end = fmin(mean->first_end, footprint.ranks_ended);
    return true;
}

/* Their mean, or else the reason why they cannot be trusted. */
static bool read_copies(const struct copies *copies, struct symbols *symbols, struct arena *arena,
                        struct profile *profile, struct speedup_error *error)
{
    for (const struct copy *each = copies->items; each < copies->items + copies->count; each++) {
        if (each->is_ok)
            continue;
        *profile = profile_missing(
            arena_format(arena, error, "side by side, a copy failed: %s",
                         *each->cause.message ? each->cause.message : "it was cut short"));
        return profile->reason != NULL;
    }
    struct mean mean = {{.kernel_seconds = NAN, .copy_seconds = NAN, .reason = ""},
                        .last_start = NAN,
                        .first_end = NAN};
    bool ok = true;
    for (int i = 0; ok && i < copies->count; i++)
        ok = add_copy(&mean, copies, i, symbols, arena, error);
    *profile = mean.last_start > mean.first_end
                   ? profile_missing("the launcher ran the copies one after another")
                   : mean.profile;
    hash_table_free(&mean.keys);
    buffer_free(&mean.key);
    return ok;
}

bool copies_profile(struct measured_case *alone, struct measured_case *wide, int count,
                    const char *home, struct symbols *symbols, struct arena *arena,
                    struct profile *profile)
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
    const bool has_run = retake_until_quiet(wide, &attempt, &sample);
    const bool ok = has_run && read_copies(copies, symbols, arena, profile, status->error);
    if (ok && !*profile->reason)
        profile->disturbance = sample.measurement.metrics[COLUMN_DISTURBANCE];
    forks_unshare(copies, size);
    return run_check(status, ok || (!has_run &&
                                    (wide->status != STATUS_OK || alone->status != STATUS_OK))) &&
           ok;
}
