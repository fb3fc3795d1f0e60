#include "results/profiles.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/name.h"
#include "model/cell.h"
#include "results/ownership.h"
#include "results/sample_row.h"
#include "results/sheet.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { KIND_RUN = SITE_KIND_COUNT };
static const char *const kind_names[] = {"region", "mpi_call", "kernel", "copy", "run"};

/* What a row holds: a profile, or one of its sites. */
struct row {
    int64_t round, copies;
    const char *kind;
    struct profile run;
    struct site site;
};

enum { NOWHERE = -1 };
#define AT(member) (int)offsetof(struct row, member)

/* The columns after the case's, and where a run's row and a site's row keep them. */
static const struct field {
    const char *name;
    enum cell_type type;
    int in_run, in_site;
} fields[] = {
    {"round", CELL_COUNT, AT(round), AT(round)},
    {"copies", CELL_COUNT, AT(copies), AT(copies)},
    {"kind", CELL_TEXT, AT(kind), AT(kind)},
    {"name", CELL_TEXT, NOWHERE, AT(site.name)},
    {"source", CELL_TEXT, NOWHERE, AT(site.source)},
    {"calls", CELL_AMOUNT, NOWHERE, AT(site.calls)},
    {"steps", CELL_COUNT, AT(run.steps), NOWHERE},
    {"seconds", CELL_AMOUNT, AT(run.seconds), AT(site.seconds)},
    {"timed_seconds", CELL_AMOUNT, AT(run.timed_seconds), NOWHERE},
    {"cpu_seconds", CELL_AMOUNT, AT(run.cpu_seconds), NOWHERE},
#define SPENT(activity) CELL_AMOUNT, AT(run.spent[activity]), AT(site.spent[activity])
    {"work_seconds", SPENT(ACTIVITY_WORK)},
    {"serial_seconds", SPENT(ACTIVITY_SERIAL)},
    {"imbalance_seconds", SPENT(ACTIVITY_IMBALANCE)},
    {"overhead_seconds", SPENT(ACTIVITY_OVERHEAD)},
    {"communication_seconds", SPENT(ACTIVITY_COMMUNICATION)},
    {"kernel_seconds", CELL_AMOUNT, AT(run.kernel_seconds), NOWHERE},
    {"copy_seconds", CELL_AMOUNT, AT(run.copy_seconds), NOWHERE},
    {"bytes", CELL_AMOUNT, NOWHERE, AT(site.bytes)},
    {"blocks_used", CELL_AMOUNT, NOWHERE, AT(site.blocks)},
    {"threads_used", CELL_AMOUNT, NOWHERE, AT(site.threads)},
    {"registers", CELL_AMOUNT, NOWHERE, AT(site.registers)},
    {"runtime_calls", CELL_AMOUNT, NOWHERE, AT(site.runtime_calls)},
    {"disturbance", CELL_AMOUNT, AT(run.disturbance), NOWHERE},
    {"reason", CELL_TEXT, AT(run.reason), NOWHERE},
};

enum { FIELD_KIND = 2, FIELD_COUNT = SPEEDUP_COUNT(fields) };

/* NULL if this kind of row lacks the field. */
static void *cell_of(struct row *row, size_t kind, const struct field *field)
{
    const int offset = kind == KIND_RUN ? field->in_run : field->in_site;
    return offset == NOWHERE ? NULL : (char *)row + offset;
}

/* By a parameter. The workload's outputs are not in the file. */
static bool is_taken(const struct schema *schema, const struct field *field)
{
    return column_find(field->name, schema->parameters, schema->parameter_count) >= 0;
}

/* ---- Writing --------------------------------------------------------------------------------- */

static void add_case_names(const struct schema *schema, struct buffer *text)
{
    csv_add_text(text, schema_name(schema, COLUMN_IMPLEMENTATION));
    for (size_t i = 0; i < schema->parameter_count; i++)
        csv_add_text(text, schema->parameters[i].name);
    csv_add_text(text, schema_name(schema, COLUMN_SEED));
    csv_add_text(text, schema_name(schema, COLUMN_PROCESSORS));
}

static void add_case(const struct schema *schema, const struct stored_case *stored,
                     struct buffer *text)
{
    csv_add_text(text, stored->implementation);
    for (size_t i = 0; i < schema->parameter_count; i++)
        csv_add_text_or_number(text, stored->parameters[i]);
    buffer_format(text, "%" PRIu64 ",", stored->seed);
    csv_add_integer_if(text, stored->processors > 0, stored->processors);
}

void profiles_format_header(const struct schema *schema, struct buffer *text)
{
    add_case_names(schema, text);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        header_add_name(text, fields[i].name, "", is_taken(schema, &fields[i]));
    csv_end_row(text);
}

