#include "report/case_csv.h"

#include "analysis/measure.h"
#include "analysis/metric_change.h"
#include "base/csv.h"

#include <math.h>
#include <string.h>

struct case_row {
    const struct experiment *experiment;
    const struct summary *summary;
    struct buffer *text;
};

enum part { VALUE, LOW, HIGH };

struct case_column {
    const char *name;
    int measure;
    enum part part;                          /* of the measure's interval */
    void (*add)(const struct case_row *row); /* for what is not a measure; else NULL */
};

static void add_seed(const struct case_row *row)
{
    csv_add_text(row->text, row->summary->seed);
}

static void add_label(const struct case_row *row)
{
    csv_add_text(row->text, row->summary->label);
}

static void add_status(const struct case_row *row)
{
    csv_add_text(row->text, status_names[row->summary->stored->status]);
}

static void add_samples(const struct case_row *row)
{
    csv_add_integer(row->text, (int64_t)row->summary->stored->sample_count);
}

static void add_steps(const struct case_row *row)
{
    csv_add_integer_if(row->text, summary_is_ok(row->summary), row->summary->steps);
}

static void add_deviation(const struct case_row *row)
{
    csv_add_rounded(row->text, row->summary->seconds.deviation);
}

static void add_processors(const struct case_row *row)
{
    const int processors = row->summary->stored->processors;
    csv_add_integer_if(row->text, processors > 0, processors);
}

static void add_flags(const struct case_row *row)
{
    flags_add_cell(row->text, row->summary->flags);
}

static void add_throughput_unit(const struct case_row *row)
{
    const char *work = row->experiment->columns->work_unit;
    char unit[128] = "";
    if (row->summary->stored->work_per_step > 0 && row->summary->step_seconds.mean > 0)
        (void)snprintf(unit, sizeof unit, "%.100s/s", *work ? work : "work");
    csv_add_text(row->text, unit);
}

static void add_reason(const struct case_row *row)
{
    csv_add_text(row->text, row->summary->stored->reason);
}

static void add_checked_against(const struct case_row *row)
{
    csv_add_text(row->text, row->summary->stored->checked_against);
}

static void add_checked_steps(const struct case_row *row)
{
    const struct stored_case *stored = row->summary->stored;
    csv_add_integer_if(row->text, *stored->checked_against != '\0', stored->checked_steps);
}

static void add_full_steps(const struct case_row *row)
{
    const struct summary *summary = row->summary;
    csv_add_integer_if(row->text, summary_is_ok(summary) && summary->full_steps >= 0,
                       summary->full_steps);
}

static void add_span(const struct case_row *row)
{
    csv_add_rounded(row->text, row->summary->span_seconds);
}

static void add_energy_reason(const struct case_row *row)
{
    csv_add_text(row->text, row->summary->stored->energy_reason);
}

static void add_verdict(const struct case_row *row)
{
    csv_add_text(row->text, comparison_verdict(row->summary));
}

/* Between the parameters and the workload's outputs. Each list ends with a row without a name. */
static const struct case_column summary_columns[] = {
    {"seed", .add = add_seed},
    {"status", .add = add_status},
    {"samples", .add = add_samples},
    {"steps", .add = add_steps},
    {"mean_seconds", .measure = MEASURE_MEAN_SECONDS},
    {"sd_seconds", .add = add_deviation},
    {"median_seconds", .measure = MEASURE_MEDIAN_SECONDS},
    {"min_seconds", .measure = MEASURE_MIN_SECONDS},
    {"seconds_per_step", .measure = MEASURE_SECONDS_PER_STEP},
    {"speedup", .measure = MEASURE_SPEEDUP},
    {"speedup_low", .measure = MEASURE_SPEEDUP, LOW},
    {"speedup_high", .measure = MEASURE_SPEEDUP, HIGH},
    {"speedup_vs_best_serial", .measure = MEASURE_SPEEDUP_VS_BEST_SERIAL},
    {"processors", .add = add_processors},
    {"efficiency", .measure = MEASURE_EFFICIENCY},
    {"karp_flatt", .measure = MEASURE_KARP_FLATT},
    {"flags", .add = add_flags},
    {"speedup_vs_own_serial", .measure = MEASURE_SPEEDUP_VS_OWN_SERIAL},
    {"amdahl_serial_fraction", .measure = MEASURE_AMDAHL_SERIAL_FRACTION},
    {"setup_seconds", .measure = MEASURE_SETUP_SECONDS},
    {"speedup_with_transfers", .measure = MEASURE_SPEEDUP_WITH_TRANSFERS},
    {"throughput", .measure = MEASURE_THROUGHPUT},
    {"throughput_unit", .add = add_throughput_unit},
    {"reason", .add = add_reason},
    {"checked_against", .add = add_checked_against},
    {"checked_steps", .add = add_checked_steps},
    {0},
};

