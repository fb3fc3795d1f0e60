#include "analysis/measure.h"

#include "analysis/scaling.h"

#include <math.h>

static bool is_measure(const struct schema *schema, int column)
{
    const struct column *about = schema_column(schema, column);
    return about->role == ROLE_STATISTIC || column_is_metric(about) ||
           (column_is_output(column) && column_is_numeric(about));
}

bool measure_require(const struct schema *schema, const char *name, int *measure,
                     struct speedup_error *error)
{
    return schema_require(schema, is_measure, "measure", name, measure, error);
}

int measure_available(const struct experiment *experiment, int measure)
{
    return measure == COLUMN_SECONDS && experiment->lacks_full_steps ? COLUMN_SECONDS_PER_STEP
                                                                     : measure;
}

const struct summary *measure_reference(const struct summary *summary, int measure)
{
    switch (measure) {
    case COLUMN_SPEEDUP:
    case COLUMN_SPEEDUP_WITH_TRANSFERS:
        return summary->baseline;
    case COLUMN_SPEEDUP_VS_BEST_SERIAL:
        return summary->best_serial;
    case COLUMN_EFFICIENCY:
        return summary->is_weak ? summary->baseline : summary->own_serial;
    case COLUMN_SPEEDUP_VS_OWN_SERIAL:
    case COLUMN_KARP_FLATT:
        return summary->own_serial;
    default:
        return NULL;
    }
}

static struct estimate exactly(double value)
{
    return (struct estimate){value, NAN, NAN};
}

static struct estimate scaled(struct estimate estimate, double factor)
{
    return (struct estimate){estimate.value * factor, estimate.low * factor,
                             estimate.high * factor};
}

static struct estimate of_mean(const struct moments *moments, enum spread spread)
{
    if (spread == SPREAD_NONE || moments->count < 2)
        return exactly(moments->mean);
    if (spread == SPREAD_RANGE)
        return (struct estimate){moments->mean, moments->minimum, moments->maximum};
    const double margin = spread == SPREAD_INTERVAL
                              ? student_critical((double)(moments->batches - 1)) * moments->error
                              : moments->deviation;
    return (struct estimate){moments->mean, moments->mean - margin, moments->mean + margin};
}

static struct estimate of_ratio(const struct moments *above, const struct moments *below,
                                enum spread spread)
{
    const struct ratio ratio = ratio_of(above, below);
    if (spread == SPREAD_NONE || isnan(ratio.log_error))
        return exactly(ratio.value);
    if (spread == SPREAD_RANGE)
        return (struct estimate){ratio.value, above->minimum / below->maximum,
                                 above->maximum / below->minimum};
    if (spread == SPREAD_INTERVAL) {
        const double factor = ratio_interval_factor(ratio);
        return (struct estimate){ratio.value, ratio.value / factor, ratio.value * factor};
    }
    const double variation = hypot(above->deviation / above->mean, below->deviation / below->mean);
    return scaled((struct estimate){1, 1 - variation, 1 + variation}, ratio.value);
}

static double full_steps_of(const struct summary *summary)
{
    return summary->full_steps < 0 ? NAN : (double)summary->full_steps;
}

static struct estimate of_metric(const struct summary *summary, int metric, enum spread spread)
{
    const struct moments *moments = &summary->metrics[metric];
    if (column_is_output(metric) && moments->count == 0)
        return exactly(summary->stored->output_means[output_index(metric)]);
    const bool is_per_step = own_columns[metric].scales_with_steps && summary->steps > 0;
    return scaled(of_mean(moments, spread), is_per_step ? full_steps_of(summary) : 1);
}

/* Transfers happen once a run, so they are spread over all its steps, even if few of those ran. */
static struct moments with_transfers(const struct summary *summary)
{
    const struct moments *run = &summary->step_seconds;
    const struct moments *setup = &summary->metrics[COLUMN_SETUP_SECONDS];
    const double share = 1 / full_steps_of(summary);
    return (struct moments){run->count,
                            run->mean + share * setup->mean,
                            hypot(run->deviation, share * setup->deviation),
                            run->minimum + share * setup->minimum,
                            run->maximum + share * setup->maximum,
                            hypot(run->error, share * setup->error),
                            run->batches};
}

