#include "schedule/sample.h"

#include "runner/profile/instruments.h"
#include "schedule/budget.h"

/* A shorter run is brief: its sample is the mean of as many runs as fill this time. */
static const double brief_seconds = 1e-3;

/* The limit for those runs with their overhead, which can be far longer than a brief case. */
static const double most_repeating_seconds = 0.01;

/* What a new worker spends on a case before timing it, so that the first call's costs are paid. */
static const double warm_up_seconds = 2e-3;

/* On a CPU, those costs do not show beside a single step of this length. */
static const double long_step_seconds = 0.05;

static const char *const activities[] = {
    [SAMPLE_WARM_UP] = "warm-up",        [SAMPLE_CHECK] = "checking",
    [SAMPLE_CHECK_REDUCED] = "checking", [SAMPLE_SEARCH] = "searching",
    [SAMPLE_MEASURE] = "measuring",      [SAMPLE_PROFILE] = "explaining",
};

/* NULL if the column holds no metric of this measurement. */
static double *metric_in(struct measurement *measurement, const struct schema *schema, int column)
{
    if (!column_is_output(column))
        return &measurement->metrics[column];
    struct speedup_value *output = &measurement->outputs[output_index(column)];
    return output->is_set && schema_has_metric(schema, column) ? &output->real : NULL;
}

/* Turns each metric of the latest run into the mean of all runs so far. */
static void average(struct measurement *latest, struct measurement *before,
                    const struct schema *schema)
{
    const double runs = before->metrics[COLUMN_RUNS] + 1;
    if (latest->metrics[COLUMN_DISTURBANCE] < (runs - 1) * before->metrics[COLUMN_DISTURBANCE])
        latest->disturbed_by = before->disturbed_by;
    for (int column = 0; column < output_column(schema->output_count); column++) {
        double *value = metric_in(latest, schema, column);
        const double *mean = metric_in(before, schema, column);
        if (value && mean && isfinite(*mean))
            *value = *mean + (*value - *mean) / runs;
    }
    latest->metrics[COLUMN_RUNS] = runs;
    latest->flags |= before->flags;
    latest->has_read_below_quiet |= before->has_read_below_quiet;
    latest->worker_seconds += before->worker_seconds;
    latest->settled_seconds += before->settled_seconds;
}

/* One interrupt makes a run of 10 us thirty times as long. Single runs would meet about one in all
 * their rounds, so the mean would depend on it, and a series without one would have too narrow an
 * interval. A slow first run must not lower the count, or it would weigh more than the others; so
 * the count goes by the time that was `expected` if that is less. */
static int count_runs(const struct measured_case *measured, const double *first, double expected)
{
    const double seconds = fmin(first[COLUMN_WALL_SECONDS], expected);
    /* A plug-in that reports more than the wall time does not go by this machine's clock. */
    if (!measured->problem->runner->operations->has_workers || !(seconds > 0) ||
        first[COLUMN_SECONDS] > first[COLUMN_WALL_SECONDS])
        return 1;
    return (int)fmin(brief_seconds / seconds,
                     most_repeating_seconds / (seconds + measured->least_overhead));
}

static bool take_mean(struct measured_case *measured, const struct repetition *repetition,
                      const struct attempt *attempt, struct taken_sample *sample)
{
    const char *activity = attempt->activity;
    const double expected = measured->seconds_per_step * fmax(1, (double)repetition->steps);
    if (!case_run(measured, repetition, activity, sample))
        return false;
    const int runs = count_runs(measured, sample->measurement.metrics, expected);
    sample->measurement.metrics[COLUMN_RUNS] = 1;
    struct repetition again = *repetition;
    for (int run = 1; run < runs; run++) {
        struct taken_sample next;
        again.noise.settling_seconds =
            repetition->noise.settling_seconds - sample->measurement.settled_seconds;
        if (!case_run(measured, &again, activity, &next))
            return false;
        average(&next.measurement, &sample->measurement, &measured->problem->design->schema);
        sample->measurement = next.measurement;
    }
    return true;
}

static bool take_one(struct measured_case *measured, const struct repetition *repetition,
                     const struct attempt *attempt, struct taken_sample *sample)
{
    return case_run(measured, repetition, attempt->activity, sample);
}

