/* Each file is a list of fields, from which both its header and its rows are made. */
#include "report/case_csv.h"

#include "analysis/measure.h"
#include "base/csv.h"
#include "base/file.h"
#include "model/cell.h"

#include <string.h>

/* What a field shows of its column. */
enum aspect { VALUE, BOUNDS, CHANGE, VERDICT, SAMPLES, DEVIATION, UNIT, SPAN, ASPECT_COUNT };

/* A field has a cell for each of these endings of its name, or else one cell. */
static const char *const suffixes[ASPECT_COUNT][6] = {
    [BOUNDS] = {"_low", "_high"},
    [CHANGE] = {"_mean", "_ratio", "_ratio_low", "_ratio_high", "_verdict"},
    [UNIT] = {"_unit"},
};

struct case_field {
    int column; /* COLUMN_NONE leaves the cells empty */
    enum aspect aspect;
    const char *name; /* NULL for the column's own */
    bool is_workloads;
    bool is_in_own_folder; /* in a comparison: against the baselines there */
};

static const struct case_field leading_fields[] = {
    {.column = COLUMN_EXPERIMENT}, {.column = COLUMN_WORKLOAD}, {.column = COLUMN_IMPLEMENTATION}};

/* Between the parameters and the workload's outputs. */
static const struct case_field summary_fields[] = {
    {.column = COLUMN_SEED},
    {.column = COLUMN_STATUS},
    {COLUMN_SECONDS, SAMPLES, .name = "samples"},
    {.column = COLUMN_STEPS},
    {.column = COLUMN_MEAN_SECONDS},
    {COLUMN_MEAN_SECONDS, DEVIATION, .name = "sd_seconds"},
    {.column = COLUMN_MEDIAN_SECONDS},
    {.column = COLUMN_MIN_SECONDS},
    {.column = COLUMN_SECONDS_PER_STEP},
    {.column = COLUMN_SPEEDUP},
    {.column = COLUMN_SPEEDUP, BOUNDS},
    {.column = COLUMN_SPEEDUP_VS_BEST_SERIAL},
    {.column = COLUMN_PROCESSORS},
    {.column = COLUMN_EFFICIENCY},
    {.column = COLUMN_KARP_FLATT},
    {.column = COLUMN_FLAGS},
    {.column = COLUMN_SPEEDUP_VS_OWN_SERIAL},
    {.column = COLUMN_AMDAHL_SERIAL_FRACTION},
    {.column = COLUMN_SETUP_SECONDS},
    {.column = COLUMN_SPEEDUP_WITH_TRANSFERS},
    {.column = COLUMN_THROUGHPUT},
    {.column = COLUMN_THROUGHPUT, UNIT},
    {.column = COLUMN_REASON},
    {.column = COLUMN_CHECKED_AGAINST},
    {.column = COLUMN_CHECKED_STEPS},
};

/* Between the parameters and the metrics. */
static const struct case_field compare_fields[] = {
    {.column = COLUMN_SEED},
    {.column = COLUMN_LABEL},
    {.column = COLUMN_SECONDS_PER_STEP},
    {COLUMN_SPEEDUP, VALUE, .name = "ratio"},
    {COLUMN_SPEEDUP, BOUNDS, .name = "ratio"},
    {COLUMN_SECONDS, VERDICT, .name = "verdict"},
    {COLUMN_SECONDS, SAMPLES, .name = "samples"},
    {.column = COLUMN_STEPS},
    {.column = COLUMN_FLAGS},
    {.column = COLUMN_DISTURBANCE},
    {.column = COLUMN_CPU_GIGAHERTZ},
    {.column = COLUMN_SPEEDUP, .is_in_own_folder = true},
    {.column = COLUMN_SPEEDUP, BOUNDS, .is_in_own_folder = true},
    {.column = COLUMN_EFFICIENCY, .is_in_own_folder = true},
};

struct case_file {
    struct case_field *fields;
    size_t field_count;
    struct buffer text; /* is marked as failed after any failed allocation */
    struct arena arena;
    struct speedup_error *error;
    const struct comparison *comparisons; /* of compare.csv */
    size_t comparison_count;
    const struct experiment *experiment; /* whose rows are being added */
    const struct comparison *comparison; /* likewise, in compare.csv */
};

/* ---- The header ------------------------------------------------------------------------------ */

/* Whether the workload of any of the file's experiments has a column of this name. */
static bool is_taken(const struct case_file *file, const char *name)
{
    for (size_t i = 0; i < file->comparison_count; i++)
        if (schema_has_name(&file->comparisons[i].schema, name))
            return true;
    return schema_has_name(file->experiment->schema, name);
}

