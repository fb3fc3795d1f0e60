#include "results/samples.h"

#include "base/file.h"
#include "base/name.h"
#include "results/columns_infer.h"
#include "results/sheet.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The first four are required. */
enum field {
    IMPLEMENTATION,
    STATUS,
    STEPS,
    SECONDS,
    EXPERIMENT,
    WORKLOAD,
    SEED,
    REPETITION,
    SETUP_SECONDS,
    WORK_PER_STEP,
    PROCESSORS,
    REASON,
    FLAGS,
    CHECKED_AGAINST,
    CHECKED_STEPS,
    FIELD_COUNT,
};

static const char *const field_names[FIELD_COUNT] = {
    "implementation", "status", "steps",      "seconds",         "experiment",
    "workload",       "seed",   "repetition", "setup_seconds",   "work_per_step",
    "processors",     "reason", "flags",      "checked_against", "checked_steps",
};

/* Only as much of it counts as the workload has parameters. */
struct case_key {
    uint64_t seed;
    const char *implementation;
    const char *parameters[SPEEDUP_MAX_PARAMETERS];
};

struct reader {
    struct samples *samples;
    const struct config *config;
    bool infers_columns;
    int fields[FIELD_COUNT], parameters[SPEEDUP_MAX_PARAMETERS], outputs[SPEEDUP_MAX_COLUMNS];
    struct case_key key; /* of the latest row */
    const char *empty;
};

static size_t key_size(const struct samples *samples)
{
    return offsetof(struct case_key, parameters) +
           samples->columns.parameter_count * sizeof(const char *);
}

static bool read_header(void *context, struct sheet *sheet, struct speedup_error *error)
{
    struct reader *reader = context;
    struct columns *columns = &reader->samples->columns;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (!sheet_require(sheet, field_names[i], &reader->fields[i], error) && i <= SECONDS)
            return false;
    if (reader->infers_columns &&
        !columns_infer(&reader->samples->arena, sheet, reader->config, columns, error))
        return false;
    for (size_t i = 0; i < columns->parameter_count; i++) {
        if (!sheet_require(sheet, columns->parameters[i].name, &reader->parameters[i], error))
            return false;
        reader->key.parameters[i] = reader->empty;
    }
    for (size_t i = 0; i < columns->output_count; i++)
        reader->outputs[i] = sheet_find(sheet, columns->outputs[i].name);
    return true;
}

static bool read_text(struct reader *reader, const struct sheet *sheet, enum field field,
                      const char **text, struct speedup_error *error)
{
    *text =
        catalogue_intern(&reader->samples->texts, sheet_text(sheet, reader->fields[field]), error);
    return *text != NULL;
}

static bool read_cell(struct reader *reader, struct sheet *sheet, int position,
                      struct column *column, const char **cell, struct speedup_error *error)
{
    const enum speedup_type type = reader->infers_columns
                                       ? column_infer_type(column, sheet_text(sheet, position))
                                       : column->type;
    struct number_text scratch;
    const char *text = NULL;
    if (!sheet_value(sheet, position, type, &scratch, &text, error))
        return false;
    *cell = catalogue_intern(&reader->samples->texts, text, error);
    return *cell != NULL;
}

static bool read_count(const struct reader *reader, struct sheet *sheet, enum field field,
                       int64_t maximum, int64_t *value, struct speedup_error *error)
{
    *value = 0;
    return sheet_integer(sheet, reader->fields[field], value, error) &&
           ((*value >= 0 && *value <= maximum) ||
            SPEEDUP_FAIL(error, "%s must be from 0 to %" PRId64 ", not %" PRId64,
                         field_names[field], maximum, *value));
}

/* The bounds keep every square and ratio in the analysis finite. */
static bool read_amount(const struct reader *reader, struct sheet *sheet, enum field field,
                        double *value, struct speedup_error *error)
{
    *value = NAN;
    return sheet_real(sheet, reader->fields[field], value, error) &&
           (isnan(*value) || *value == 0 || (*value >= 1e-30 && *value <= 1e30) ||
            SPEEDUP_FAIL(error, "%s cannot be %g", field_names[field], *value));
}