/* After the outputs. A new column goes here, so that the released ones keep their places. */
static const struct case_column appended_columns[] = {
    {YIELDING("full_steps"), .add = add_full_steps},
    {YIELDING("span_seconds"), .add = add_span},
    {0},
};

/* Last of all, and only with `energy`. The joules stand among the other metrics. */
static const struct case_column energy_columns[] = {
    {YIELDING("work_per_joule"), .measure = MEASURE_WORK_PER_JOULE},
    {YIELDING("gpu_watts"), .measure = MEASURE_FIRST_METRIC + METRIC_GPU_WATTS},
    {YIELDING("cpu_watts"), .measure = MEASURE_FIRST_METRIC + METRIC_CPU_WATTS},
    {YIELDING("gpu_idle_watts"), .measure = MEASURE_FIRST_METRIC + METRIC_GPU_IDLE_WATTS},
    {YIELDING("cpu_idle_watts"), .measure = MEASURE_FIRST_METRIC + METRIC_CPU_IDLE_WATTS},
    {YIELDING("energy_reason"), .add = add_energy_reason},
    {0},
};

static const struct case_column compare_columns[] = {
    {"seed", .add = add_seed},
    {"label", .add = add_label},
    {"seconds_per_step", .measure = MEASURE_SECONDS_PER_STEP},
    {"ratio", .measure = MEASURE_SPEEDUP},
    {"ratio_low", .measure = MEASURE_SPEEDUP, LOW},
    {"ratio_high", .measure = MEASURE_SPEEDUP, HIGH},
    {"verdict", .add = add_verdict},
    {"samples", .add = add_samples},
    {"steps", .add = add_steps},
    {"flags", .add = add_flags},
    {0},
};

static void add_names(const struct case_column *column, const struct columns *beside,
                      struct buffer *text)
{
    for (; column->name; column++)
        if (columns_own_name(beside, column->name))
            csv_add_text(text, columns_own_name(beside, column->name));
}

static void add_cells(const struct case_column *column, const struct case_row *row)
{
    for (; column->name; column++) {
        if (column_plain_name(column->name) != column->name &&
            !columns_own_name(row->experiment->columns, column->name))
            continue;
        if (column->add) {
            column->add(row);
            continue;
        }
        const struct estimate estimate = measure_of(
            row->summary, column->measure, column->part == VALUE ? SPREAD_NONE : SPREAD_INTERVAL);
        const double parts[] = {estimate.value, estimate.low, estimate.high};
        csv_add_rounded(row->text, parts[column->part]);
    }
}

/* Adds NAME and a suffix to a header, yielding to the columns that the workload has. */
static void add_suffixed(const struct columns *beside, const char *name, const char *suffix,
                         struct buffer *text)
{
    struct buffer own = {0};
    buffer_format(&own, YIELDING("%s%s"), name, suffix);
    const char *plain = column_plain_name(buffer_text(&own));
    csv_add_text(text, columns_have(beside, plain) || column_name_is_taken(plain)
                           ? buffer_text(&own)
                           : plain);
    text->failed |= own.failed;
    buffer_free(&own);
}

