#include "mlp/table/grid.h"

#include "base/csv.h"
#include "base/error.h"
#include "base/number.h"

#include <ctype.h>
#include <float.h>
#include <stdlib.h>

struct reader {
    struct grid *grid;
    struct buffer trimmed;
};

static double word_cell(size_t word)
{
    const uint64_t bits = cell_bits(NAN) | word;
    double cell = 0;
    memcpy(&cell, &bits, sizeof cell);
    return cell;
}

/* Drops the spaces, no-break ones included, that quotation marks or the parser have kept. */
static const char *trim(const char *text, struct buffer *copy)
{
    static const char no_break[] = "\xc2\xa0";
    while (isspace((unsigned char)*text) || strncmp(text, no_break, 2) == 0)
        text += *text == no_break[0] ? 2 : 1;
    const char *end = text + strlen(text);
    while (end > text && (isspace((unsigned char)end[-1]) ||
                          (end - text > 1 && memcmp(end - 2, no_break, 2) == 0)))
        end -= end[-1] == no_break[1] ? 2 : 1;
    if (!*end)
        return text;
    buffer_truncate(copy, 0);
    buffer_add_bytes(copy, text, (size_t)(end - text));
    return buffer_text(copy);
}

/* As in 1,234 and -123.456, but not 0,123. */
static bool may_group_thousands(const char *text, const char *mark)
{
    text += *text == '-' || *text == '+';
    return *text != '0' && mark - text >= 1 && mark - text <= 3 && strlen(mark + 1) == 3;
}

static bool parse_number(const char *text, size_t line, struct grid_column *column, double *value)
{
    const char *mark = strpbrk(text, ".,");
    const bool has_comma = mark && *mark == ',';
    if (!(has_comma ? number_parse_decimal_comma(text, value) : number_parse_real(text, value)))
        return false;
    if (mark) {
        struct mark_use *use = has_comma ? &column->comma : &column->point;
        use->first_line = use->first_line ? use->first_line : line;
        use->is_decimal = use->is_decimal || !may_group_thousands(text, mark);
    } else {
        column->has_unmarked_number = true;
    }
    *value += 0.0; /* so that -0 and 0 are one label */
    return fabs(*value) <= FLT_MAX;
}

static bool parse_cell(struct reader *reader, const char *text, size_t line,
                       struct grid_column *column, double *cell, struct speedup_error *error)
{
    if (parse_number(text, line, column, cell))
        return true;
    const char *trimmed = trim(text, &reader->trimmed);
    if (trimmed != text && parse_number(trimmed, line, column, cell))
        return true;
    const size_t minus_sign = strlen("−");
    if (strncmp(trimmed, "−", minus_sign) == 0 && isdigit((unsigned char)trimmed[minus_sign]) &&
        parse_number(trimmed + minus_sign, line, column, cell)) {
        *cell = 0 - *cell;
        return true;
    }
    size_t word = 0;
    if (!buffer_check(&reader->trimmed, error) ||
        !hash_table_add(&reader->grid->words, trimmed, strlen(trimmed), &word, error))
        return false;
    *cell = word_cell(word);
    return true;
}

static bool make_room_for_row(struct grid *grid)
{
    if (grid->row_count < grid->row_capacity)
        return true;
    const size_t capacity = grid->row_capacity ? 2 * grid->row_capacity : 16;
    size_t *lines = realloc(grid->lines, capacity * sizeof *lines);
    if (!lines)
        return false;
    grid->lines = lines;
    for (size_t i = 0; i < grid->column_count; i++) {
        double *cells = realloc(grid->columns[i].cells, capacity * sizeof *cells);
        if (!cells)
            return false;
        grid->columns[i].cells = cells;
    }
    grid->row_capacity = capacity;
    return true;
}

static bool check_width(const struct csv_record *record, size_t width, struct speedup_error *error)
{
    if (record->count < width)
        return SPEEDUP_FAIL(error, "column %zu is missing: the row has %zu of %zu columns",
                            record->count + 1, record->count, width);
    for (size_t i = width; i < record->count; i++) {
        if (*record->fields[i])
            return SPEEDUP_FAIL(error, "column %zu is one too many: other rows have %zu columns",
                                i + 1, width);
    }
    return true;
}

