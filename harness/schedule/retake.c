/* Takes a disturbed sample again, as far as `max_wait` allows. Only the evidence of a disturbance
 * decides, and never the sample's own time, so a program whose time varies keeps its mean. */
#include "schedule/sample.h"

#include "runner/signals.h"
#include "schedule/progress.h"
#include "schedule/recording.h"

/* The default `max_wait`: so many times the `duration`, or without one the time spent measuring. */
static const double wait_in_durations = 4, wait_in_measuring_times = 2;

/* A wait that goes by the measuring time may borrow from this much of the forecast. */
static const double most_borrowed_seconds = 5;

/* The most of the wait that a sample must leave for others, at the run's start and at its end. */
struct reserve {
    double at_start, at_end;
};

static const struct reserve usual_reserve = {0.75, 0.25}, reserve_if_hopeless = {1, 0.75};

static const double shared_core_slowdown = 0.5; /* as a rule */

/* Before a sample is tried regardless. */
static const double shortest_wait_seconds = 0.01, longest_wait_seconds = 1;

static const double least_pause_seconds = 1e-3, longest_pause_seconds = 0.02; /* between surveys */

/* ---- The allowance --------------------------------------------------------------------------- */

/* Whether its waits have failed so badly that no quiet samples can save it from the flag. */
static bool is_hopeless(const struct measured_case *measured)
{
    const double samples = (double)measured->repetitions;
    const double repeats = (double)measured->problem->design->config.repeats;
    return measured->disturbance_sum > DISTURBANCE_LIMIT * fmax(repeats, 2 * samples);
}

/* The part of `max_wait` that is not used yet. Sets the run's `progress`, from 0 to 1. */
static double seconds_unused(const struct measured_case *measured, double *progress)
{
    struct scheduler *scheduler = measured->problem->scheduler;
    const struct config *config = &measured->problem->design->config;
    const struct amount wait = config_node(config, &config->max_wait) ? config->max_wait
                               : config->duration > 0
                                   ? (struct amount){wait_in_durations * config->duration, false}
                                   : (struct amount){wait_in_measuring_times, true};
    const double done = scheduler->seconds - scheduler->resumed_seconds;
    double left = fmax(progress_seconds_left(scheduler), config->duration - scheduler->seconds);
    left = fmin(fmax(left, 0), wait.is_share ? most_borrowed_seconds : INFINITY);
    scheduler->most_wait = wait.is_share ? wait.value * (done + left) : wait.value;
    *progress = done > 0 ? done / (done + left) : 0;
    return scheduler->most_wait - scheduler->waited;
}

/* On a busy host, a case on many CPUs may never find them all quiet, and would use up the wait that
 * narrower cases and later rounds need. So the more CPUs a case needs, and the smaller the `size`
 * of the disturbance, the more it must leave for the rest of the run. While all CPUs are taken,
 * waiting serves every case, and nothing is held back. */
static double seconds_to_spare(const struct measured_case *measured, double size,
                               enum quietness quietness)
{
    double progress = 0;
    const double unused = seconds_unused(measured, &progress);
    if (quietness == ALL_CPUS_ARE_TAKEN)
        return unused;
    /* A case on a device is given all CPUs, but needs only one. */
    const struct planned_case *planned = measured->planned;
    const int cpus =
        backend_takes_device(planned->implementation->backend) ? 1 : planned->placement.cpus;
    const struct reserve reserve = is_hopeless(measured) ? reserve_if_hopeless : usual_reserve;
    const double priority = is_hopeless(measured) ? 0 : fmin(size, 1) / cpus;
    const double reserved =
        (reserve.at_start + progress * (reserve.at_end - reserve.at_start)) * (1 - priority);
    return unused - reserved * measured->problem->scheduler->most_wait;
}

/* A probe can be wrong, so no wait for a good one is longer than what is `at_stake`: the time of
 * the sample, and what has been wasted on it so far. */
static double patience_for(double at_stake)
{
    return fmin(fmax(at_stake, shortest_wait_seconds), longest_wait_seconds);
}

/* Moves all the time since `start` from the run's own to its wait. */
static void count_as_waiting(struct scheduler *scheduler, double start)
{
    scheduler->waited += scheduler_seconds(scheduler) - start;
    scheduler->seconds = start;
}

/* ---- Trying, and waiting --------------------------------------------------------------------- */

static struct noise_subject subject_of(const struct measured_case *measured,
                                       const struct attempt *attempt)
{
    const struct runner *runner = measured->problem->runner;
    return (struct noise_subject){
        case_repetition(measured, 0, false).placement,
        machine_device_for(runner->machine, measured->planned->implementation->backend),
        runner->operations->has_workers && !attempt->is_in_forks,
        measured->seconds_per_step * fmax(1, (double)measured->steps),
        runner->operations->times_on_device &&
            backend_takes_device(measured->planned->implementation->backend),
    };
}

