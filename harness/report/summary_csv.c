#include "report/summary_csv.h"

#include "analysis/measure.h"
#include "base/csv.h"

static void add_header(const struct columns *columns, struct buffer *text)
{
    buffer_add(text, "experiment,workload,implementation,");
    for (size_t i = 0; i < columns->parameter_count; i++)
        csv_add_text(text, columns->parameters[i].name);
    buffer_add(text, "seed,status,samples,steps,mean_seconds,sd_seconds,median_seconds,min_seconds,"
                     "seconds_per_step,speedup,speedup_low,speedup_high,speedup_vs_best_serial,"
                     "processors,efficiency,karp_flatt,flags,speedup_vs_own_serial,"
                     "amdahl_serial_fraction,setup_seconds,speedup_with_transfers,throughput,"
                     "throughput_unit,reason,checked_against,checked_steps,");
    for (size_t i = 0; i < columns->output_count; i++)
        csv_add_text(text, columns->outputs[i].name);
    csv_end_row(text);
}

static void add_measure(const struct summary *summary, int measure, struct buffer *text)
{
    csv_add_rounded(text, measure_of(summary, measure, SPREAD_NONE).value);
}

static void add_statistics(const struct summary *summary, struct buffer *text)
{
    const struct stored_case *stored = summary->stored;
    const struct estimate speedup = measure_of(summary, MEASURE_SPEEDUP, SPREAD_INTERVAL);
    const double reals[] = {
        summary->seconds.mean,
        summary->seconds.deviation,
        summary->median_seconds,
        summary->seconds.minimum,
        summary->step_seconds.mean,
        speedup.value,
        speedup.low,
        speedup.high,
    };
    csv_add_text(text, status_names[stored->status]);
    csv_add_integer(text, (int64_t)stored->sample_count);
    csv_add_integer_if(text, summary_is_ok(summary), summary->steps);
    for (size_t i = 0; i < SPEEDUP_COUNT(reals); i++)
        csv_add_rounded(text, reals[i]);
    add_measure(summary, MEASURE_SPEEDUP_VS_BEST_SERIAL, text);
    csv_add_integer_if(text, stored->processors > 0, stored->processors);
    add_measure(summary, MEASURE_EFFICIENCY, text);
    add_measure(summary, MEASURE_KARP_FLATT, text);
    flags_add_cell(text, summary->flags);
    add_measure(summary, MEASURE_SPEEDUP_VS_OWN_SERIAL, text);
    add_measure(summary, MEASURE_AMDAHL_SERIAL_FRACTION, text);
    add_measure(summary, MEASURE_SETUP_SECONDS, text);
    add_measure(summary, MEASURE_SPEEDUP_WITH_TRANSFERS, text);
    add_measure(summary, MEASURE_THROUGHPUT, text);
}

static void add_row(const struct experiment *experiment, const struct summary *summary,
                    const char *throughput_unit, struct buffer *text)
{
    const struct columns *columns = experiment->columns;
    const struct stored_case *stored = summary->stored;
    csv_add_text(text, experiment->name);
    csv_add_text(text, experiment->workload);
    csv_add_text(text, stored->implementation);
    for (size_t i = 0; i < columns->parameter_count; i++)
        csv_add_text_or_number(text, stored->parameters[i]);
    csv_add_text(text, summary->seed);
    add_statistics(summary, text);
    csv_add_text(text, stored->work_per_step > 0 && summary->step_seconds.mean > 0 ? throughput_unit
                                                                                   : "");
    csv_add_text(text, stored->reason);
    csv_add_text(text, stored->checked_against);
    csv_add_integer_if(text, *stored->checked_against != '\0', stored->checked_steps);
    for (int i = 0; i < (int)columns->output_count; i++) {
        if (columns->outputs[i].type == SPEEDUP_REAL && stored->outputs)
            csv_add_rounded(text, stored->output_means[i]);
        else
            csv_add_text_or_number(text, summary_cell(summary, DIMENSION_FIRST_OUTPUT + i));
    }
    csv_end_row(text);
}

void summary_csv_format(const struct experiment *experiment, struct buffer *text)
{
    const char *work = experiment->columns->work_unit;
    char throughput_unit[128];
    (void)snprintf(throughput_unit, sizeof throughput_unit, "%.100s/s", *work ? work : "work");
    add_header(experiment->columns, text);
    for (size_t i = 0; i < experiment->cases.count; i++)
        add_row(experiment, experiment->cases.items[i], throughput_unit, text);
}
