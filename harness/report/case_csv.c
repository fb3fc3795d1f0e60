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
    const char *work = row->experiment->schema->work_unit;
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
    {"mean_seconds", .measure = COLUMN_MEAN_SECONDS},
    {"sd_seconds", .add = add_deviation},
    {"median_seconds", .measure = COLUMN_MEDIAN_SECONDS},
    {"min_seconds", .measure = COLUMN_MIN_SECONDS},
    {"seconds_per_step", .measure = COLUMN_SECONDS_PER_STEP},
    {"speedup", .measure = COLUMN_SPEEDUP},
    {"speedup_low", .measure = COLUMN_SPEEDUP, LOW},
    {"speedup_high", .measure = COLUMN_SPEEDUP, HIGH},
    {"speedup_vs_best_serial", .measure = COLUMN_SPEEDUP_VS_BEST_SERIAL},
    {"processors", .add = add_processors},
    {"efficiency", .measure = COLUMN_EFFICIENCY},
    {"karp_flatt", .measure = COLUMN_KARP_FLATT},
    {"flags", .add = add_flags},
    {"speedup_vs_own_serial", .measure = COLUMN_SPEEDUP_VS_OWN_SERIAL},
    {"amdahl_serial_fraction", .measure = COLUMN_AMDAHL_SERIAL_FRACTION},
    {"setup_seconds", .measure = COLUMN_SETUP_SECONDS},
    {"speedup_with_transfers", .measure = COLUMN_SPEEDUP_WITH_TRANSFERS},
    {"throughput", .measure = COLUMN_THROUGHPUT},
    {"throughput_unit", .add = add_throughput_unit},
    {"reason", .add = add_reason},
    {"checked_against", .add = add_checked_against},
    {"checked_steps", .add = add_checked_steps},
    {0},
};

/* After the outputs. A new column goes here, so that the released ones keep their places. */
static const struct case_column appended_columns[] = {
    {"full_steps", .add = add_full_steps},
    {"span_seconds", .add = add_span},
    {0},
};

/* Last of all, and only with `energy`. The joules stand among the other metrics. */
static const struct case_column energy_columns[] = {
    {"work_per_joule", .measure = COLUMN_WORK_PER_JOULE},
    {"gpu_watts", .measure = COLUMN_GPU_WATTS},
    {"cpu_watts", .measure = COLUMN_CPU_WATTS},
    {"gpu_idle_watts", .measure = COLUMN_GPU_IDLE_WATTS},
    {"cpu_idle_watts", .measure = COLUMN_CPU_IDLE_WATTS},
    {"energy_reason", .add = add_energy_reason},
    {0},
};

static const struct case_column compare_columns[] = {
    {"seed", .add = add_seed},
    {"label", .add = add_label},
    {"seconds_per_step", .measure = COLUMN_SECONDS_PER_STEP},
    {"ratio", .measure = COLUMN_SPEEDUP},
    {"ratio_low", .measure = COLUMN_SPEEDUP, LOW},
    {"ratio_high", .measure = COLUMN_SPEEDUP, HIGH},
    {"verdict", .add = add_verdict},
    {"samples", .add = add_samples},
    {"steps", .add = add_steps},
    {"flags", .add = add_flags},
    {0},
};

static void add_suffixed(const struct schema *beside, const char *name, const char *suffix,
                         struct buffer *text)
{
    struct buffer own = {0};
    buffer_format(&own, OWN_PREFIX "%s%s", name, suffix);
    const char *plain = own.failed ? "" : own.data + strlen(OWN_PREFIX);
    csv_add_text(text, schema_has_name(beside, plain) ? own.data : plain);
    text->failed |= own.failed;
    buffer_free(&own);
}

static void add_names(const struct case_column *column, const struct schema *beside,
                      struct buffer *text)
{
    for (; column->name; column++)
        add_suffixed(beside, column->name, "", text);
}