static bool read_key(struct reader *reader, struct sheet *sheet, struct speedup_error *error)
{
    struct case_key *key = &reader->key;
    struct columns *columns = &reader->samples->columns;
    for (size_t i = 0; i < columns->parameter_count; i++) {
        const int position = reader->parameters[i];
        if (strcmp(sheet_text(sheet, position), key->parameters[i]) != 0 &&
            !read_cell(reader, sheet, position, &columns->parameters[i], &key->parameters[i],
                       error))
            return false;
    }
    if (!number_parse_unsigned(sheet_text(sheet, reader->fields[SEED]), &key->seed)) {
        int64_t seed = 0;
        if (!read_count(reader, sheet, SEED, INT64_MAX, &seed, error))
            return false;
        key->seed = (uint64_t)seed;
    }
    return read_text(reader, sheet, IMPLEMENTATION, &key->implementation, error);
}

/* Finds or adds the case of the row. */
static bool read_case(struct reader *reader, struct sheet *sheet, size_t *number,
                      struct speedup_error *error)
{
    struct samples *samples = reader->samples;
    if (!read_key(reader, sheet, error) ||
        !catalogue_add(&samples->keys, &reader->key, key_size(samples), number, error))
        return false;
    if (*number < samples->case_count)
        return true;

    const char *key = catalogue_key(&samples->keys, *number);
    struct stored_case stored = {
        .implementation = reader->key.implementation,
        .parameters = (const void *)(key + offsetof(struct case_key, parameters)),
        .seed = reader->key.seed,
        .status = STATUS_SKIPPED,
        .reason = reader->empty,
        .work_per_step = NAN,
        .checked_against = reader->empty,
    };
    if (!implementation_backend(stored.implementation, &stored.backend, error))
        return false;
    buffer_add_bytes(&samples->case_storage, &stored, sizeof stored);
    if (!buffer_check(&samples->case_storage, error))
        return false;
    samples->cases = (void *)samples->case_storage.data;
    return samples->case_count++ > 0 ||
           (read_text(reader, sheet, EXPERIMENT, &samples->experiment, error) &&
            read_text(reader, sheet, WORKLOAD, &samples->workload, error));
}

/* What any row may say about its case. */
static bool read_facts(struct reader *reader, struct sheet *sheet, struct stored_case *stored,
                       struct speedup_error *error)
{
    unsigned flags = 0;
    int64_t processors = 0;
    int64_t checked_steps = 0;
    double work_per_step = NAN;
    if (!flags_parse(sheet_text(sheet, reader->fields[FLAGS]), &flags, error) ||
        !read_count(reader, sheet, PROCESSORS, INT_MAX, &processors, error) ||
        !read_count(reader, sheet, CHECKED_STEPS, INT64_MAX, &checked_steps, error) ||
        !read_amount(reader, sheet, WORK_PER_STEP, &work_per_step, error))
        return false;
    stored->flags |= flags;
    if (processors > 0)
        stored->processors = (int)processors;
    if (work_per_step > 0)
        stored->work_per_step = work_per_step;
    if (*stored->checked_against && checked_steps <= stored->checked_steps)
        return true;
    stored->checked_steps = checked_steps;
    return read_text(reader, sheet, CHECKED_AGAINST, &stored->checked_against, error);
}

static bool read_outputs(struct reader *reader, struct sheet *sheet, struct stored_case *stored,
                         struct speedup_error *error)
{
    struct arena *arena = &reader->samples->arena;
    struct columns *columns = &reader->samples->columns;
    const bool is_first = stored->sample_count == 1;
    if (is_first) {
        stored->outputs = arena_array(arena, columns->output_count, sizeof(char *), error);
        stored->output_means = arena_array(arena, columns->output_count, sizeof(double), error);
        if (!stored->outputs || !stored->output_means)
            return false;
    }
    for (size_t i = 0; i < columns->output_count; i++) {
        struct column *column = &columns->outputs[i];
        const int position = reader->outputs[i];
        if (is_first && !read_cell(reader, sheet, position, column, &stored->outputs[i], error))
            return false;
        const bool has_number =
            column_is_numeric(column) &&
            (!reader->infers_columns || sheet_is_number(sheet_text(sheet, position)));
        double value = NAN;
        if (has_number && !sheet_real(sheet, position, &value, error))
            return false;
        /* A running mean is exact while the value does not change. */
        stored->output_means[i] += (value - stored->output_means[i]) / (double)stored->sample_count;
    }
    return true;
}