static bool start_columns(struct reader *reader, const struct csv_record *record,
                          struct speedup_error *error)
{
    struct grid *grid = reader->grid;
    grid->columns = arena_array(&grid->arena, grid->layout.width, sizeof *grid->columns, error);
    if (!grid->columns)
        return false;
    grid->column_count = grid->layout.width;
    for (size_t i = 0; i < grid->column_count; i++) {
        const char *text = trim(record->fields[i], &reader->trimmed);
        grid->columns[i].number = i + 1;
        grid->columns[i].first = arena_copy(&grid->arena, text, error);
        if (!grid->columns[i].first)
            return false;
    }
    return true;
}

static bool add_row(void *context, const struct csv_record *record, struct speedup_error *error)
{
    struct reader *reader = context;
    struct grid *grid = reader->grid;
    if (!check_width(record, grid->layout.width, error) ||
        (!grid->columns && !start_columns(reader, record, error)))
        return false;
    if (!make_room_for_row(grid))
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < grid->column_count; i++) {
        struct grid_column *column = &grid->columns[i];
        if (!parse_cell(reader, record->fields[i], record->line, column,
                        &column->cells[grid->row_count], error))
            return false;
    }
    grid->lines[grid->row_count++] = record->line;
    return true;
}

bool grid_read(struct buffer *text, const char *name, struct grid *grid,
               struct speedup_error *error)
{
    *grid = (struct grid){.name = name};
    if (!layout_find(buffer_text(text), name, &grid->layout, error))
        return false;
    for (size_t i = 0; i < grid->layout.title_bytes; i++)
        text->data[i] = text->data[i] == '\n' ? '\n' : ' ';

    static const char *const missing[MISSING_WORD_COUNT] = {"", "?", "NA"};
    for (size_t i = 0, word = 0; i < MISSING_WORD_COUNT; i++) {
        if (!hash_table_add(&grid->words, missing[i], strlen(missing[i]), &word, error))
            return false;
    }

    struct reader reader = {.grid = grid};
    const bool ok =
        csv_read(text->data, text->length, grid->layout.separator, name, add_row, &reader, error);
    buffer_free(&reader.trimmed);
    return ok && (grid->row_count > 0 || SPEEDUP_FAIL(error, "%s:1: the table is empty", name));
}

void grid_keep_rows(struct grid *grid, const bool *is_kept)
{
    for (size_t i = 0; i < grid->column_count; i++) {
        double *cells = grid->columns[i].cells;
        for (size_t row = 0, kept = 0; row < grid->row_count; row++) {
            cells[kept] = cells[row];
            kept += is_kept[row];
        }
    }
    size_t kept = 0;
    for (size_t row = 0; row < grid->row_count; row++) {
        grid->lines[kept] = grid->lines[row];
        kept += is_kept[row];
    }
    grid->row_count = kept;
}

struct column_name grid_column_name(const struct grid *grid, const struct grid_column *column)
{
    struct column_name name;
    if (grid->has_header && *column->first)
        (void)snprintf(name.text, sizeof name.text, "column %zu (%s)", column->number,
                       excerpt_of(column->first).text);
    else
        (void)snprintf(name.text, sizeof name.text, "column %zu", column->number);
    return name;
}

void grid_locate(const struct grid *grid, size_t line, const struct grid_column *column,
                 struct speedup_error *error)
{
    error_prefix(error, "%s:%zu: %s: ", grid->name, line, grid_column_name(grid, column).text);
}

struct excerpt excerpt_of(const char *text)
{
    struct excerpt excerpt = {{0}};
    size_t length = strnlen(text, sizeof excerpt.text - sizeof "...");
    while (length > 0 && (text[length] & 0xc0) == 0x80)
        length--;
    for (size_t i = 0; i < length; i++)
        excerpt.text[i] = (char)(iscntrl((unsigned char)text[i]) ? ' ' : text[i]);
    if (text[length])
        memcpy(excerpt.text + length, "...", sizeof "...");
    return excerpt;
}

void grid_free(struct grid *grid)
{
    for (size_t i = 0; i < grid->column_count; i++)
        free(grid->columns[i].cells);
    free(grid->lines);
    hash_table_free(&grid->words);
    arena_free(&grid->arena);
    *grid = (struct grid){0};
}