static void add_cells(const struct case_column *column, const struct case_row *row)
{
    for (; column->name; column++) {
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

/* The mean of a workload's metric stands among its outputs. */
static void add_metric_names(const struct schema *schema, struct buffer *text)
{
    for (int i = 0; i < (int)schema_metric_count(schema); i++) {
        if (!schema_reports_metric(schema, i))
            continue;
        const char *name = schema_name(schema, i);
        if (i < OWN_METRIC_COUNT)
            csv_add_text(text, name);
        add_suffixed(schema, name, "_low", text);
        add_suffixed(schema, name, "_high", text);
    }
}

static void add_metric_cells(const struct case_row *row)
{
    for (int i = 0; i < (int)schema_metric_count(row->experiment->schema); i++) {
        if (!schema_reports_metric(row->experiment->schema, i))
            continue;
        const struct estimate estimate = measure_of(row->summary, i, SPREAD_INTERVAL);
        if (i < OWN_METRIC_COUNT)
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

static void add_parameter_names(const struct schema *schema, struct buffer *text)
{
    for (size_t i = 0; i < schema->parameter_count; i++)
        csv_add_text(text, schema->parameters[i].name);
}

static void add_parameters(const struct case_row *row)
{
    const struct schema *schema = row->experiment->schema;
    for (size_t i = 0; i < schema->parameter_count; i++)
        csv_add_text_or_number(row->text, row->summary->stored->parameters[i]);
}

static void add_summary_row(const struct case_row *row)
{
    const struct schema *schema = row->experiment->schema;
    const struct stored_case *stored = row->summary->stored;
    add_leading_cells(row);
    add_parameters(row);
    add_cells(summary_columns, row);
    for (int i = 0; i < (int)schema->output_count; i++) {
        if (schema->outputs[i].type == SPEEDUP_REAL && stored->outputs)
            csv_add_rounded(row->text, stored->output_means[i]);
        else
            csv_add_text_or_number(row->text, summary_cell(row->summary, output_column((size_t)i)));
    }
    add_cells(appended_columns, row);
    add_metric_cells(row);
    if ((schema->features & FEATURE_ENERGY))
        add_cells(energy_columns, row);
    csv_end_row(row->text);
}

void summary_csv_add_row(const struct experiment *experiment, const struct summary *summary,
                         struct buffer *text)
{
    add_summary_row(&(struct case_row){experiment, summary, text});
}

void summary_csv_add_header(const struct schema *schema, struct buffer *text)
{
    buffer_add(text, leading_names);
    add_parameter_names(schema, text);
    add_names(summary_columns, schema, text);
    for (size_t i = 0; i < schema->output_count; i++)
        csv_add_text(text, schema->outputs[i].name);
    add_names(appended_columns, schema, text);
    add_metric_names(schema, text);
    if ((schema->features & FEATURE_ENERGY))
        add_names(energy_columns, schema, text);
    csv_end_row(text);
}

void summary_csv_format(const struct experiment *experiment, struct buffer *text)
{
    summary_csv_add_header(experiment->schema, text);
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
    for (int i = 0; i < (int)schema_metric_count(&comparison->schema); i++) {
        if (!schema_reports_metric(&comparison->schema, i) ||
            strcmp(schema_name(&comparison->schema, i), name) != 0)
            continue;
        mean = measure_of(row->summary, i, SPREAD_NONE).value;
        if (!metric_change_of(comparison, row->summary, i, &change, error))
            return false;
    }
    const double numbers[] = {mean, change.ratio.value, change.ratio.low, change.ratio.high};
    for (size_t i = 0; i < SPEEDUP_COUNT(numbers); i++)
        csv_add_rounded(row->text, numbers[i]);
    csv_add_text(row->text, change.verdict);
    return true;
}

static bool list_metrics(const struct comparison *comparison, struct hash_table *metrics,
                         struct speedup_error *error)
{
    for (int i = 0;
         comparison->shared.count > 0 && i < (int)schema_metric_count(&comparison->schema); i++)
        if (measure_has_metric(&comparison->joined, i) &&
            !hash_table_intern(metrics, schema_name(&comparison->schema, i), error))
            return false;
    return true;
}

/* The names of compare.csv's columns that differ from one experiment to another. */
struct compared_names {
    struct hash_table parameters, metrics;
};

static bool list_names(const struct comparison *comparison, struct compared_names *names,
                       struct speedup_error *error)
{
    const struct schema *schema = &comparison->schema;
    for (size_t i = 0; comparison->shared.count > 0 && i < schema->parameter_count; i++) {
        const struct column *column = &schema->parameters[i];
        if (!hash_table_intern(&names->parameters, column->name, error))
            return false;
    }
    return list_metrics(comparison, &names->metrics, error);
}

static void add_keys(const struct hash_table *names, struct buffer *text)
{
    for (size_t i = 0; i < names->count; i++)
        csv_add_text(text, hash_table_key(names, i));
}

static void add_named_parameters(const struct case_row *row, const struct hash_table *parameters)
{
    const struct schema *schema = row->experiment->schema;
    for (size_t i = 0; i < parameters->count; i++) {
        const int position =
            column_find(hash_table_key(parameters, i), schema->parameters, schema->parameter_count);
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
        if (!add_change(comparison, row, hash_table_key(&names->metrics, i), error))
            return false;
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
    add_names(compare_columns, &comparisons->schema, text);
    for (size_t i = 0; i < names.metrics.count; i++)
        for (size_t j = 0; j < SPEEDUP_COUNT(change_suffixes); j++)
            add_suffixed(&comparisons->schema, hash_table_key(&names.metrics, i),
                         change_suffixes[j], text);
    csv_end_row(text);
    for (const struct comparison *each = comparisons; each < end; each++)
        for (size_t i = 0; ok && i < each->shared.count; i++)
            ok = add_compare_row(each,
                                 &(struct case_row){&each->joined, each->shared.items[i], text},
                                 &names, error);
    hash_table_free(&names.parameters);
    hash_table_free(&names.metrics);
    return ok;
}