static bool read_sample(struct reader *reader, struct sheet *sheet, size_t case_number,
                        struct speedup_error *error)
{
    struct samples *samples = reader->samples;
    struct sample sample = {.line = (uint32_t)sheet->row->line,
                            .case_number = (uint32_t)case_number};
    for (enum field field = STEPS; field <= SECONDS; field++)
        if (!*sheet_text(sheet, reader->fields[field]))
            return SPEEDUP_FAIL(error, "the status is ok, but %s is empty", field_names[field]);
    int64_t repetition = 0;
    if (!read_count(reader, sheet, REPETITION, INT32_MAX, &repetition, error) ||
        !read_count(reader, sheet, STEPS, INT64_MAX, &sample.steps, error) ||
        !read_amount(reader, sheet, SECONDS, &sample.seconds, error) ||
        !read_amount(reader, sheet, SETUP_SECONDS, &sample.setup_seconds, error))
        return false;
    sample.repetition = (uint32_t)repetition;
    buffer_add_bytes(&samples->sample_storage, &sample, sizeof sample);
    samples->sample_count++;
    samples->cases[case_number].sample_count++;
    return buffer_check(&samples->sample_storage, error) &&
           read_outputs(reader, sheet, &samples->cases[case_number], error);
}

static bool read_row(void *context, struct sheet *sheet, struct speedup_error *error)
{
    struct reader *reader = context;
    size_t number = 0;
    size_t status = 0;
    if (!name_require("status", sheet_text(sheet, reader->fields[STATUS]), status_names,
                      STATUS_COUNT, &status, error) ||
        !read_case(reader, sheet, &number, error))
        return false;

    struct stored_case *stored = &reader->samples->cases[number];
    if (stored->status == STATUS_SKIPPED ||
        (stored->status == STATUS_OK && status_is_failure((enum status)status))) {
        stored->status = (enum status)status;
        if (!read_text(reader, sheet, REASON, &stored->reason, error))
            return false;
    }
    return read_facts(reader, sheet, stored, error) &&
           (status != STATUS_OK || read_sample(reader, sheet, number, error));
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

static bool parse(struct buffer *bytes, const char *name, bool infers_columns,
                  const struct config *config, struct samples *samples, struct speedup_error *error)
{
    struct reader reader = {.samples = samples, .config = config, .infers_columns = infers_columns};
    struct sheet sheet = {.key_column = field_names[IMPLEMENTATION],
                          .visit_header = read_header,
                          .visit_row = read_row,
                          .context = &reader,
                          .may_be_torn = true};
    reader.empty = catalogue_intern(&samples->texts, "", error);
    samples->experiment = samples->workload = reader.empty;
    if (!reader.empty || !sheet_parse(bytes, name, &sheet, error))
        return false;
    samples->torn_line = sheet.torn_line;
    buffer_free(bytes);
    return group_samples(samples, name, error);
}

bool samples_parse(struct buffer *bytes, const char *name, const struct columns *columns,
                   struct samples *samples, struct speedup_error *error)
{
    *samples = (struct samples){0};
    if (columns)
        samples->columns = *columns;
    return parse(bytes, name, !columns, NULL, samples, error);
}

bool samples_read(const char *folder, const struct config *config, struct samples *samples,
                  struct speedup_error *error)
{
    *samples = (struct samples){0};
    const char *columns_path = path_join(&samples->arena, folder, RESULTS_COLUMNS_FILE, error);
    const char *path = path_join(&samples->arena, folder, RESULTS_SAMPLES_FILE, error);
    if (!columns_path || !path)
        return false;
    const bool has_columns = file_exists(columns_path);
    struct buffer bytes = {0};
    const bool ok =
        (!has_columns || columns_read(&samples->arena, columns_path, &samples->columns, error)) &&
        file_read(path, SAMPLES_MAX_BYTES, &bytes, error) &&
        parse(&bytes, path, !has_columns, config, samples, error);
    buffer_free(&bytes);
    return ok;
}

static const char *find_text(const struct samples *samples, const char *text)
{
    size_t number = 0;
    return catalogue_find(&samples->texts, text, strlen(text), &number)
               ? catalogue_key(&samples->texts, number)
               : NULL;
}

const struct stored_case *samples_find(const struct samples *samples, const char *implementation,
                                       const char *const *parameters, uint64_t seed)
{
    struct case_key key = {.seed = seed, .implementation = find_text(samples, implementation)};
    for (size_t i = 0; i < samples->columns.parameter_count; i++)
        key.parameters[i] = find_text(samples, parameters[i]);
    size_t number = 0;
    return catalogue_find(&samples->keys, &key, key_size(samples), &number)
               ? &samples->cases[number]
               : NULL;
}

void samples_free(struct samples *samples)
{
    arena_free(&samples->arena);
    catalogue_free(&samples->texts);
    catalogue_free(&samples->keys);
    buffer_free(&samples->case_storage);
    buffer_free(&samples->sample_storage);
    *samples = (struct samples){0};
}
