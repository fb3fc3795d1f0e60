#include "schedule/sample.h"

/* Opening a brief case and checking its answer can take far longer than running it. */
static const double most_repeating_seconds = 0.01;

static double *value_of(struct measurement *measurement, const struct schema *schema, size_t metric)
{
    if (metric < OWN_METRIC_COUNT)
        return &measurement->metrics[metric];
    struct speedup_value *output = &measurement->outputs[output_index((int)metric)];
    return output->is_set && schema_has_metric(schema, (int)metric) ? &output->real : NULL;
}

/* Makes each metric of the latest run the mean of all so far. */
static void average(struct measurement *latest, struct measurement *before,
                    const struct schema *schema)
{
    const double runs = before->metrics[COLUMN_RUNS] + 1;
    for (size_t metric = 0; metric < schema_metric_count(schema); metric++) {
        double *value = value_of(latest, schema, metric);
        const double *mean = value_of(before, schema, metric);
        if (value && mean && isfinite(*mean))
            *value = *mean + (*value - *mean) / runs;
    }
    latest->metrics[COLUMN_RUNS] = runs;
    latest->flags |= before->flags;
}

/* One interrupt makes a run of 10 us thirty times as long. Single runs would meet about one in all
 * their rounds, so the mean would hang on it, and a series without one would have too narrow an
 * interval. A slow run must not lower the count, or it would weigh more than the others. */
static int count_runs(const struct trial *trial, const struct measured_case *measured,
                      double earlier_seconds_per_step)
{
    const double *first = trial->session->latest.metrics;
    const double seconds = fmin(first[COLUMN_WALL_SECONDS],
                                earlier_seconds_per_step * fmax(1, (double)measured->steps));
    /* A time that a plug-in reports beyond the wall's is not of this machine's clock. */
    if (trial->design->runner->operations->runs_programs || !(seconds > 0) ||
        first[COLUMN_SECONDS] > first[COLUMN_WALL_SECONDS])
        return 1;
    return (int)fmin(BRIEF_SECONDS / seconds,
                     most_repeating_seconds / (seconds + measured->least_overhead));
}

static const struct known_answer *take_runs(struct trial *trial, struct measured_case *measured,
                                            const char *activity)
{
    struct session *session = trial->session;
    const double earlier_seconds_per_step = measured->seconds_per_step;
    const struct known_answer *answer =
        trial_run(trial, measured, measured->steps, false, activity);
    if (!answer)
        return NULL;
    const double started = session->latest_started;
    const int runs = count_runs(trial, measured, earlier_seconds_per_step);
    session->latest.metrics[COLUMN_RUNS] = 1;
    for (int run = 1; answer && run < runs; run++) {
        struct measurement before = session->latest;
        answer = trial_run(trial, measured, measured->steps, false, activity);
        average(&session->latest, &before, &trial->design->schema);
    }
    session->latest_started = started;
    return answer;
}

const struct known_answer *sample_take(struct trial *trial, struct measured_case *measured,
                                       const char *activity)
{
    struct runner *runner = trial->design->runner;
    struct measurement *latest = &trial->session->latest;
    if (!runner->config->energy)
        return take_runs(trial, measured, activity);

    const bool has_counters =
        energy_is_countable(&runner->energy, runner->machine, measured->planned->nodes);
    if (has_counters && !trial_loop(trial, measured))
        return NULL;
    const struct measurement looped = has_counters ? *latest : measurement_empty(STATUS_OK);
    trial_keep_energy_reason(trial, measured);

    const struct known_answer *answer = take_runs(trial, measured, activity);
    for (int metric = 0; metric < OWN_METRIC_COUNT; metric++)
        if (own_columns[metric].feature == FEATURE_ENERGY)
            latest->metrics[metric] = looped.metrics[metric];
    return answer;
}
