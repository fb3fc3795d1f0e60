#include "results/samples.h"

#include "base/file.h"
#include "base/name.h"
#include "results/columns_file.h"
#include "results/legacy.h"
#include "results/sample_row.h"
#include "results/sheet.h"

#include <inttypes.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    struct samples *samples;
    const struct config *config;
    bool infers_schema;
    int positions[COLUMN_COUNT]; /* in a row; SHEET_ABSENT for a column that the file lacks */
    int own[COLUMN_COUNT];       /* the harness's columns that it has */
    size_t own_count;
    const char *empty;
    /* Of the latest row. The texts of `row` last only as long as the visit. */
    const char *parameters[SPEEDUP_MAX_PARAMETERS];
    struct sample_row row;
    struct reader *others[PHASE_COUNT]; /* of the other phases' rows, once there is one */
};

static bool read_header(void *context, struct sheet *sheet, struct speedup_error *error)
{
    struct reader *reader = context;
    struct schema *schema = &reader->samples->schema;
    if ((reader->infers_schema &&
         !columns_infer(&reader->samples->arena, sheet, reader->config, schema, error)) ||
        !columns_locate(sheet, schema, reader->positions, error))
        return false;
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (column_is_own(i) && i != COLUMN_STATUS && reader->positions[i] != SHEET_ABSENT)
            reader->own[reader->own_count++] = i;
    for (size_t i = 0; i < schema->parameter_count; i++)
        reader->parameters[i] = reader->empty;
    return true;
}

static bool keep_text(struct reader *reader, const char *text, const char **kept,
                      struct speedup_error *error)
{
    *kept = hash_table_intern(&reader->samples->texts, text, error);
    return *kept != NULL;
}

static bool read_cell(struct reader *reader, struct sheet *sheet, int position,
                      struct column *column, const char **cell, struct speedup_error *error)
{
    const enum speedup_type type = reader->infers_schema
                                       ? column_infer_type(column, sheet_text(sheet, position))
                                       : column->type;
    struct number_text scratch;
    const char *text = NULL;
    return sheet_value(sheet, position, type, &scratch, &text, error) &&
           keep_text(reader, text, cell, error);
}

/* A program was given its parameter as text, so its 3.10 is not its 3.1. */
static bool read_parameter(struct reader *reader, struct sheet *sheet, size_t index,
                           struct speedup_error *error)
{
    struct column *column = &reader->samples->schema.parameters[index];
    const char **cell = &reader->parameters[index];
    const int position = reader->positions[parameter_column(index)];
    const char *text = sheet_text(sheet, position);
    if (strcmp(text, *cell) == 0)
        return true;
    if (!read_cell(reader, sheet, position, column, cell, error))
        return false;
    struct number_text spelling;
    if (!column_is_numeric(column) || workload_kind_of(reader->row.workload) == WORKLOAD_TABLE ||
        snprintf(spelling.text, sizeof spelling.text, "%s", text) >= (int)sizeof spelling.text)
        return true;
    char *comma = strchr(spelling.text, ',');
    if (comma)
        *comma = '.';
    return !number_is_padded(spelling.text) || keep_text(reader, spelling.text, cell, error);
}

static bool read_field(struct reader *reader, struct sheet *sheet, int column,
                       struct speedup_error *error)
{
    const struct sample_cell field = sample_cell_of(column);
    const int position = reader->positions[column];
    const char *text = sheet_text(sheet, position);
    void *cell = (char *)&reader->row + field.offset;
    if (field.type == CELL_TEXT) {
        *(const char **)cell = text;
        return true;
    }
    if (field.is_measured && reader->row.status != STATUS_OK)
        return true;
    if (!*text)
        return !field.is_required ||
               SPEEDUP_FAIL(error, "the status is ok, but %s is empty", sheet->names[position]);
    if (field.type == CELL_FLAGS)
        return flags_parse(text, cell, error);
    if (field.type == CELL_AMOUNT)
        return sheet_amount(sheet, position, cell, error);
    /* A spreadsheet may have rewritten the seed as a real. */
    return (field.type == CELL_SEED && number_parse_unsigned(text, cell)) ||
           sheet_count(sheet, position, field.maximum, cell, error);
}

