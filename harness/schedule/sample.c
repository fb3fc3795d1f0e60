#include "schedule/sample.h"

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
    [SAMPLE_MEASURE] = "measuring",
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
    for (int column = 0; column < output_column(schema->output_count); column++) {
        double *value = metric_in(latest, schema, column);
        const double *mean = metric_in(before, schema, column);
        if (value && mean && isfinite(*mean))
            *value = *mean + (*value - *mean) / runs;
    }
    latest->metrics[COLUMN_RUNS] = runs;
    latest->flags |= before->flags;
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
                      const char *activity, struct taken_sample *sample)
{
    const double expected = measured->seconds_per_step * fmax(1, (double)repetition->steps);
    if (!case_run(measured, repetition, activity, sample))
        return false;
    const int runs = count_runs(measured, sample->measurement.metrics, expected);
    sample->measurement.metrics[COLUMN_RUNS] = 1;
    for (int run = 1; run < runs; run++) {
        struct taken_sample next;
        if (!case_run(measured, repetition, activity, &next))
            return false;
        average(&next.measurement, &sample->measurement, &measured->problem->design->schema);
        sample->measurement = next.measurement;
    }
    return true;
}

/* The counters need a loop of seconds, which is a run of its own before the timed ones. */
static bool take_with_energy(struct measured_case *measured, const struct repetition *repetition,
                             const char *activity, struct taken_sample *sample)
{
    struct runner *runner = measured->problem->runner;
    if (!runner->config->energy)
        return take_mean(measured, repetition, activity, sample);

    struct repetition loop = *repetition;
    struct taken_sample looped = {.measurement = measurement_empty(STATUS_OK)};
    loop.is_looped = true;
    if (energy_is_countable(&runner->energy, runner->machine, measured->planned->nodes) &&
        !case_run(measured, &loop, "counting energy", &looped))
        return false;
    const char *reason = measured_text(measured->problem, &runner->energy.reason);
    if (!take_mean(measured, repetition, activity, sample))
        return false;
    sample->energy_reason = reason;
    for (int column = 0; column < OWN_METRIC_COUNT; column++)
        if (own_columns[column].feature == FEATURE_ENERGY)
            sample->measurement.metrics[column] = looped.measurement.metrics[column];
    return true;
}

/* A case in a new worker is cold. A brief one would be timed in whatever state the case before it
 * left the caches, branch predictors and vector units, and gain if that ran the same kernel. */
static void warm_up_again(struct measured_case *measured)
{
    const struct runner *runner = measured->problem->runner;
    const double step = measured->seconds_per_step;
    const bool is_brief = step * (double)measured->steps < brief_seconds;
    const bool is_cold = measured->workers_lost != runner->workers_lost &&
                         (step < long_step_seconds || measured->planned->input->steps <= 1 ||
                          measured->planned->implementation->backend->device);
    if (!runner->operations->has_workers || !(is_brief || is_cold))
        return;
    const int64_t steps = measured->steps > 1 ? budget_steps(warm_up_seconds, step, measured->steps)
                                              : measured->steps;
    const struct repetition repetition = case_repetition(measured, steps, false);
    struct taken_sample ignored;
    (void)case_run(measured, &repetition, activities[SAMPLE_WARM_UP], &ignored);
}

static bool is_disturbed(struct scheduler *scheduler)
{
    struct cpu_seconds reading;
    return scheduler->clock->cpu_seconds(&reading) &&
           disturbance_observe(&scheduler->disturbance, reading);
}

/* Only the host's stolen time decides, never the sample's own. Sampling goes on through a
 * disturbance, since nothing is stolen from an idle CPU; but the run's own time stands still. */
static bool take_undisturbed(struct measured_case *measured, const struct repetition *repetition,
                             struct taken_sample *sample)
{
    struct scheduler *scheduler = measured->problem->scheduler;
    (void)is_disturbed(scheduler);
    for (const char *activity = activities[SAMPLE_MEASURE];; activity = "waiting for the host") {
        const double start = scheduler_seconds(scheduler);
        warm_up_again(measured);
        if (!take_with_energy(measured, repetition, activity, sample))
            return false;
        if (!is_disturbed(scheduler))
            return true;
        if (!disturbance_pay(&scheduler->disturbance, scheduler_seconds(scheduler) - start,
                             measured->problem->design->config.duration)) {
            sample->measurement.flags |= FLAG_DISTURBED;
            return true;
        }
        scheduler->seconds = start;
    }
}

bool sample_take(struct measured_case *measured, enum sample_purpose purpose, int64_t steps,
                 struct taken_sample *sample)
{
    const struct repetition repetition =
        case_repetition(measured, steps, purpose == SAMPLE_CHECK_REDUCED);
    struct taken_sample unwanted;
    sample = sample ? sample : &unwanted;
    if (purpose == SAMPLE_MEASURE)
        return take_undisturbed(measured, &repetition, sample);
    /* Counting energy takes seconds, so a search does it only if energy is its objective. */
    if (purpose == SAMPLE_SEARCH &&
        own_columns[measured->problem->design->objective.metric].feature == FEATURE_ENERGY)
        return take_with_energy(measured, &repetition, activities[purpose], sample);
    return case_run(measured, &repetition, activities[purpose], sample);
}
