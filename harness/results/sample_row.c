#include "results/sample_row.h"

#include "base/csv.h"
#include "model/cell.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>

#define AT(member) .offset = offsetof(struct sample_row, member)

static const struct sample_cell cells[COLUMN_COUNT] = {
    [COLUMN_EXPERIMENT] = {CELL_TEXT, AT(experiment)},
    [COLUMN_WORKLOAD] = {CELL_TEXT, AT(workload)},
    [COLUMN_IMPLEMENTATION] = {CELL_TEXT, AT(implementation), .is_required = true},
    [COLUMN_SEED] = {CELL_SEED, AT(seed), INT64_MAX},
    [COLUMN_REPETITION] = {CELL_COUNT, AT(repetition), INT32_MAX, .is_measured = true},
    [COLUMN_STEPS] = {CELL_COUNT, AT(steps), INT64_MAX, .is_required = true, .is_measured = true},
    [COLUMN_WORK_PER_STEP] = {CELL_AMOUNT, AT(work_per_step)},
    [COLUMN_PROCESSORS] = {CELL_COUNT, AT(processors), INT_MAX},
    [COLUMN_STATUS] = {CELL_STATUS, AT(status), .is_required = true},
    [COLUMN_REASON] = {CELL_TEXT, AT(reason)},
    [COLUMN_FLAGS] = {CELL_FLAGS, AT(flags)},
    [COLUMN_CHECKED_AGAINST] = {CELL_TEXT, AT(checked_against)},
    [COLUMN_CHECKED_STEPS] = {CELL_COUNT, AT(checked_steps), INT64_MAX},
    [COLUMN_FULL_STEPS] = {CELL_COUNT, AT(full_steps), INT64_MAX},
    [COLUMN_STARTED] = {CELL_AMOUNT, AT(started), .is_measured = true},
    [COLUMN_ENERGY_REASON] = {CELL_TEXT, AT(energy_reason)},
    [COLUMN_DISTURBED_BY] = {CELL_TEXT, AT(disturbed_by)},
    [COLUMN_PHASE] = {CELL_TEXT, AT(phase)},
    [COLUMN_SITTING] = {CELL_COUNT, AT(sitting), INT32_MAX},
    [COLUMN_BUILD_ID] = {CELL_TEXT, AT(build_id)},
};

struct sample_cell sample_cell_of(int column)
{
    if (column >= OWN_METRIC_COUNT)
        return cells[column];
    return (struct sample_cell){CELL_AMOUNT, AT(metrics) + (size_t)column * sizeof(double),
                                .is_required = column == COLUMN_SECONDS, .is_measured = true};
}

/* Fills in the columns of samples.csv, in the order in which they are written. Returns how many. */
static size_t sample_columns(const struct schema *schema, int columns[COLUMN_COUNT])
{
    /* Each entry is a first and a last column. */
    const int order[][2] = {
        {COLUMN_EXPERIMENT, COLUMN_WORKLOAD},
        {COLUMN_IMPLEMENTATION, COLUMN_IMPLEMENTATION},
        {parameter_column(0), parameter_column(schema->parameter_count) - 1},
        {COLUMN_SEED, COLUMN_SEED},
        {COLUMN_REPETITION, COLUMN_STEPS},
        {COLUMN_SECONDS, COLUMN_SETUP_SECONDS},
        {COLUMN_WORK_PER_STEP, COLUMN_WORK_PER_STEP},
        {COLUMN_PROCESSORS, COLUMN_PROCESSORS},
        {COLUMN_STATUS, COLUMN_CHECKED_STEPS},
        {output_column(0), output_column(schema->output_count) - 1},
        {COLUMN_FULL_STEPS, COLUMN_STARTED},
        {COLUMN_SETUP_SECONDS + 1, OWN_METRIC_COUNT - 1},
        {COLUMN_ENERGY_REASON, COLUMN_BUILD_ID},
    };
    size_t count = 0;
    for (size_t i = 0; i < SPEEDUP_COUNT(order); i++)
        for (int column = order[i][0]; column <= order[i][1]; column++)
            if (schema_has(schema, column))
                columns[count++] = column;
    return count;
}

struct sample_row sample_row_empty(void)
{
    struct sample_row row = {.repetition = -1,
                             .steps = -1,
                             .full_steps = -1,
                             .started = NAN,
                             .work_per_step = NAN,
                             .processors = -1,
                             .sitting = -1,
                             .checked_steps = -1};
    for (int i = 0; i < OWN_METRIC_COUNT; i++)
        row.metrics[i] = NAN;
    return row;
}

void sample_header_format(const struct schema *schema, struct buffer *text)
{
    int columns[COLUMN_COUNT];
    const size_t count = sample_columns(schema, columns);
    for (size_t i = 0; i < count; i++)
        csv_add_text(text, schema_name(schema, columns[i]));
    csv_end_row(text);
}

static void add_value(enum speedup_type type, const struct speedup_value *values, size_t index,
                      struct buffer *text)
{
    const struct speedup_value *value = values ? &values[index] : &(struct speedup_value){0};
    if ((type == SPEEDUP_TEXT || type == SPEEDUP_PATH) && value->is_set && value->text) {
        csv_add_text(text, value->text);
        return;
    }
    value_format(type, value, text);
    buffer_add_char(text, ',');
}

static void add_cell(enum cell_type type, const void *cell, struct buffer *text)
{
    switch (type) {
    case CELL_TEXT:
        csv_add_text(text, *(const char *const *)cell ? *(const char *const *)cell : "");
        break;
    case CELL_SEED:
        buffer_format(text, "%" PRIu64 ",", *(const uint64_t *)cell);
        break;
    case CELL_COUNT:
        csv_add_integer_if(text, *(const int64_t *)cell >= 0, *(const int64_t *)cell);
        break;
    case CELL_AMOUNT:
        csv_add_real(text, *(const double *)cell);
        break;
    case CELL_STATUS:
        csv_add_text(text, status_names[*(const enum status *)cell]);
        break;
    default:
        flags_add_cell(text, *(const unsigned *)cell);
    }
}

void sample_row_format(const struct schema *schema, const struct sample_row *row,
                       struct buffer *text)
{
    const size_t start = text->length;
    int columns[COLUMN_COUNT];
    const size_t count = sample_columns(schema, columns);
    for (const int *column = columns; column < columns + count; column++) {
        const enum speedup_type type = schema_column(schema, *column)->type;
        const struct sample_cell cell = sample_cell_of(*column);
        if (column_is_parameter(*column))
            add_value(type, row->parameters, parameter_index(*column), text);
        else if (column_is_output(*column))
            add_value(type, row->outputs, output_index(*column), text);
        else
            add_cell(cell.type, (const char *)row + cell.offset, text);
    }
    text_flatten(text, start);
    csv_end_row(text);
}