static bool read_fields(struct reader *reader, struct sheet *sheet, struct speedup_error *error)
{
    size_t status = 0;
    bool ok = name_require("status", sheet_text(sheet, reader->positions[COLUMN_STATUS]),
                           status_names, STATUS_COUNT, &status, error);
    reader->row = sample_row_empty();
    reader->row.status = (enum status)status;
    struct sample_row *row = &reader->row;
    row->experiment = row->workload = row->reason = row->checked_against = row->energy_reason =
        row->build_id = row->disturbed_by = "";
    for (size_t i = 0; ok && i < reader->own_count; i++)
        ok = read_field(reader, sheet, reader->own[i], error);
    for (size_t i = 0; ok && i < reader->samples->schema.parameter_count; i++)
        ok = read_parameter(reader, sheet, i, error);
    return ok;
}

/* Finds or adds the case of the row. */
static bool read_case(struct reader *reader, size_t *number, struct speedup_error *error)
{
    struct samples *samples = reader->samples;
    const struct case_key key =
        case_key_of_cells(&samples->schema, ALL_PARAMETERS, reader->row.implementation,
                          reader->parameters, reader->row.seed);
    if (!hash_table_add(&samples->keys, &key, sizeof key, number, error))
        return false;
    if (*number < samples->case_count)
        return true;

    const size_t count = samples->schema.parameter_count;
    const char **parameters = arena_array(&samples->arena, count, sizeof *parameters, error);
    if (!parameters)
        return false;
    memcpy(parameters, reader->parameters, count * sizeof *parameters);
    struct stored_case stored = {
        .parameters = parameters,
        .seed = reader->row.seed,
        .status = STATUS_SKIPPED,
        .reason = reader->empty,
        .full_steps = -1,
        .work_per_step = NAN,
        .checked_against = reader->empty,
        .energy_reason = reader->empty,
        .build_id = reader->empty,
    };
    size_t backend = 0;
    if (!keep_text(reader, reader->row.implementation, &stored.implementation, error) ||
        !implementation_backend(stored.implementation, &stored.backend, error) ||
        !hash_table_add(&samples->texts, stored.implementation, strcspn(stored.implementation, "/"),
                        &backend, error))
        return false;
    stored.backend_name = hash_table_key(&samples->texts, backend);
    buffer_add_bytes(&samples->case_storage, &stored, sizeof stored);
    if (!buffer_check(&samples->case_storage, error))
        return false;
    samples->cases = (void *)samples->case_storage.data;
    return samples->case_count++ > 0 ||
           (keep_text(reader, reader->row.experiment, &samples->experiment, error) &&
            keep_text(reader, reader->row.workload, &samples->workload, error));
}

/* What any row may say about its case. */
static bool take_facts(struct reader *reader, struct stored_case *stored,
                       struct speedup_error *error)
{
    const struct sample_row *row = &reader->row;
    if (stored->status == STATUS_SKIPPED ||
        (stored->status == STATUS_OK && status_is_failure(row->status))) {
        stored->status = row->status;
        if (!keep_text(reader, row->reason, &stored->reason, error))
            return false;
    }
    /* One disturbed sample among many does not flag its case: their mean decides. */
    const bool has_size = row->metrics[COLUMN_DISTURBANCE] > DISTURBANCE_LIMIT;
    stored->flags |= has_size ? row->flags & ~(unsigned)FLAG_DISTURBED : row->flags;
    if (row->processors > 0)
        stored->processors = (int)row->processors;
    if (row->full_steps >= 0)
        stored->full_steps = row->full_steps;
    if (row->work_per_step > 0)
        stored->work_per_step = row->work_per_step;
    if (!*stored->energy_reason && *row->energy_reason &&
        !keep_text(reader, row->energy_reason, &stored->energy_reason, error))
        return false;
    if (!*stored->build_id && *row->build_id &&
        !keep_text(reader, row->build_id, &stored->build_id, error))
        return false;
    if (*stored->checked_against && row->checked_steps <= stored->checked_steps)
        return true;
    stored->checked_steps = row->checked_steps > 0 ? row->checked_steps : 0;
    return keep_text(reader, row->checked_against, &stored->checked_against, error);
}