static void format_row(const struct schema *schema, const struct stored_case *stored,
                       struct row *row, size_t kind, struct buffer *text)
{
    const size_t start = text->length;
    row->kind = kind_names[kind];
    add_case(schema, stored, text);
    for (const struct field *field = fields; field < fields + FIELD_COUNT; field++) {
        const void *cell = cell_of(row, kind, field);
        if (!cell)
            csv_add_text(text, "");
        else if (field->type == CELL_TEXT)
            csv_add_text(text, *(const char *const *)cell ? *(const char *const *)cell : "");
        else if (field->type == CELL_COUNT)
            csv_add_integer_if(text, *(const int64_t *)cell >= 0, *(const int64_t *)cell);
        else /* a difference of two clocks may fall just below 0 */
            csv_add_rounded(text, *(const double *)cell < 1e-15 ? 0 : *(const double *)cell);
    }
    text_flatten(text, start);
    csv_end_row(text);
}

void profiles_format(const struct schema *schema, const struct stored_case *stored,
                     const struct profile *profile, struct buffer *rows)
{
    struct row row = {profile->round, profile->copies, .run = *profile};
    format_row(schema, stored, &row, KIND_RUN, rows);
    for (size_t i = 0; i < profile->site_count; i++) {
        row.site = profile->sites[i];
        format_row(schema, stored, &row, row.site.kind, rows);
    }
}

bool profiles_append(const char *folder, const struct schema *schema, const struct buffer *rows,
                     struct speedup_error *error)
{
    const struct path path = path_in(folder, RESULTS_PROFILES_FILE);
    struct buffer header = {0};
    struct buffer text = {0};
    profiles_format_header(schema, &header);
    buffer_add(&text, buffer_text(&header));
    bool ok =
        buffer_check(rows, error) && buffer_check(&header, error) &&
        ownership_check_file(folder, RESULTS_PROFILES_FILE, error) &&
        (!file_exists(path.text) || encoding_read_file(path.text, SAMPLES_MAX_BYTES, &text, error));
    if (ok && strncmp(buffer_text(&text), buffer_text(&header), header.length) != 0)
        ok = SPEEDUP_FAIL(error, "%s:1: the header is not as the run wrote it", path.text);
    if (ok && text.data[text.length - 1] != '\n')
        buffer_add_char(&text, '\n');
    buffer_add(&text, buffer_text(rows));
    ok = ok && file_write(path.text, &text, error);
    buffer_free(&text);
    buffer_free(&header);
    return ok;
}

/* ---- Reading --------------------------------------------------------------------------------- */

/* The columns that are read, in this order. */
enum { IMPLEMENTATION = FIELD_COUNT, SEED, PARAMETERS };

struct reader {
    struct stored_profiles *profiles;
    int columns[PARAMETERS + SPEEDUP_MAX_PARAMETERS];
};

static bool read_header(void *context, struct sheet *sheet, struct speedup_error *error)
{
    struct reader *reader = context;
    const struct schema *schema = &reader->profiles->samples->schema;
    const size_t count = PARAMETERS + schema->parameter_count;
    const char *names[SPEEDUP_COUNT(reader->columns)] = {
        [IMPLEMENTATION] = own_columns[COLUMN_IMPLEMENTATION].name,
        [SEED] = own_columns[COLUMN_SEED].name};
    for (size_t i = 0; i < schema->parameter_count; i++)
        names[PARAMETERS + i] = schema->parameters[i].name;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        names[i] = arena_format(&sheet->arena, error, "%s%s",
                                is_taken(schema, &fields[i]) ? OWN_PREFIX : "", fields[i].name);
        if (!names[i])
            return false;
    }
    bool ok = sheet_expect(sheet, names, count, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = sheet_locate(sheet, names[i], true, &reader->columns[i], error);
    return ok;
}

/* Sets `stored` to NULL if the samples lack the row's case. */
static bool read_case(const struct reader *reader, struct sheet *sheet,
                      const struct stored_case **stored, struct speedup_error *error)
{
    const struct samples *samples = reader->profiles->samples;
    const struct schema *schema = &samples->schema;
    struct number_text numbers[SPEEDUP_MAX_PARAMETERS];
    const char *cells[SPEEDUP_MAX_PARAMETERS];
    for (size_t i = 0; i < schema->parameter_count; i++) {
        cells[i] = sheet_text(sheet, reader->columns[PARAMETERS + i]);
        if (!number_is_padded(cells[i]) &&
            !sheet_value(sheet, reader->columns[PARAMETERS + i], schema->parameters[i].type,
                         &numbers[i], &cells[i], error))
            return false;
    }
    uint64_t seed = 0;
    if (!number_parse_unsigned(sheet_text(sheet, reader->columns[SEED]), &seed) &&
        !sheet_count(sheet, reader->columns[SEED], INT64_MAX, (int64_t *)&seed, error))
        return false;
    const char *implementation = sheet_text(sheet, reader->columns[IMPLEMENTATION]);
    *stored = samples_find(samples,
                           case_key_of_cells(schema, ALL_PARAMETERS, implementation, cells, seed));
    return true;
}