/* A name that the harness makes gets its prefix where a workload has taken it, or its stem. */
static void add_names(struct case_file *file, const struct case_field *field)
{
    const char *const *endings = suffixes[field->aspect];
    for (size_t i = 0; i == 0 || endings[i]; i++) {
        const char *ending = endings[i] ? endings[i] : "";
        const char *name = arena_format(&file->arena, file->error, "%s%s", field->name, ending);
        file->text.failed |= !name;
        header_add_name(&file->text, field->name, ending,
                        (name && *ending && is_taken(file, name)) ||
                            (!field->is_workloads && is_taken(file, field->name)));
    }
}

/* Does nothing if the experiment lacks the column, or if the file has the field already. */
static void add_field(struct case_file *file, struct case_field field)
{
    if (!schema_has(file->experiment->schema, field.column))
        return;
    field.is_workloads = !column_is_own(field.column);
    if (!field.name)
        field.name = schema_column(file->experiment->schema, field.column)->name;
    for (size_t i = 0; i < file->field_count; i++)
        if (file->fields[i].aspect == field.aspect &&
            file->fields[i].is_workloads == field.is_workloads &&
            strcmp(file->fields[i].name, field.name) == 0)
            return;
    file->text.failed |=
        !ARENA_APPEND(&file->arena, file->fields, file->field_count, field, file->error);
    add_names(file, &field);
}

static void add_fields(struct case_file *file, const struct case_field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_field(file, fields[i]);
}

static void add_column(struct case_file *file, int column, enum aspect aspect)
{
    add_field(file, (struct case_field){.column = column, aspect});
}

static void add_parameters(struct case_file *file)
{
    for (size_t i = 0; i < file->experiment->schema->parameter_count; i++)
        add_column(file, parameter_column(i), VALUE);
}

/* These say how a sample was taken, and their means would say nothing about the case. */
static bool is_bookkeeping(int column)
{
    return column == COLUMN_WALL_SECONDS || column == COLUMN_RESOLUTION_SECONDS ||
           column == COLUMN_RUNS;
}

static void list_summary_fields(struct case_file *file)
{
    const struct schema *schema = file->experiment->schema;
    add_fields(file, leading_fields, SPEEDUP_COUNT(leading_fields));
    add_parameters(file);
    add_fields(file, summary_fields, SPEEDUP_COUNT(summary_fields));
    for (size_t i = 0; i < schema->output_count; i++)
        add_column(file, output_column(i), VALUE);
    add_column(file, COLUMN_FULL_STEPS, VALUE);
    add_field(file, (struct case_field){COLUMN_STARTED, SPAN, .name = "span_seconds"});
    for (int column = 0; column < MAX_METRICS; column++) {
        if (schema_reports_metric(schema, column)) {
            add_column(file, column, VALUE);
            add_column(file, column, BOUNDS);
        }
    }
    add_column(file, COLUMN_WORK_PER_JOULE, VALUE);
    for (int column = 0; column < OWN_METRIC_COUNT; column++)
        if (own_columns[column].is_auxiliary && !is_bookkeeping(column))
            add_column(file, column, VALUE);
    add_column(file, COLUMN_ENERGY_REASON, VALUE);
}

static void list_compare_fields(struct case_file *file)
{
    const struct comparison *end = file->comparisons + file->comparison_count;
    add_fields(file, leading_fields, SPEEDUP_COUNT(leading_fields));
    for (const struct comparison *each = file->comparisons; each < end; each++) {
        file->experiment = &each->joined;
        if (each->shared.count > 0)
            add_parameters(file);
    }
    add_fields(file, compare_fields, SPEEDUP_COUNT(compare_fields));
    for (const struct comparison *each = file->comparisons; each < end; each++) {
        file->experiment = &each->joined;
        for (int column = 0; each->shared.count > 0 && column < MAX_METRICS; column++)
            if (measure_has_metric(&each->joined, column))
                add_column(file, column, CHANGE);
    }
}

/* ---- The rows -------------------------------------------------------------------------------- */

static void add_value(struct case_file *file, const struct summary *summary, int column)
{
    const struct stored_case *stored = summary->stored;
    struct buffer *text = &file->text;
    if (column == COLUMN_EXPERIMENT)
        csv_add_text(text, file->experiment->name);
    else if (column == COLUMN_WORKLOAD)
        csv_add_text(text, file->experiment->workload);
    else if (column == COLUMN_NONE || own_columns[column].role == ROLE_IDENTITY ||
             column == COLUMN_STEPS || column == COLUMN_STATUS || column == COLUMN_REASON)
        csv_add_text(text, summary_cell(summary, column));
    else if (column == COLUMN_ENERGY_REASON)
        csv_add_text(text, stored->energy_reason);
    else if (column == COLUMN_CHECKED_AGAINST)
        csv_add_text(text, stored->checked_against);
    else if (column == COLUMN_FLAGS)
        flags_add_cell(text, summary_row_flags(summary));
    else if (column == COLUMN_FULL_STEPS)
        csv_add_integer_if(text, summary_is_ok(summary) && summary->full_steps >= 0,
                           summary->full_steps);
    else if (column == COLUMN_CHECKED_STEPS)
        csv_add_integer_if(text, *stored->checked_against != '\0', stored->checked_steps);
    else if (column_is_own(column))
        csv_add_rounded(text, measure_value(summary, column));
    else if (column_is_output(column) && stored->outputs &&
             schema_column(file->experiment->schema, column)->type == SPEEDUP_REAL)
        csv_add_rounded(text, stored->output_means[output_index(column)]);
    else
        csv_add_text_or_number(text, summary_cell(summary, column));
}

