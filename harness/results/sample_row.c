#include "results/sample_row.h"

#include "base/csv.h"
#include "model/cell.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>

#define AT(member) .offset = offsetof(struct sample_row, member)

static const struct sample_field fields[FIELD_COUNT] = {
    [FIELD_EXPERIMENT] = {"experiment", CELL_TEXT, AT(experiment)},
    [FIELD_WORKLOAD] = {"workload", CELL_TEXT, AT(workload)},
    [FIELD_IMPLEMENTATION] = {"implementation", CELL_TEXT, AT(implementation), .is_required = true},
    [FIELD_SEED] = {"seed", CELL_SEED, AT(seed), INT64_MAX},
    [FIELD_REPETITION] = {"repetition", CELL_COUNT, AT(repetition), INT32_MAX, .is_measured = true},
    [FIELD_STEPS] = {"steps", CELL_COUNT, AT(steps), INT64_MAX, .is_required = true,
                     .is_measured = true},
    [FIELD_SECONDS] = {"seconds", CELL_AMOUNT, AT(metrics[METRIC_SECONDS]), .is_required = true,
                       .is_measured = true},
    [FIELD_SETUP_SECONDS] = {"setup_seconds", CELL_AMOUNT, AT(metrics[METRIC_SETUP_SECONDS]),
                             .is_measured = true},
    [FIELD_WORK_PER_STEP] = {"work_per_step", CELL_AMOUNT, AT(work_per_step)},
    [FIELD_PROCESSORS] = {"processors", CELL_COUNT, AT(processors), INT_MAX},
    [FIELD_STATUS] = {"status", CELL_STATUS, AT(status), .is_required = true},
    [FIELD_REASON] = {"reason", CELL_TEXT, AT(reason)},
    [FIELD_FLAGS] = {"flags", CELL_FLAGS, AT(flags)},
    [FIELD_CHECKED_AGAINST] = {"checked_against", CELL_TEXT, AT(checked_against)},
    [FIELD_CHECKED_STEPS] = {"checked_steps", CELL_COUNT, AT(checked_steps), INT64_MAX},
    [FIELD_FULL_STEPS] = {YIELDING("full_steps"), CELL_COUNT, AT(full_steps), INT64_MAX},
    [FIELD_STARTED] = {YIELDING("started"), CELL_AMOUNT, AT(started), .is_measured = true},
    [FIELD_ENERGY_REASON] = {YIELDING("energy_reason"), CELL_TEXT, AT(energy_reason)},
    [FIELD_PHASE] = {YIELDING("phase"), CELL_TEXT, AT(phase)},
    [FIELD_BUILD_ID] = {YIELDING("build_id"), CELL_TEXT, AT(build_id)},
};

struct sample_field sample_field(size_t field)
{
    if (fields[field].name)
        return fields[field];
    const size_t metric = field - FIELD_FIRST_METRIC + METRIC_FIRST_APPENDED;
    return (struct sample_field){own_metrics[metric].name, CELL_AMOUNT,
                                 AT(metrics) + metric * sizeof(double), .is_measured = true};
}

const char *sample_field_name(const struct columns *columns, size_t field)
{
    const char *own = sample_field(field).name;
    if (field == FIELD_BUILD_ID && !columns->has_builds)
        return NULL;
    return sample_field_is_of_energy(field) ? columns_energy_name(columns, own)
                                            : columns_own_name(columns, own);
}

size_t sample_parameter_position(const struct columns *columns, size_t parameter)
{
    const bool is_appended = columns->parameters[parameter].is_appended;
    size_t position = is_appended ? sample_field_position(columns, FIELD_COUNT) : FIELD_SEED;
    for (size_t i = 0; i < parameter; i++)
        position += columns->parameters[i].is_appended == is_appended;
    return position;
}

size_t sample_field_position(const struct columns *columns, size_t field)
{
    size_t position =
        field < FIELD_FIRST_APPENDED ? field : FIELD_FIRST_APPENDED + columns->output_count;
    for (size_t i = 0; field >= FIELD_SEED && i < columns->parameter_count; i++)
        position += !columns->parameters[i].is_appended;
    for (size_t i = FIELD_FIRST_APPENDED; i < field; i++)
        position += sample_field_name(columns, i) != NULL;
    return position;
}

struct sample_row sample_row_empty(void)
{
    struct sample_row row = {0};
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        const struct sample_field field = sample_field(i);
        void *cell = (char *)&row + field.offset;
        if (field.type == CELL_COUNT)
            *(int64_t *)cell = -1;
        else if (field.type == CELL_AMOUNT)
            *(double *)cell = NAN;
    }
    return row;
}

static void add_names(const struct column *columns, size_t count, bool appended,
                      struct buffer *text)
{
    for (size_t i = 0; i < count; i++)
        if (columns[i].is_appended == appended)
            csv_add_text(text, columns[i].name);
}

void sample_header_format(const struct columns *columns, struct buffer *text)
{
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (i == FIELD_SEED)
            add_names(columns->parameters, columns->parameter_count, false, text);
        if (i == FIELD_FIRST_APPENDED)
            add_names(columns->outputs, columns->output_count, false, text);
        const char *name = sample_field_name(columns, i);
        if (name)
            csv_add_text(text, name);
    }
    add_names(columns->parameters, columns->parameter_count, true, text);
    csv_end_row(text);
}

static void add_values(const struct column *columns, size_t count, bool appended,
                       const struct speedup_value *values, struct buffer *text)
{
    for (size_t i = 0; i < count; i++) {
        if (columns[i].is_appended != appended)
            continue;
        const bool is_text = columns[i].type == SPEEDUP_TEXT || columns[i].type == SPEEDUP_PATH;
        if (values && is_text && values[i].is_set && values[i].text) {
            csv_add_text(text, values[i].text);
            continue;
        }
        if (values)
            value_format(columns[i].type, &values[i], text);
        buffer_add_char(text, ',');
    }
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
    case CELL_FLAGS:
        flags_add_cell(text, *(const unsigned *)cell);
    }
}

void sample_row_format(const struct columns *columns, const struct sample_row *row,
                       struct buffer *text)
{
    const size_t start = text->length;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        const struct sample_field field = sample_field(i);
        if (i == FIELD_SEED)
            add_values(columns->parameters, columns->parameter_count, false, row->parameters, text);
        if (i == FIELD_FIRST_APPENDED)
            add_values(columns->outputs, columns->output_count, false, row->outputs, text);
        if (i < FIELD_FIRST_APPENDED || sample_field_name(columns, i))
            add_cell(field.type, (const char *)row + field.offset, text);
    }
    add_values(columns->parameters, columns->parameter_count, true, row->parameters, text);
    text_flatten(text, start);
    csv_end_row(text);
}