static bool read_cell(const struct reader *reader, struct sheet *sheet, size_t field, void *cell,
                      struct speedup_error *error)
{
    const int column = reader->columns[field];
    const char *text = sheet_text(sheet, column);
    if (fields[field].type == CELL_TEXT) {
        *(const char **)cell = hash_table_intern(&reader->profiles->texts, text, error);
        return *(const char **)cell != NULL;
    }
    if (fields[field].type == CELL_COUNT) {
        *(int64_t *)cell = -1;
        return !*text || sheet_count(sheet, column, INT64_MAX, cell, error);
    }
    *(double *)cell = NAN;
    return !*text || sheet_amount(sheet, column, cell, error);
}

static bool add_row(struct arena *arena, struct case_profiles *profiles, struct row *row,
                    size_t kind, struct speedup_error *error)
{
    if (row->round < 1 || row->copies < 0 || row->copies > INT_MAX)
        return SPEEDUP_FAIL(error, "a row needs a round from 1, and a number of copies from 0");
    struct profile *run = NULL;
    for (size_t i = 0; i < profiles->count; i++)
        if (profiles->items[i].round == row->round && profiles->items[i].copies == row->copies)
            run = &profiles->items[i];
    if (kind != KIND_RUN) {
        row->site.kind = (enum site_kind)kind;
        return run ? ARENA_APPEND(arena, run->sites, run->site_count, row->site, error)
                   : SPEEDUP_FAIL(error, "this %s comes before the row of its run", row->kind);
    }
    row->run.round = row->round;
    row->run.copies = (int)row->copies;
    return run ? SPEEDUP_FAIL(error, "round %" PRId64 " of this case appears twice", row->round)
               : ARENA_APPEND(arena, profiles->items, profiles->count, row->run, error);
}

static bool read_row(void *context, struct sheet *sheet, struct speedup_error *error)
{
    const struct reader *reader = context;
    struct stored_profiles *profiles = reader->profiles;
    const struct stored_case *stored = NULL;
    struct row row = {0};
    size_t kind = 0;
    bool ok = read_case(reader, sheet, &stored, error) &&
              name_require("kind", sheet_text(sheet, reader->columns[FIELD_KIND]), kind_names,
                           SPEEDUP_COUNT(kind_names), &kind, error);
    for (size_t i = 0; ok && i < FIELD_COUNT; i++) {
        void *cell = cell_of(&row, kind, &fields[i]);
        ok = !cell || read_cell(reader, sheet, i, cell, error);
    }
    return ok && (!stored ||
                  add_row(&profiles->texts.arena,
                          &profiles->cases[stored - profiles->samples->cases], &row, kind, error));
}

bool profiles_parse(struct buffer *bytes, const char *name, const struct samples *samples,
                    struct stored_profiles *profiles, struct speedup_error *error)
{
    *profiles = (struct stored_profiles){.samples = samples};
    profiles->cases =
        arena_array(&profiles->texts.arena, samples->case_count, sizeof *profiles->cases, error);
    struct reader reader = {.profiles = profiles};
    struct sheet sheet =
        sheet_of(own_columns[COLUMN_IMPLEMENTATION].name, read_header, read_row, &reader);
    return profiles->cases && sheet_parse(bytes, name, &sheet, error);
}

bool profiles_load(const char *path, const struct samples *samples,
                   struct stored_profiles *profiles, struct speedup_error *error)
{
    *profiles = (struct stored_profiles){.samples = samples};
    struct buffer bytes = {0};
    const bool ok = file_read(path, SAMPLES_MAX_BYTES, &bytes, error) &&
                    profiles_parse(&bytes, path, samples, profiles, error);
    buffer_free(&bytes);
    return ok;
}

bool profiles_read(const char *folder, const struct samples *samples,
                   struct stored_profiles *profiles, struct speedup_error *error)
{
    *profiles = (struct stored_profiles){.samples = samples};
    return !ownership_has_file(folder, RESULTS_PROFILES_FILE) ||
           profiles_load(path_in(folder, RESULTS_PROFILES_FILE).text, samples, profiles, error);
}

void profiles_free(struct stored_profiles *profiles)
{
    hash_table_free(&profiles->texts);
    *profiles = (struct stored_profiles){0};
}