static void add_bounds(struct buffer *text, struct estimate estimate)
{
    csv_add_rounded(text, estimate.low);
    csv_add_rounded(text, estimate.high);
}

static void add_change(struct case_file *file, const struct summary *summary, int column)
{
    const bool is_known = schema_reports_metric(file->experiment->schema, column);
    const struct contrast change =
        is_known ? comparison_change(file->comparison, summary, column) : NO_CONTRAST;
    const struct estimate ratio = contrast_interval(change.is_difference ? NO_CONTRAST : change);
    csv_add_rounded(&file->text, is_known ? measure_value(summary, column) : NAN);
    csv_add_rounded(&file->text, ratio.value);
    add_bounds(&file->text, ratio);
    csv_add_text(&file->text,
                 is_known ? comparison_verdict(file->comparison, summary, column) : "");
}

static void add_throughput_unit(struct case_file *file, const struct summary *summary)
{
    const char *work = file->experiment->schema->work_unit;
    char unit[128] = "";
    if (summary->stored->work_per_step > 0 && summary_has_speed(summary))
        (void)snprintf(unit, sizeof unit, "%.100s/s", *work ? work : "work");
    csv_add_text(&file->text, unit);
}

static void add_cells(struct case_file *file, const struct summary *summary, int column,
                      enum aspect aspect)
{
    struct buffer *text = &file->text;
    if (aspect == VALUE)
        add_value(file, summary, column);
    else if (aspect == BOUNDS)
        add_bounds(text, measure_of(summary, column, SPREAD_INTERVAL));
    else if (aspect == CHANGE)
        add_change(file, summary, column);
    else if (aspect == VERDICT)
        csv_add_text(text, comparison_verdict(file->comparison, summary, column));
    else if (aspect == SAMPLES)
        csv_add_integer(text, (int64_t)summary->stored->sample_count);
    else if (aspect == UNIT)
        add_throughput_unit(file, summary);
    else
        csv_add_rounded(text, aspect == SPAN ? summary->span_seconds : summary->seconds.deviation);
}

static void add_rows(struct case_file *file, struct selection cases)
{
    for (size_t row = 0; row < cases.count; row++) {
        const struct summary *summary = cases.items[row];
        for (size_t i = 0; i < file->field_count; i++) {
            const struct case_field *field = &file->fields[i];
            add_cells(file,
                      field->is_in_own_folder ? comparison_own(file->comparison, summary) : summary,
                      field->column, field->aspect);
        }
        csv_end_row(&file->text);
    }
}

/* Each experiment numbers its workload's columns in its own way, and may lack some. */
static void turn_to(struct case_file *file, const struct comparison *comparison)
{
    const struct schema *schema = &comparison->schema;
    file->comparison = comparison;
    file->experiment = &comparison->joined;
    for (size_t i = 0; i < file->field_count; i++) {
        struct case_field *field = &file->fields[i];
        if (!field->is_workloads)
            continue;
        const int column = schema_find(schema, field->name);
        const bool fits =
            field->aspect == CHANGE ? column_is_output(column) : column_is_parameter(column);
        field->column = fits ? column : COLUMN_NONE;
    }
}

static bool write_and_free(struct case_file *file, const char *folder, const char *name)
{
    const bool ok = file_write_in(folder, name, &file->text, file->error);
    arena_free(&file->arena);
    buffer_free(&file->text);
    return ok;
}

bool summary_csv_write(const struct experiment *experiment, struct selection cases,
                       const char *folder, const char *name, struct speedup_error *error)
{
    struct case_file file = {.error = error, .experiment = experiment};
    list_summary_fields(&file);
    csv_end_row(&file.text);
    add_rows(&file, cases);
    return write_and_free(&file, folder, name);
}

bool compare_csv_write(const struct comparison *comparisons, size_t count, const char *folder,
                       struct speedup_error *error)
{
    struct case_file file = {.error = error, comparisons, count, &comparisons->joined};
    list_compare_fields(&file);
    csv_end_row(&file.text);
    for (size_t i = 0; i < count; i++) {
        turn_to(&file, &comparisons[i]);
        add_rows(&file, comparisons[i].shared);
    }
    return write_and_free(&file, folder, "compare.csv");
}