static struct estimate of_speedup(const struct summary *summary, int measure, enum spread spread)
{
    const struct summary *reference = measure_reference(summary, measure);
    if (!reference)
        return exactly(NAN);
    const bool counts_transfers = measure == COLUMN_SPEEDUP_WITH_TRANSFERS;
    const struct moments above =
        counts_transfers ? with_transfers(reference) : reference->step_seconds;
    const struct moments below = counts_transfers ? with_transfers(summary) : summary->step_seconds;
    if (reference == summary && below.mean > 0)
        return spread == SPREAD_NONE ? exactly(1) : (struct estimate){1, 1, 1};
    if ((spread == SPREAD_INTERVAL && !counts_transfers) ||
        (summary->is_paired && measure == COLUMN_SPEEDUP && spread != SPREAD_RANGE)) {
        const struct ratio ratio = summary_speedup(summary, reference);
        const double factor = spread == SPREAD_NONE ? NAN : ratio_interval_factor(ratio);
        return (struct estimate){ratio.value, ratio.value / factor, ratio.value * factor};
    }
    return scaled(of_ratio(&above, &below, spread), summary_work_ratio(summary, reference));
}

/* The work of a step over what a step costs. */
static struct estimate of_work(const struct summary *summary, const struct moments *cost,
                               enum spread spread)
{
    const double work = summary->steps > 0 ? summary->stored->work_per_step : NAN;
    const struct moments constant = {cost->count, work, 0, work, work, 0, cost->batches};
    return of_ratio(&constant, cost, spread);
}

/* What turns the speedup over its reference into a case's efficiency. */
static double share_of_speedup(const struct summary *summary)
{
    if (summary->is_weak)
        return summary->baseline ? summary_shares(summary->baseline) / summary_shares(summary)
                                 : NAN;
    const double processors = summary->stored->processors;
    return processors > 0 ? scaling_start_processors(summary) / processors : NAN;
}

struct estimate measure_of(const struct summary *summary, int measure, enum spread spread)
{
    if (!summary_is_ok(summary))
        return exactly(NAN);
    switch (measure) {
    case COLUMN_SECONDS_PER_STEP:
        return of_mean(&summary->step_seconds, spread);
    case COLUMN_MEAN_SECONDS:
        return of_mean(&summary->seconds, spread);
    case COLUMN_MEDIAN_SECONDS:
        return exactly(summary->median_seconds);
    case COLUMN_MIN_SECONDS:
        return exactly(summary->seconds.minimum);

    case COLUMN_SPEEDUP_VS_OWN_SERIAL:
        return scaled(of_speedup(summary, measure, spread), scaling_start_processors(summary));
    case COLUMN_EFFICIENCY:
        return scaled(of_speedup(summary, measure, spread), share_of_speedup(summary));
    case COLUMN_KARP_FLATT:
        return exactly(scaling_karp_flatt(summary));
    case COLUMN_AMDAHL_SERIAL_FRACTION:
        return exactly(summary->serial_fraction);
    case COLUMN_THROUGHPUT:
        return of_work(summary, &summary->step_seconds, spread);
    case COLUMN_WORK_PER_JOULE:
        return of_work(summary, &summary->metrics[COLUMN_JOULES], spread);
    default:
        return measure >= MAX_METRICS ? of_speedup(summary, measure, spread)
                                      : of_metric(summary, measure, spread);
    }
}

bool measure_has_metric(const struct experiment *experiment, int metric)
{
    if (!schema_reports_metric(experiment->schema, metric))
        return false;
    for (size_t i = 0; i < experiment->cases.count; i++)
        if (isfinite(experiment->cases.items[i]->metrics[metric].mean))
            return true;
    return false;
}

bool measure_is_known(const struct experiment *experiment, int measure)
{
    for (size_t i = 0; i < experiment->cases.count; i++)
        if (isfinite(measure_of(experiment->cases.items[i], measure, SPREAD_NONE).value))
            return true;
    return false;
}
