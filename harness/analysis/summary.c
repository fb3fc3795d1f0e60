#include "analysis/summary.h"

#include "analysis/resolution.h"
#include "base/error.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static unsigned own_flags(const struct summary *summary, int64_t repeats)
{
    const unsigned stored = summary->stored->flags;
    const double shortest = stored & FLAG_WALL_TIME ? SHORTEST_PROCESS_SECONDS : SHORTEST_SECONDS;
    unsigned flags = 0;
    if (summary->step_seconds.deviation > NOISY_VARIATION * summary->step_seconds.mean)
        flags |= FLAG_NOISY;
    if (summary->seconds.mean < shortest && !(stored & FLAG_AVERAGED))
        flags |= FLAG_TOO_SHORT;
    if (summary_is_ok(summary) && (int64_t)summary->seconds.count < repeats)
        flags |= FLAG_INCOMPLETE;
    return stored | flags;
}

/* `values` has room for `count`, and is left holding them. A sample may lack its energy alone. */
static struct moments moments_of_metric(const struct sample *samples, size_t count, int metric,
                                        bool is_per_step, double *values)
{
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        values[known] = samples[i].metrics[metric] / (is_per_step ? (double)samples[i].steps : 1);
        known += !own_columns[metric].may_be_missing || !isnan(values[known]);
    }
    /* Samples from before rounds keep the intervals that they were published with. */
    const bool is_series = count > 0 && !isnan(samples[0].started);
    return (is_series ? moments_of_series : moments_of)(values, known);
}

bool summary_start(struct summary *summary, struct arena *arena, const struct schema *schema,
                   const struct stored_case *stored, int64_t repeats, struct speedup_error *error)
{
    const size_t count = stored->status == STATUS_OK ? stored->sample_count : 0;
    struct moments *metrics =
        arena_array(arena, schema_metric_count(schema), sizeof *metrics, error);
    double *values = metrics ? calloc(count + 1, sizeof *values) : NULL;
    if (!values)
        return FAIL_NO_MEMORY(error);
    *summary = (struct summary){.stored = stored,
                                .seed = "",
                                .label = "",
                                .processors = "",
                                .metrics = metrics,
                                .serial_fraction = NAN};
    for (size_t i = 0; i < count; i++)
        if (i == 0 || stored->samples[i].steps < summary->steps)
            summary->steps = stored->samples[i].steps;

    for (int i = 0; i < (int)schema_metric_count(schema); i++) {
        metrics[i] =
            moments_of_metric(stored->samples, schema_has_metric(schema, i) ? count : 0, i,
                              own_columns[i].scales_with_steps && summary->steps > 0, values);
    }
    summary->step_seconds = summary->steps > 0 ? metrics[COLUMN_SECONDS] : moments_of(values, 0);
    if (count > MOST_BATCHES && summary->steps > 0 && !isnan(stored->samples[0].started)) {
        for (size_t i = 0; i < count; i++)
            values[i] = sample_seconds_per_step(&stored->samples[i]);
        summary->step_batches = moments_of_batches(values, count);
        summary->has_delays = series_has_delays(values, count);
    }
    summary->seconds = moments_of_metric(stored->samples, count, COLUMN_SECONDS, false, values);
    summary->median_seconds = median_of(values, count);

    summary->span_seconds =
        count > 0 ? stored->samples[count - 1].started - stored->samples[0].started : NAN;
    summary->full_steps = stored->flags & FLAG_CUT ? stored->full_steps : summary->steps;
    summary->flags = own_flags(summary, repeats);

    summary->tick = resolution_tick(&summary->seconds, &metrics[COLUMN_RESOLUTION_SECONDS]);
    summary->flags |= summary->tick > COARSEST_TICK ? FLAG_TOO_SHORT : 0U;
    resolution_widen(&summary->step_seconds, summary->tick);
    if (summary->step_batches.count > 0)
        resolution_widen(&summary->step_batches, summary->tick);
    resolution_widen(&metrics[COLUMN_SECONDS], summary->tick);
    resolution_widen_interval(&summary->seconds, summary->tick); /* sd_seconds is as measured */
    free(values);
    return true;
}