static bool read_outputs(struct reader *reader, struct sheet *sheet, struct stored_case *stored,
                         struct speedup_error *error)
{
    struct arena *arena = &reader->samples->arena;
    struct schema *schema = &reader->samples->schema;
    const bool is_first = stored->sample_count == 1;
    if (is_first) {
        stored->outputs = arena_array(arena, schema->output_count, sizeof(char *), error);
        stored->output_means = arena_array(arena, schema->output_count, sizeof(double), error);
        if (!stored->outputs || !stored->output_means)
            return false;
    }
    for (size_t i = 0; i < schema->output_count; i++) {
        struct column *column = &schema->outputs[i];
        const int position = reader->positions[output_column(i)];
        if (is_first && !read_cell(reader, sheet, position, column, &stored->outputs[i], error))
            return false;
        const bool has_number =
            column_is_numeric(column) &&
            (!reader->infers_schema || sheet_is_number(sheet_text(sheet, position)));
        double value = NAN;
        if (has_number && !sheet_real(sheet, position, &value, error))
            return false;
        buffer_add_bytes(&reader->samples->metric_storage, &value, sizeof value);
        /* A running mean is exact while the value does not change. */
        stored->output_means[i] += (value - stored->output_means[i]) / (double)stored->sample_count;
    }
    return true;
}

static bool read_cause(const struct sample_row *row, enum cause *cause, struct speedup_error *error)
{
    const struct name_table named = {cause_rows + 1, CAUSE_COUNT - 1, sizeof *cause_rows};
    size_t position = 0;
    *cause = legacy_cause(row->flags, row->metrics[COLUMN_DISTURBANCE]);
    if (!*row->disturbed_by)
        return true;
    if (!name_require_row("cause", row->disturbed_by, strlen(row->disturbed_by), named, &position,
                          error))
        return false;
    *cause = (enum cause)(position + 1);
    return true;
}

static bool read_sample(struct reader *reader, struct sheet *sheet, size_t case_number,
                        struct speedup_error *error)
{
    struct samples *samples = reader->samples;
    const struct sample_row *row = &reader->row;
    struct sample sample = {
        .started = row->started,
        .steps = row->steps,
        .repetition = row->repetition > 0 ? (uint32_t)row->repetition : 0,
        .sitting = row->sitting > 0 ? (uint32_t)row->sitting : 1,
        .line = (uint32_t)sheet->row->line,
        .case_number = (uint32_t)case_number,
    };
    if (!read_cause(row, &sample.disturbed_by, error))
        return false;
    buffer_add_bytes(&samples->sample_storage, &sample, sizeof sample);
    buffer_add_bytes(&samples->metric_storage, row->metrics, sizeof row->metrics);
    samples->sample_count++;
    struct stored_case *stored = &samples->cases[case_number];
    stored->sample_count++;
    stored->underused_count += (row->flags & FLAG_UNDERUSED) != 0;
    stored->flags &= ~(unsigned)FLAG_UNDERUSED;
    stored->flags |= 2 * stored->underused_count > stored->sample_count ? FLAG_UNDERUSED : 0U;
    return read_outputs(reader, sheet, stored, error) &&
           buffer_check(&samples->sample_storage, error) &&
           buffer_check(&samples->metric_storage, error);
}

static bool start_reader(struct reader *reader, struct speedup_error *error)
{
    reader->empty = hash_table_intern(&reader->samples->texts, "", error);
    reader->samples->experiment = reader->samples->workload = reader->empty;
    return reader->empty != NULL;
}

static bool start_other(struct reader *reader, size_t phase, struct sheet *sheet,
                        struct speedup_error *error)
{
    struct samples *samples = reader->samples;
    struct samples *own = arena_array(&samples->arena, 1, sizeof *own, error);
    struct reader *other = arena_array(&samples->arena, 1, sizeof *other, error);
    if (!own || !other)
        return false;
    *(phase == PHASE_SEARCH ? &samples->searched : &samples->companions) = own;
    reader->others[phase] = other;
    own->schema = samples->schema;
    *other = (struct reader){own, reader->config, .infers_schema = reader->infers_schema};
    return start_reader(other, error) && read_header(other, sheet, error);
}

static bool read_row(void *context, struct sheet *sheet, struct speedup_error *error)
{
    struct reader *reader = context;
    const char *name = sheet_text(sheet, reader->positions[COLUMN_PHASE]);
    size_t phase = PHASE_MEASURE;
    if ((*name && !name_require("phase", name, phase_names, PHASE_COUNT, &phase, error)) ||
        (phase != PHASE_MEASURE && !reader->others[phase] &&
         !start_other(reader, phase, sheet, error)))
        return false;
    reader = phase == PHASE_MEASURE ? reader : reader->others[phase];
    size_t number = 0;
    return read_fields(reader, sheet, error) && read_case(reader, &number, error) &&
           take_facts(reader, &reader->samples->cases[number], error) &&
           (reader->row.status != STATUS_OK || read_sample(reader, sheet, number, error));
}