static bool try_once(struct measured_case *measured, const struct attempt *attempt, double wasted,
                     struct taken_sample *sample)
{
    struct scheduler *scheduler = measured->problem->scheduler;
    struct noise_monitor *noise = &scheduler->noise;
    struct run_status *status = &scheduler->status;
    struct repetition repetition = case_repetition(measured, measured->steps, false);
    repetition.is_looped = attempt->is_looped;
    if (!case_build(measured, false))
        return false;
    if (noise_is_monitored(noise))
        runner_place(measured->problem->runner, &repetition);
    if (attempt->prepare)
        attempt->prepare(measured);

    const struct noise_subject subject = subject_of(measured, attempt);
    if (!run_check(status, noise_begin(noise, subject, &repetition.noise, status->error)))
        return false;
    repetition.noise.settling_seconds =
        fmin(patience_for(subject.seconds + wasted),
             seconds_to_spare(measured, shared_core_slowdown, TOO_LITTLE_IS_QUIET));
    if (!attempt->take(measured, &repetition, attempt, sample))
        return false;
    count_as_waiting(scheduler, scheduler_seconds(scheduler) - sample->measurement.settled_seconds);
    return run_check(status, noise_end(noise, &sample->measurement, status->error));
}

/* Waits for up to `patience` until the case could run quietly. Returns whether the run can then
 * afford to discard a sample that took `cost`. */
static bool await_quiet(struct measured_case *measured, double size, double cost, double patience)
{
    struct scheduler *scheduler = measured->problem->scheduler;
    struct run_status *status = &scheduler->status;
    const double start = scheduler_seconds(scheduler);
    const double earlier = scheduler->waited;
    if (seconds_to_spare(measured, size, ALL_CPUS_ARE_TAKEN) < cost)
        return false;
    progress_activity(measured, "waiting for a quiet machine");
    for (int pauses = 0;; pauses++) {
        enum quietness found = ALL_CPUS_ARE_TAKEN;
        if (!run_check(status, noise_seek_quiet(&scheduler->noise, &found, status->error)))
            return false;
        count_as_waiting(scheduler, start);
        /* A wait that has succeeded was affordable a moment ago. */
        if (found == ENOUGH_IS_QUIET && pauses > 0)
            return true;
        if (seconds_to_spare(measured, size, found) < cost)
            return false;
        if (found == ENOUGH_IS_QUIET || scheduler->waited - earlier >= patience ||
            signals_interrupted())
            return true;
        scheduler->clock->sleep(fmin(ldexp(least_pause_seconds, pauses), longest_pause_seconds));
    }
}

static bool try_until_quiet(struct measured_case *measured, const struct attempt *attempt,
                            struct taken_sample *sample)
{
    struct scheduler *scheduler = measured->problem->scheduler;
    struct run_status *status = &scheduler->status;
    const double earlier = scheduler->waited;
    for (;;) {
        const double start = scheduler_seconds(scheduler);
        if (!try_once(measured, attempt, scheduler->waited - earlier, sample))
            return false;
        const struct disturbance disturbance = measurement_disturbance(&sample->measurement);
        if (!disturbance_is_over_limit(disturbance))
            return true;
        const double cost = scheduler_seconds(scheduler) - start;
        /* A worker's threads wait for quiet cores by themselves, and do it better. */
        const bool settles =
            disturbance.cause == CAUSE_SHARED_CORE && scheduler->noise.subject.is_in_worker;
        if (!await_quiet(measured, disturbance.size, cost,
                         settles ? 0 : patience_for(scheduler->waited - earlier + cost)))
            return !status->is_stopped;
        if (!attempt->is_aside && !run_check(status, recording_discard(measured, sample)))
            return false;
        count_as_waiting(scheduler, start);
    }
}

bool retake_until_quiet(struct measured_case *measured, const struct attempt *attempt,
                        struct taken_sample *sample)
{
    struct noise_monitor *noise = &measured->problem->scheduler->noise;
    struct run_status *status = measured->problem->status;
    if (measured->status != STATUS_OK ||
        !run_check(status, noise_avoid(noise, subject_of(measured, attempt), status->error)) ||
        !try_until_quiet(measured, attempt, sample))
        return false;
    measured->disturbance_sum += fmax(0, sample->measurement.metrics[COLUMN_DISTURBANCE]);
    noise_add_ambient(noise, &sample->measurement);
    return true;
}