const char *summary_cell(const struct summary *summary, int dimension)
{
    const struct stored_case *stored = summary->stored;
    switch (dimension) {
    case COLUMN_NONE:
        return "";
    case COLUMN_IMPLEMENTATION:
        return stored->implementation;
    case COLUMN_BACKEND:
        return stored->backend_name;
    case COLUMN_VARIANT:
        return implementation_variant(stored->implementation);
    case COLUMN_SEED:
        return summary->seed;
    case COLUMN_LABEL:
        return summary->label;
    case COLUMN_PROCESSORS:
        return summary->processors;
    default:
        if (!column_is_output(dimension))
            return stored->parameters[parameter_index(dimension)];
        return stored->outputs ? stored->outputs[output_index(dimension)] : "";
    }
}

double summary_number(const struct summary *summary, int dimension)
{
    double value = 0;
    return number_parse_real(summary_cell(summary, dimension), &value) ? value : NAN;
}

bool summary_uses(const struct summary *summary, const struct schema *schema, int dimension)
{
    return !dimension_is_tuning(schema, dimension) ||
           (summary->uses >> (parameter_index(dimension)) & 1U);
}

double summary_shares(const struct summary *summary)
{
    if (summary->stored->backend->uses_gpu)
        return 1;
    return summary->stored->processors > 0 ? (double)summary->stored->processors : NAN;
}

double summary_work_ratio(const struct summary *summary, const struct summary *other)
{
    if (!summary->is_weak)
        return 1;
    return summary_shares(summary) / summary_shares(other) * (double)other->full_steps /
           (double)summary->full_steps;
}

/* Two cases of one run have met the same machine, round by round. A drift that slows both alike
 * leaves their ratio alone, so only the gap between them can widen its interval. */
static struct ratio ratio_within_run(const struct summary *above, const struct summary *below)
{
    const struct moments *a = &above->step_batches;
    const struct moments *b = &below->step_batches;
    const size_t rounds = a->count < b->count ? a->count : b->count;
    const size_t stretches = rounds < MOST_STRETCHES ? rounds : MOST_STRETCHES;
    double gaps[MOST_STRETCHES] = {0};
    struct delays delays = {0};
    for (size_t i = 0; i < stretches; i++) {
        const size_t first = i * rounds / stretches;
        const size_t end = (i + 1) * rounds / stretches;
        for (size_t round = first; round < end; round++) {
            const double gap = sample_seconds_per_step(&above->stored->samples[round]) / a->mean -
                               sample_seconds_per_step(&below->stored->samples[round]) / b->mean;
            gaps[i] += gap;
            delays_add(&delays, gap);
        }
        gaps[i] /= (double)(end - first);
    }
    struct ratio ratio = ratio_of(a, b);
    ratio.log_error *= series_widening(gaps, stretches);
    if (above->has_delays || below->has_delays)
        ratio.log_error = fmax(ratio.log_error, delays_error(&delays));
    return ratio;
}

struct ratio summary_speedup(const struct summary *summary, const struct summary *other)
{
    if (!other)
        return (struct ratio){NAN, NAN, NAN};
    if (summary->is_paired && other == summary->baseline)
        return summary->paired_speedup;
    if (other->is_paired && summary == other->baseline)
        return (struct ratio){1 / other->paired_speedup.value, other->paired_speedup.log_error,
                              other->paired_speedup.degrees};
    const bool shares_rounds = summary->step_batches.count > 0 && other->step_batches.count > 0 &&
                               strcmp(summary->label, other->label) == 0;
    struct ratio ratio = shares_rounds ? ratio_within_run(other, summary)
                                       : ratio_of(&other->step_seconds, &summary->step_seconds);
    ratio.value *= summary_work_ratio(summary, other);
    if (other == summary && !isnan(ratio.value))
        ratio = (struct ratio){.value = 1, .log_error = 0, .degrees = 1};
    return ratio;
}

bool summary_is_precise(const struct summary *summary, double percent)
{
    const struct ratio speedup = summary_speedup(summary, summary->baseline);
    if (!isnan(speedup.value))
        return ratio_interval_factor(speedup) <= 1 + percent / 100;
    const struct moments *time = &summary->metrics[COLUMN_SECONDS];
    return time->batches > 1 && student_critical((double)(time->batches - 1)) * time->error <=
                                    time->mean * percent / 100;
}