static int compare_samples(const void *left, const void *right)
{
    const struct sample *a = left;
    const struct sample *b = right;
    if (a->case_number != b->case_number)
        return a->case_number < b->case_number ? -1 : 1;
    if (a->repetition != b->repetition)
        return a->repetition < b->repetition ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

/* A row that was pasted twice would narrow every interval, so it is refused. */
static bool group_samples(struct samples *samples, const char *name, struct speedup_error *error)
{
    struct sample *all = (void *)samples->sample_storage.data;
    const double *metrics = (const void *)samples->metric_storage.data;
    for (size_t i = 0; i < samples->sample_count; i++)
        all[i].metrics = metrics + i * schema_metric_count(&samples->schema);
    if (samples->sample_count > 0)
        qsort(all, samples->sample_count, sizeof *all, compare_samples);
    for (size_t i = 0; i < samples->sample_count; i++) {
        struct stored_case *stored = &samples->cases[all[i].case_number];
        if (!stored->samples)
            stored->samples = &all[i];
        else if (all[i].repetition > 0 && all[i].repetition == all[i - 1].repetition)
            return SPEEDUP_FAIL(error,
                                "%s:%" PRIu32 ": repetition %" PRIu32
                                " of this case is already on line %" PRIu32,
                                name, all[i].line, all[i].repetition, all[i - 1].line);
    }
    return true;
}

static bool parse(struct buffer *bytes, const char *name, bool infers_schema,
                  const struct config *config, struct samples *samples, struct speedup_error *error)
{
    struct reader reader = {.samples = samples, .config = config, .infers_schema = infers_schema};
    struct sheet sheet =
        sheet_of(own_columns[COLUMN_IMPLEMENTATION].name, read_header, read_row, &reader);
    sheet.may_be_torn = true;
    if (!start_reader(&reader, error) || !sheet_parse(bytes, name, &sheet, error))
        return false;
    samples->torn_line = sheet.torn_line;
    buffer_free(bytes);
    return group_samples(samples, name, error) &&
           (!samples->searched || group_samples(samples->searched, name, error)) &&
           (!samples->companions || group_samples(samples->companions, name, error));
}

bool samples_parse(struct buffer *bytes, const char *name, const struct schema *schema,
                   struct samples *samples, struct speedup_error *error)
{
    *samples = (struct samples){0};
    if (schema)
        samples->schema = *schema;
    return parse(bytes, name, !schema, NULL, samples, error);
}

bool samples_read(const char *folder, const struct config *config, struct samples *samples,
                  struct speedup_error *error)
{
    return samples_read_with(folder, config, "", samples, error);
}

bool samples_read_with(const char *folder, const struct config *config, const char *rows,
                       struct samples *samples, struct speedup_error *error)
{
    *samples = (struct samples){0};
    const struct path columns = path_in(folder, RESULTS_COLUMNS_FILE);
    const struct path path = path_in(folder, RESULTS_SAMPLES_FILE);
    const bool has_columns = file_exists(columns.text);
    struct buffer bytes = {0};
    bool ok =
        (!has_columns || columns_read(&samples->arena, columns.text, &samples->schema, error)) &&
        file_read(path.text, SAMPLES_MAX_BYTES, &bytes, error);
    if (ok && *rows)
        buffer_add(&bytes, rows);
    ok = ok && buffer_check(&bytes, error) &&
         parse(&bytes, path.text, !has_columns, config, samples, error);
    buffer_free(&bytes);
    return ok;
}

const struct stored_case *samples_find(const struct samples *samples, struct case_key key)
{
    size_t number = 0;
    return hash_table_find(&samples->keys, &key, sizeof key, &number) ? &samples->cases[number]
                                                                      : NULL;
}

void samples_free(struct samples *samples)
{
    if (samples->searched)
        samples_free(samples->searched);
    if (samples->companions)
        samples_free(samples->companions);
    arena_free(&samples->arena);
    hash_table_free(&samples->texts);
    hash_table_free(&samples->keys);
    buffer_free(&samples->case_storage);
    buffer_free(&samples->sample_storage);
    buffer_free(&samples->metric_storage);
    *samples = (struct samples){0};
}
