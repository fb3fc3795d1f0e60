#include "results/sample_row.h"

#include "base/csv.h"
#include "base/encoding.h"
#include "base/number.h"

#include <inttypes.h>
#include <math.h>

static void add_names(const struct column *columns, size_t count, struct buffer *text)
{
    for (size_t i = 0; i < count; i++)
        csv_add_text(text, columns[i].name);
}

void sample_header_format(const struct columns *columns, struct buffer *text)
{
    buffer_add(text, "experiment,workload,implementation,");
    add_names(columns->parameters, columns->parameter_count, text);
    buffer_add(text, "seed,repetition,steps,seconds,setup_seconds,work_per_step,processors,"
                     "status,reason,flags,checked_against,checked_steps,");
    add_names(columns->outputs, columns->output_count, text);
    csv_end_row(text);
}

void value_format(enum speedup_type type, const struct speedup_value *value, struct buffer *text)
{
    if (!value->is_set)
        return;
    switch (type) {
    case SPEEDUP_INTEGER:
        buffer_format(text, "%" PRId64, value->integer);
        break;
    case SPEEDUP_REAL:
        buffer_add(text, isfinite(value->real) ? number_exact(value->real).text : "");
        break;
    case SPEEDUP_BOOLEAN:
        buffer_add(text, value->integer ? "true" : "false");
        break;
    default:
        buffer_add(text, value->text ? value->text : "");
    }
}

static void add_values(const struct column *columns, size_t count,
                       const struct speedup_value *values, struct buffer *text)
{
    for (size_t i = 0; i < count; i++) {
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

void sample_flatten(struct buffer *text, size_t start)
{
    for (size_t i = start; i < text->length;) {
        const size_t length = encoding_sequence_length(text->data + i);
        if (length == 0)
            text->data[i] = '?';
        else if (text->data[i] == '\n' || text->data[i] == '\r')
            text->data[i] = ' ';
        i += length > 0 ? length : 1;
    }
}

void sample_row_format(const struct columns *columns, const struct sample_row *row,
                       struct buffer *text)
{
    const size_t start = text->length;
    csv_add_text(text, row->experiment);
    csv_add_text(text, row->workload);
    csv_add_text(text, row->implementation);
    add_values(columns->parameters, columns->parameter_count, row->parameters, text);
    buffer_format(text, "%" PRIu64 ",", row->seed);
    csv_add_integer_if(text, row->repetition > 0, row->repetition);
    csv_add_integer_if(text, row->steps >= 0, row->steps);
    csv_add_real(text, row->seconds);
    csv_add_real(text, row->setup_seconds);
    csv_add_real(text, row->work_per_step);
    csv_add_integer_if(text, row->processors > 0, row->processors);
    csv_add_text(text, status_names[row->status]);
    csv_add_text(text, row->reason ? row->reason : "");
    flags_add_cell(text, row->flags);
    csv_add_text(text, row->checked_against ? row->checked_against : "");
    csv_add_integer_if(text, row->checked_against != NULL, row->checked_steps);
    add_values(columns->outputs, columns->output_count, row->outputs, text);

    sample_flatten(text, start);
    csv_end_row(text);
}