/* The mean of a workload's metric stands among its outputs. */
static void add_metric_names(const struct columns *columns, struct buffer *text)
{
    for (int i = 0; i < (int)metric_count(columns); i++) {
        if (!metric_is_reported(columns, i))
            continue;
        const char *name = metric_of(columns, i).name;
        if (i < METRIC_FIRST_OUTPUT)
            csv_add_text(text, name);
        add_suffixed(columns, name, "_low", text);
        add_suffixed(columns, name, "_high", text);
    }
}

static void add_metric_cells(const struct case_row *row)
{
    for (int i = 0; i < (int)metric_count(row->experiment->columns); i++) {
        if (!metric_is_reported(row->experiment->columns, i))
            continue;
        const struct estimate estimate =
            measure_of(row->summary, MEASURE_FIRST_METRIC + i, SPREAD_INTERVAL);
        if (i < METRIC_FIRST_OUTPUT)
            csv_add_rounded(row->text, estimate.value);
        csv_add_rounded(row->text, estimate.low);
        csv_add_rounded(row->text, estimate.high);
    }
}

static const char leading_names[] = "experiment,workload,implementation,";

static void add_leading_cells(const struct case_row *row)
{
    csv_add_text(row->text, row->experiment->name);
    csv_add_text(row->text, row->experiment->workload);
    csv_add_text(row->text, row->summary->stored->implementation);
}

static void add_parameter_names(const struct columns *columns, bool appended, struct buffer *text)
{
    for (size_t i = 0; i < columns->parameter_count; i++)
        if (columns->parameters[i].is_appended == appended)
            csv_add_text(text, columns->parameters[i].name);
}

static void add_parameters(const struct case_row *row, bool appended)
{
    const struct columns *columns = row->experiment->columns;
    for (size_t i = 0; i < columns->parameter_count; i++)
        if (columns->parameters[i].is_appended == appended)
            csv_add_text_or_number(row->text, row->summary->stored->parameters[i]);
}

static void add_summary_row(const struct case_row *row)
{
    const struct columns *columns = row->experiment->columns;
    const struct stored_case *stored = row->summary->stored;
    add_leading_cells(row);
    add_parameters(row, false);
    add_cells(summary_columns, row);
    for (int i = 0; i < (int)columns->output_count; i++) {
        if (columns->outputs[i].type == SPEEDUP_REAL && stored->outputs)
            csv_add_rounded(row->text, stored->output_means[i]);
        else
            csv_add_text_or_number(row->text,
                                   summary_cell(row->summary, DIMENSION_FIRST_OUTPUT + i));
    }
    add_cells(appended_columns, row);
    add_metric_cells(row);
    if (columns->has_energy)
        add_cells(energy_columns, row);
    add_parameters(row, true);
    csv_end_row(row->text);
}

void summary_csv_add_row(const struct experiment *experiment, const struct summary *summary,
                         struct buffer *text)
{
    add_summary_row(&(struct case_row){experiment, summary, text});
}

void summary_csv_add_header(const struct columns *columns, struct buffer *text)
{
    buffer_add(text, leading_names);
    add_parameter_names(columns, false, text);
    add_names(summary_columns, columns, text);
    for (size_t i = 0; i < columns->output_count; i++)
        csv_add_text(text, columns->outputs[i].name);
    add_names(appended_columns, columns, text);
    add_metric_names(columns, text);
    if (columns->has_energy)
        add_names(energy_columns, columns, text);
    add_parameter_names(columns, true, text);
    csv_end_row(text);
}

void summary_csv_format(const struct experiment *experiment, struct buffer *text)
{
    summary_csv_add_header(experiment->columns, text);
    for (size_t i = 0; i < experiment->cases.count; i++)
        summary_csv_add_row(experiment, experiment->cases.items[i], text);
}

static const char *const change_suffixes[] = {"_mean", "_ratio", "_ratio_low", "_ratio_high",
                                              "_verdict"};