static bool take_profiled(struct measured_case *measured, const struct repetition *repetition,
                          const struct attempt *attempt, struct taken_sample *sample)
{
    struct run_status *status = measured->problem->status;
    return (!repetition->instruments ||
            run_check(status, instruments_reset(repetition->instruments, status->error))) &&
           take_mean(measured, repetition, attempt, sample);
}

void case_warm_up(struct measured_case *measured)
{
    const int64_t steps =
        measured->steps > 1
            ? budget_steps(warm_up_seconds, measured->seconds_per_step, measured->steps)
            : measured->steps;
    const struct repetition repetition = case_repetition(measured, steps, false);
    struct taken_sample ignored;
    (void)case_run(measured, &repetition, activities[SAMPLE_WARM_UP], &ignored);
}

/* A case in a new worker is cold. */
static void warm_up_if_cold(struct measured_case *measured)
{
    const struct runner *runner = measured->problem->runner;
    if (runner->operations->has_workers && measured->workers_lost != runner->workers_lost &&
        (measured->seconds_per_step < long_step_seconds || measured->planned->input->steps <= 1 ||
         measured->planned->implementation->backend->device))
        case_warm_up(measured);
}

/* A brief case would be timed in whatever state the case before it left the caches, branch
 * predictors and vector units, and gain if that ran the same kernel. */
static void warm_up_again(struct measured_case *measured)
{
    const bool is_brief = measured->seconds_per_step * (double)measured->steps < brief_seconds;
    if (is_brief && measured->problem->runner->operations->has_workers)
        case_warm_up(measured);
    else
        warm_up_if_cold(measured);
}

/* The counters need a loop of seconds, which is a run of its own before the timed ones. */
static bool take_with_energy(struct measured_case *measured, const char *activity,
                             struct taken_sample *sample)
{
    const struct attempt timed = {warm_up_again, take_mean, .activity = activity};
    const struct attempt loop = {warm_up_again, take_one, .activity = "counting energy",
                                 .is_looped = true};
    struct runner *runner = measured->problem->runner;
    if (!runner->config->energy)
        return retake_until_quiet(measured, &timed, sample);

    struct taken_sample looped = {.measurement = measurement_empty(STATUS_OK)};
    if (energy_is_countable(&runner->energy, runner->machine, measured->planned->nodes) &&
        !retake_until_quiet(measured, &loop, &looped))
        return false;
    const char *reason = measured_text(measured->problem, &runner->energy.reason);
    if (!retake_until_quiet(measured, &timed, sample))
        return false;
    sample->energy_reason = reason;
    for (int column = 0; column < OWN_METRIC_COUNT; column++)
        if (own_columns[column].feature == FEATURE_ENERGY)
            sample->measurement.metrics[column] = looped.measurement.metrics[column];
    measurement_disturb(&sample->measurement, measurement_disturbance(&looped.measurement));
    return true;
}

bool sample_take(struct measured_case *measured, enum sample_purpose purpose, int64_t steps,
                 struct taken_sample *sample)
{
    const char *activity = activities[purpose];
    struct taken_sample unwanted;
    sample = sample ? sample : &unwanted;
    verify_await_reference(measured);
    /* Counting energy takes seconds, so a search does it only if energy is its objective. */
    if (purpose == SAMPLE_MEASURE ||
        (purpose == SAMPLE_SEARCH &&
         own_columns[measured->problem->design->objective.metric].feature == FEATURE_ENERGY))
        return take_with_energy(measured, activity, sample);
    if (purpose == SAMPLE_SEARCH) {
        const bool warms_up = measured->problem->runner->operations->warms_up;
        const struct attempt attempt = {warms_up ? NULL : warm_up_if_cold, take_one,
                                        .activity = activity};
        return retake_until_quiet(measured, &attempt, sample);
    }
    if (purpose == SAMPLE_PROFILE)
        return retake_until_quiet(
            measured,
            &(struct attempt){warm_up_again, take_profiled, .activity = activity, .is_aside = true},
            sample);
    const struct repetition repetition =
        case_repetition(measured, steps, purpose == SAMPLE_CHECK_REDUCED);
    return case_run(measured, &repetition, activity, sample);
}
