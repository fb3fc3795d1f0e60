#include "analysis/metric_change.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A case, and a metric as its own folder has it. */
struct side {
    const struct stored_case *stored;
    int metric; /* its place in the samples, or -1 */
    const char *unit;
};

static struct side side_of(const struct comparison *comparison, const struct summary *summary,
                           int metric)
{
    const struct metric joined = metric_of(&comparison->columns, metric);
    if (metric < METRIC_FIRST_OUTPUT)
        return (struct side){summary->stored, metric, joined.unit};
    /* The parts' cases follow each other among the joined ones. */
    size_t position = (size_t)(summary - comparison->joined.summaries);
    const struct experiment *const *part = comparison->parts;
    for (; !*part || position >= (*part)->cases.count; part++)
        position -= *part ? (*part)->cases.count : 0;
    const struct columns *columns = (*part)->columns;
    const int output = column_find(joined.name, columns->outputs, columns->output_count);
    if (output < 0)
        return (struct side){summary->stored, -1, ""};
    return (struct side){summary->stored, METRIC_FIRST_OUTPUT + output,
                         columns->outputs[output].unit};
}

/* Per step if it scales with them, as in a summary. */
static double value_in(const struct sample *sample, int metric)
{
    const bool is_per_step =
        metric < METRIC_FIRST_OUTPUT && own_metrics[metric].scales_with_steps && sample->steps > 0;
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
        const double a = value_in(ours, own.metric);
        const double b = value_in(theirs, first.metric);
        if (ours->repetition == theirs->repetition && !isnan(a) && !isnan(b))
            gaps[count++] = takes_logs ? log(a / b) : a - b;
        i += ours->repetition <= theirs->repetition;
        j += theirs->repetition <= ours->repetition;
    }
    *moments = moments_of_gaps(gaps, count);
    free(gaps);
    return true;
}

static struct estimate interval_around(double value, double error, double degrees)
{
    const double margin = isnan(error) ? NAN : student_critical(degrees) * error;
    return (struct estimate){value, value - margin, value + margin};
}

/* Welch's interval. */
static struct estimate difference_of(const struct moments *own, const struct moments *first)
{
    const double error = hypot(own->error, first->error);
    const double share = error > 0 ? pow(own->error / error, 2) : 0.5;
    return interval_around(own->mean - first->mean, error,
                           1 / (pow(share, 2) / (double)(own->batches - 1) +
                                pow(1 - share, 2) / (double)(first->batches - 1)));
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
    for (enum consumer consumer = 0; consumer < CONSUMER_COUNT; consumer++) {
        const int metric = consumer_metrics[consumer].joules;
        if ((a->metrics[metric].count > 0) != (b->metrics[metric].count > 0))
            return false;
    }
    return true;
}

bool metric_change_of(const struct comparison *comparison, const struct summary *summary,
                      int metric, struct metric_change *change, struct speedup_error *error)
{
    *change = (struct metric_change){{NAN, NAN, NAN}, ""};
    if (!summary->baseline || summary->baseline == summary)
        return true;
    const struct moments *own = &summary->metrics[metric];
    const struct moments *first = &summary->baseline->metrics[metric];
    const struct side sides[] = {side_of(comparison, summary, metric),
                                 side_of(comparison, summary->baseline, metric)};
    if (!isfinite(own->mean) || !isfinite(first->mean) || strcmp(sides[0].unit, sides[1].unit) != 0)
        return true;
    if (metric == METRIC_JOULES && !have_same_counters(summary, summary->baseline))
        return true;

    /* Positive values are judged by their ratio, as times are, and others by their difference. */
    const bool has_ratio = own->minimum > 0 && first->minimum > 0;
    struct estimate gap;
    if (summary->is_paired) {
        struct moments pairs;
        if (!moments_of_pairs(sides[0], sides[1], has_ratio, &pairs, error))
            return false;
        gap = interval_around(pairs.mean, pairs.error, (double)pairs.batches - 1);
    } else if (has_ratio) {
        const struct ratio ratio = ratio_of(own, first);
        gap = interval_around(log(ratio.value), ratio.log_error, ratio.degrees);
    } else {
        gap = difference_of(own, first);
    }
    if (has_ratio)
        change->ratio = (struct estimate){exp(gap.value), exp(gap.low), exp(gap.high)};
    change->verdict = verdict_on(gap, metric_of(&comparison->columns, metric).better);
    return true;
}