static bool add_change(const struct comparison *comparison, const struct case_row *row,
                       const char *name, struct speedup_error *error)
{
    struct metric_change change = {{NAN, NAN, NAN}, .verdict = ""};
    double mean = NAN;
    for (int i = 0; i < (int)metric_count(&comparison->columns); i++) {
        if (!metric_is_reported(&comparison->columns, i) ||
            strcmp(metric_of(&comparison->columns, i).name, name) != 0)
            continue;
        mean = measure_of(row->summary, MEASURE_FIRST_METRIC + i, SPREAD_NONE).value;
        if (!metric_change_of(comparison, row->summary, i, &change, error))
            return false;
    }
    const double numbers[] = {mean, change.ratio.value, change.ratio.low, change.ratio.high};
    for (size_t i = 0; i < SPEEDUP_COUNT(numbers); i++)
        csv_add_rounded(row->text, numbers[i]);
    csv_add_text(row->text, change.verdict);
    return true;
}

static bool list_metrics(const struct comparison *comparison, struct catalogue *metrics,
                         struct speedup_error *error)
{
    for (int i = 0; comparison->shared.count > 0 && i < (int)metric_count(&comparison->columns);
         i++)
        if (measure_has_metric(&comparison->joined, i) &&
            !catalogue_intern(metrics, metric_of(&comparison->columns, i).name, error))
            return false;
    return true;
}

/* The names of compare.csv's columns that differ from one experiment to another. */
struct compared_names {
    struct catalogue parameters, metrics, appended_parameters;
};

static bool list_names(const struct comparison *comparison, struct compared_names *names,
                       struct speedup_error *error)
{
    const struct columns *columns = &comparison->columns;
    for (size_t i = 0; comparison->shared.count > 0 && i < columns->parameter_count; i++) {
        const struct column *column = &columns->parameters[i];
        if (!catalogue_intern(column->is_appended ? &names->appended_parameters
                                                  : &names->parameters,
                              column->name, error))
            return false;
    }
    return list_metrics(comparison, &names->metrics, error);
}

static void add_keys(const struct catalogue *names, struct buffer *text)
{
    for (size_t i = 0; i < names->count; i++)
        csv_add_text(text, catalogue_key(names, i));
}

static void add_named_parameters(const struct case_row *row, const struct catalogue *parameters)
{
    const struct columns *columns = row->experiment->columns;
    for (size_t i = 0; i < parameters->count; i++) {
        const int position = column_find(catalogue_key(parameters, i), columns->parameters,
                                         columns->parameter_count);
        csv_add_text_or_number(row->text,
                               position < 0 ? "" : row->summary->stored->parameters[position]);
    }
}

static bool add_compare_row(const struct comparison *comparison, const struct case_row *row,
                            const struct compared_names *names, struct speedup_error *error)
{
    add_leading_cells(row);
    add_named_parameters(row, &names->parameters);
    add_cells(compare_columns, row);
    for (size_t i = 0; i < names->metrics.count; i++)
        if (!add_change(comparison, row, catalogue_key(&names->metrics, i), error))
            return false;
    add_named_parameters(row, &names->appended_parameters);
    csv_end_row(row->text);
    return true;
}

bool compare_csv_format(const struct comparison *comparisons, size_t count, struct buffer *text,
                        struct speedup_error *error)
{
    const struct comparison *end = comparisons + count;
    struct compared_names names = {0};
    bool ok = true;
    for (const struct comparison *each = comparisons; ok && each < end; each++)
        ok = list_names(each, &names, error);

    buffer_add(text, leading_names);
    add_keys(&names.parameters, text);
    add_names(compare_columns, &comparisons->columns, text);
    for (size_t i = 0; i < names.metrics.count; i++)
        for (size_t j = 0; j < SPEEDUP_COUNT(change_suffixes); j++)
            add_suffixed(&comparisons->columns, catalogue_key(&names.metrics, i),
                         change_suffixes[j], text);
    add_keys(&names.appended_parameters, text);
    csv_end_row(text);
    for (const struct comparison *each = comparisons; each < end; each++)
        for (size_t i = 0; ok && i < each->shared.count; i++)
            ok = add_compare_row(each,
                                 &(struct case_row){&each->joined, each->shared.items[i], text},
                                 &names, error);
    catalogue_free(&names.parameters);
    catalogue_free(&names.metrics);
    catalogue_free(&names.appended_parameters);
    return ok;
}
