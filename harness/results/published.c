#include "results/published.h"

#include "base/file.h"
#include "base/name.h"
#include "results/legacy.h"
#include "results/sheet.h"

#include <math.h>

/* Those before DEVIATION are required, and so are their cells. */
enum field { SOURCE, HARDWARE, IMPLEMENTATION, MEASURE, VALUE, DEVIATION, NOTE, FIELD_COUNT };

static const char *const field_names[FIELD_COUNT] = {
    "source", "hardware", "implementation", "measure", "value", "deviation", "note",
};

struct reader {
    struct arena *arena;
    const struct schema *schema;
    struct published *published;
    bool is_stored;
    int positions[FIELD_COUNT + SPEEDUP_MAX_PARAMETERS]; /* the fields, then the parameters */
};

static bool read_header(void *context, struct sheet *sheet, struct speedup_error *error)
{
    struct reader *reader = context;
    const char *known[FIELD_COUNT + SPEEDUP_MAX_PARAMETERS] = {0};
    int *positions = reader->positions;
    const size_t count = FIELD_COUNT + reader->schema->parameter_count;
    /* Ours is called speedup.NAME beside a parameter NAME. In a stored file, one column may be
     * both. */
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        const char *qualified = arena_format(&sheet->arena, error, OWN_PREFIX "%s", field_names[i]);
        if (!qualified)
            return false;
        const bool is_taken = column_find(field_names[i], reader->schema->parameters,
                                          reader->schema->parameter_count) >= 0;
        known[i] = (is_taken && !reader->is_stored) || sheet_find(sheet, qualified) != SHEET_ABSENT
                       ? qualified
                       : field_names[i];
    }
    for (size_t i = FIELD_COUNT; i < count; i++)
        known[i] = reader->schema->parameters[i - FIELD_COUNT].name;
    if (!sheet_expect(sheet, known, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!sheet_locate(sheet, known[i], i < DEVIATION, &positions[i], error))
            return false;
    /* A misspelt parameter would silently match every case. */
    for (size_t column = 0; column < sheet->column_count; column++) {
        size_t i = 0;
        while (i < count && positions[i] != (int)column)
            i++;
        if (i == count && !name_require("column", sheet->names[column], known, count, &i, error))
            return false;
    }
    return true;
}

static bool copy_cell(const struct reader *reader, struct sheet *sheet, int column,
                      enum speedup_type type, const char **text, struct speedup_error *error)
{
    struct number_text scratch;
    const char *cell = NULL;
    if (!sheet_value(sheet, column, type, &scratch, &cell, error))
        return false;
    *text = arena_copy(reader->arena, cell, error);
    return *text != NULL;
}

static bool read_row(void *context, struct sheet *sheet, struct speedup_error *error)
{
    const struct reader *reader = context;
    struct published *published = reader->published;
    struct published_row row = {.deviation = NAN, .line = sheet->row->line};
    const char **texts[FIELD_COUNT] = {&row.source, &row.hardware, &row.implementation,
                                       &row.measure, [NOTE] = &row.note};
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (i < DEVIATION && !*sheet_text(sheet, reader->positions[i]))
            return SPEEDUP_FAIL(error, "%s is empty", field_names[i]);
        if (texts[i] &&
            !copy_cell(reader, sheet, reader->positions[i], SPEEDUP_TEXT, texts[i], error))
            return false;
    }
    for (size_t i = 0; i < reader->schema->parameter_count; i++)
        if (!copy_cell(reader, sheet, reader->positions[FIELD_COUNT + i],
                       reader->schema->parameters[i].type, &row.parameters[i], error))
            return false;
    if (!sheet_real(sheet, reader->positions[VALUE], &row.value, error) ||
        !sheet_real(sheet, reader->positions[DEVIATION], &row.deviation, error))
        return false;

    if (published->count == PUBLISHED_MAX_ROWS)
        return SPEEDUP_FAIL(error, "there are more than %d rows", PUBLISHED_MAX_ROWS);
    return ARENA_APPEND(reader->arena, published->rows, published->count, row, error);
}

bool published_read(struct arena *arena, const char *path, bool is_stored,
                    const struct schema *schema, struct published *published,
                    struct speedup_error *error)
{
    *published = (struct published){0};
    struct reader reader = {arena, schema, published, .is_stored = is_stored};
    struct sheet sheet = sheet_of(field_names[MEASURE], read_header, read_row, &reader);
    struct buffer bytes = {0};
    const bool ok = file_read(path, SHEET_MAX_SMALL_BYTES, &bytes, error) &&
                    (!is_stored || legacy_decode_published(&bytes, path, error)) &&
                    sheet_parse(&bytes, path, &sheet, error);
    buffer_free(&bytes);
    return ok;
}
