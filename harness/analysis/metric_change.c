#include "analysis/metric_change.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>

/* A case, and a metric as its own folder has it. */
struct side {
    const struct stored_case *stored;
    int metric;    /* its place in the samples */
    double factor; /* to the unit of the comparison */
};

static struct side side_of(const struct comparison *comparison, const struct summary *summary,
                           int metric)
{
    if (metric < OWN_METRIC_COUNT)
        return (struct side){summary->stored, metric, 1};
    const struct column_source source =
        comparison->sources[comparison_folder(comparison, summary)][metric];
    return (struct side){summary->stored, source.dimension, source.factor};
}

/* Per step if it scales with them, as in a summary. */
static double value_in(const struct sample *sample, int metric)
{
    const bool is_per_step = own_columns[metric].scales_with_steps && sample->steps > 0;
    return sample->metrics[metric] / (is_per_step ? (double)sample->steps : 1);
}

/* Of the pairs' differences, or of those of their logarithms, in order of time. */
static bool moments_of_pairs(struct side own, struct side first, bool takes_logs,
                             struct moments *moments, struct speedup_error *error)
{
    double *gaps = calloc(own.stored->sample_count, sizeof *gaps);
    if (!gaps)
        return FAIL_NO_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0, j = 0; i < own.stored->sample_count && j < first.stored->sample_count;) {
        const struct sample *ours = &own.stored->samples[i];
        const struct sample *theirs = &first.stored->samples[j];
        const double a = own.factor * value_in(ours, own.metric);
        const double b = first.factor * value_in(theirs, first.metric);
        if (ours->repetition == theirs->repetition && !isnan(a) && !isnan(b))
            gaps[count++] = takes_logs ? log(a / b) : a - b;
        i += ours->repetition <= theirs->repetition;
        j += theirs->repetition <= ours->repetition;
    }
    *moments = moments_of_gaps(gaps, count);
    free(gaps);
    return true;
}

/* Between the two cases: of their logarithms if they have a ratio, else of their values. */
struct gap {
    double value, error, degrees;
};

/* With Welch's degrees of freedom. */
static struct gap difference_of(const struct moments *own, const struct moments *first)
{
    const double error = hypot(own->error, first->error);
    const double share = error > 0 ? pow(own->error / error, 2) : 0.5;
    return (struct gap){own->mean - first->mean, error,
                        1 / (pow(share, 2) / (double)(own->batches - 1) +
                             pow(1 - share, 2) / (double)(first->batches - 1))};
}

static struct estimate interval_of(struct gap gap)
{
    const double margin = isnan(gap.error) ? NAN : student_critical(gap.degrees) * gap.error;
    return (struct estimate){gap.value, gap.value - margin, gap.value + margin};
}

static const char *verdict_on(struct estimate gap, enum speedup_better better)
{
    if (!(gap.low > 0 || gap.high < 0))
        return "inconclusive";
    const enum speedup_better moved = gap.low > 0 ? SPEEDUP_HIGHER : SPEEDUP_LOWER;
    if (better == SPEEDUP_BY_UNIT)
        return better_names[moved];
    return moved == better ? "better" : "worse";
}

static bool have_same_counters(const struct summary *a, const struct summary *b)
{
    for (enum energy_domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        const int metric = energy_domains[domain].joules;
        if ((a->metrics[metric].count > 0) != (b->metrics[metric].count > 0))
            return false;
    }
    return true;
}

bool metric_change_of(const struct comparison *comparison, const struct summary *summary,
                      int metric, struct metric_change *change, struct speedup_error *error)
{
    *change = (struct metric_change){{NAN, NAN, NAN}, "", .loss = NAN};
    if (!summary->baseline || summary->baseline == summary)
        return true;
    const struct moments *own = &summary->metrics[metric];
    const struct moments *first = &summary->baseline->metrics[metric];
    const struct side sides[] = {side_of(comparison, summary, metric),
                                 side_of(comparison, summary->baseline, metric)};
    if (!isfinite(own->mean) || !isfinite(first->mean))
        return true;
    if (metric == COLUMN_JOULES && !have_same_counters(summary, summary->baseline))
        return true;

    /* Positive values are judged by their ratio, as times are, and others by their difference. */
    const bool has_ratio = own->minimum > 0 && first->minimum > 0;
    struct gap gap;
    if (summary->is_paired) {
        struct moments pairs;
        if (!moments_of_pairs(sides[0], sides[1], has_ratio, &pairs, error))
            return false;
        gap = (struct gap){pairs.mean, pairs.error, (double)pairs.batches - 1};
    } else if (has_ratio) {
        const struct ratio ratio = ratio_of(own, first);
        gap = (struct gap){log(ratio.value), ratio.log_error, ratio.degrees};
    } else {
        gap = difference_of(own, first);
    }
    const struct estimate interval = interval_of(gap);
    const enum speedup_better better = column_better(schema_column(&comparison->schema, metric));
    if (has_ratio)
        change->ratio =
            (struct estimate){exp(interval.value), exp(interval.low), exp(interval.high)};
    change->verdict = verdict_on(interval, better);
    if (better != SPEEDUP_BY_UNIT)
        change->loss = better == SPEEDUP_LOWER ? gap.value : -gap.value;
    change->error = gap.error;
    change->degrees = gap.degrees;
    change->first_magnitude = fabs(first->mean);
    return true;
}

static bool declares(const struct comparison *comparison, const struct summary *summary,
                     const char *name)
{
    const struct config *config = comparison_part(comparison, summary)->config;
    return node_find(config_program_key(config, summary->stored->implementation, "metrics"),
                     name) ||
           node_find(node_find(&config->root, "metrics"), name);
}

bool metric_is_gated(const struct comparison *comparison, const struct summary *summary, int metric)
{
    return column_is_output(metric) && schema_has_metric(&comparison->schema, metric) &&
           column_better(schema_column(&comparison->schema, metric)) != SPEEDUP_BY_UNIT &&
           summary->baseline &&
           declares(comparison, summary, schema_name(&comparison->schema, metric)) &&
           declares(comparison, summary->baseline, schema_name(&comparison->schema, metric));
}

double metric_change_p_worse(const struct metric_change *change, double percent)
{
    const double excess =
        change->loss - (isnan(change->ratio.value) ? percent / 100 * change->first_magnitude
                                                   : log1p(percent / 100));
    if (isnan(excess) || isnan(change->error))
        return NAN;
    return change->error == 0 ? excess <= 0 : student_tail(excess / change->error, change->degrees);
}

bool metric_change_flag_imprecise(struct comparison *comparison, struct speedup_error *error)
{
    for (size_t i = 0; i < comparison->joined.cases.count; i++) {
        struct summary *summary = &comparison->joined.summaries[i];
        const double percent =
            summary->is_paired ? comparison_part(comparison, summary)->config->precision : 0;
        for (int m = 0; percent > 0 && m < (int)schema_metric_count(&comparison->schema); m++) {
            struct metric_change change;
            if (!metric_is_gated(comparison, summary, m))
                continue;
            if (!metric_change_of(comparison, summary, m, &change, error))
                return false;
            if (change.ratio.high / change.ratio.value > 1 + percent / 100)
                summary->flags |= FLAG_IMPRECISE;
        }
    }
    return true;
}
