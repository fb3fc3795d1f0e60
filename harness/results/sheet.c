#include "results/sheet.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/name.h"
#include "base/time_unit.h"
#include "results/legacy.h"
#include "results/sample_row.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_TITLE_LINES = 20 };

struct layout {
    char separator;
    size_t header_line, cell_count;
};

/* The cells that begin on a line; 0 if it ends inside quotes. */
static size_t count_cells(const char *line, char separator)
{
    size_t count = 1;
    bool is_quoted = false;
    for (; *line && *line != '\n'; line++) {
        is_quoted ^= *line == '"';
        count += *line == separator && !is_quoted;
    }
    return is_quoted ? 0 : count;
}

static bool has_cell(const char *line, char separator, const char *name)
{
    const size_t length = strlen(name);
    const char ends[] = {separator, '\n', '\0'};
    for (;; line++) {
        line += strspn(line, " \"");
        if (strncasecmp(line, name, length) == 0 &&
            strchr(ends, line[length + strspn(line + length, " \"")]))
            return true;
        line += strcspn(line, ends);
        if (*line != separator)
            return false;
    }
}

static bool find_header(const char *text, const char *key_column, struct layout *layout)
{
    *layout = (struct layout){.cell_count = 1};
    for (size_t line = 1; line <= MAX_TITLE_LINES && *text; line++) {
        for (const char *separator = ",;\t"; *separator; separator++) {
            const size_t count = count_cells(text, *separator);
            if (count > layout->cell_count && has_cell(text, *separator, key_column))
                *layout = (struct layout){*separator, line, count};
        }
        if (layout->separator)
            return true;
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    return false;
}

struct line_contents {
    size_t words, numbers;
};

static struct line_contents read_line(const char *line, char separator)
{
    const char ends[] = {separator, '\n', '\0'};
    struct line_contents contents = {0};
    for (;; line++) {
        line += strspn(line, " \"");
        const size_t length = strcspn(line, ends);
        const char *rest = line + strspn(line, "0123456789.,:eE+-");
        rest = rest < line + length ? rest : line + length;
        /* `4 threads` is a heading, and `4 ms` is not. */
        const bool is_number =
            isdigit((unsigned char)line[*line == '-' || *line == '.']) &&
            (!isalpha((unsigned char)rest[*rest == ' ']) || time_unit_scan(&rest));
        if (length > 0)
            ++*(is_number ? &contents.numbers : &contents.words);
        line += length;
        if (*line != separator)
            return contents;
    }
}

/* Of lines that are equally full, the last is the header and the others are its title. */
static bool guess_header(const char *text, struct layout *layout)
{
    size_t most = 1;
    *layout = (struct layout){0};
    for (size_t line = 1; line <= MAX_TITLE_LINES && *text; line++) {
        if (most > 1 && count_cells(text, layout->separator) >= layout->cell_count &&
            read_line(text, layout->separator).numbers > 0)
            break;
        for (const char *separator = "\t;,"; *separator; separator++) {
            const struct line_contents contents = read_line(text, *separator);
            const bool is_lower = line > layout->header_line && most > 1;
            if (contents.numbers == 0 && contents.words + is_lower > most) {
                most = contents.words;
                *layout = (struct layout){*separator, line, count_cells(text, *separator)};
            }
        }
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    return layout->separator;
}

/* Beside commas or tabs, "1,250" is as likely a thousand as one; so is 1.250 beside semicolons. */
static bool require_clear_mark(const struct sheet *sheet, char separator, const char *name,
                               struct speedup_error *error)
{
    const struct sheet_mark *mark = &sheet->marks[separator != ';'];
    return !mark->is_used || mark->is_certain ||
           SPEEDUP_FAIL(error,
                        "%s:%zu: the '%c' in a number could set off decimals or thousands; save "
                        "the table with decimal points, commas between columns and no thousands "
                        "separators",
                        name, mark->doubtful_line, separator == ';' ? '.' : ',');
}

/* Half of a character at the very end would have the whole file refused. */
static void drop_torn_character(struct buffer *bytes)
{
    for (size_t back = 1; back < 4 && back <= bytes->length; back++) {
        const char *start = bytes->data + bytes->length - back;
        if ((*start & 0xc0) == 0x80)
            continue;
        if (encoding_sequence_length(start) == 0)
            buffer_truncate(bytes, bytes->length - back);
        return;
    }
}

static void drop_torn_row(struct buffer *text, const struct layout *layout, struct sheet *sheet)
{
    const char *line_end = memrchr(text->data, '\n', text->length);
    if (!line_end || line_end[1 + strspn(line_end + 1, " \x1a")] == '\0' ||
        count_cells(line_end + 1, layout->separator) >= layout->cell_count)
        return;
    buffer_truncate(text, (size_t)(line_end + 1 - text->data));
    sheet->torn_line = 1;
    for (const char *next = text->data; (next = strchr(next, '\n')); next++)
        sheet->torn_line++;
}

static bool find_fields(struct sheet *sheet, struct speedup_error *error)
{
    bool ok = sheet_expect(sheet, sheet->fields, sheet->field_count, error);
    for (size_t i = 0; ok && i < sheet->field_count; i++)
        ok = sheet_locate(sheet, sheet->fields[i], i < sheet->required_count, &sheet->positions[i],
                          error);
    sheet->names = (const char **)sheet->fields;
    return ok;
}

static bool read_header(struct sheet *sheet, const struct csv_record *record,
                        struct speedup_error *error)
{
    size_t count = record->count;
    while (!*record->fields[count - 1])
        count--;
    sheet->names = arena_array(&sheet->arena, count, sizeof *sheet->names, error);
    if (!sheet->names)
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *name = csv_unguard(record->fields[i]);
        if (*name && name_find(name, sheet->names, i) >= 0)
            return SPEEDUP_FAIL(error, "the column '%.200s' appears twice", name);
        sheet->names[i] = arena_copy(&sheet->arena, name, error);
        if (!sheet->names[i])
            return false;
    }
    sheet->column_count = count;
    return sheet->fields ? find_fields(sheet, error)
                         : sheet->visit_header(sheet->context, sheet, error);
}

struct sheet_reading {
    struct sheet *sheet;
    size_t header_line;
};

static bool visit_record(void *context, const struct csv_record *record,
                         struct speedup_error *error)
{
    const struct sheet_reading *reading = context;
    struct sheet *sheet = reading->sheet;
    if (record->line < reading->header_line)
        return true;
    if (!sheet->names)
        return read_header(sheet, record, error);

    size_t count = record->count;
    while (count > sheet->column_count && !*record->fields[count - 1])
        count--;
    if (count != sheet->column_count)
        return SPEEDUP_FAIL(error, "the row has %zu cells, but the header has %zu", count,
                            sheet->column_count);
    sheet->row = record;
    return sheet->visit_row(sheet->context, sheet, error);
}

bool sheet_parse(struct buffer *bytes, const char *name, struct sheet *sheet,
                 struct speedup_error *error)
{
    if (sheet->may_be_torn)
        drop_torn_character(bytes);
    if (!encoding_normalise(bytes, name, error))
        return false;
    struct layout layout;
    bool ok = true;
    if (sheet->key_column ? find_header(buffer_text(bytes), sheet->key_column, &layout)
                          : guess_header(buffer_text(bytes), &layout)) {
        if (sheet->may_be_torn)
            drop_torn_row(bytes, &layout, sheet);
        sheet->title = bytes->data;
        sheet->title_length = 0;
        for (size_t line = 1; line < layout.header_line; line++)
            sheet->title_length += strcspn(sheet->title + sheet->title_length, "\n") + 1;
        struct sheet_reading reading = {sheet, layout.header_line};
        ok = csv_read(bytes->data, bytes->length, layout.separator, name, visit_record, &reading,
                      error) &&
             (sheet->key_column || require_clear_mark(sheet, layout.separator, name, error));
    }
    if (ok && !sheet->names && !sheet->key_column)
        ok = SPEEDUP_FAIL(error,
                          "%s:1: there is no header that names the columns in words, as "
                          "'threads,time' and 'size,1 thread,2 threads' do",
                          name);
    if (ok && !sheet->names)
        ok = SPEEDUP_FAIL(error, "%s:1: there is no header with a column '%s'", name,
                          sheet->key_column);
    arena_free(&sheet->arena);
    sheet->names = NULL;
    sheet->row = NULL;
    return ok;
}

bool sheet_read(const char *path, struct sheet *sheet, struct speedup_error *error)
{
    struct buffer bytes = {0};
    const bool ok = file_read(path, SHEET_MAX_SMALL_BYTES, &bytes, error) &&
                    legacy_decode(&bytes, path, error) && sheet_parse(&bytes, path, sheet, error);
    buffer_free(&bytes);
    return ok;
}

static const char *skip_separators(const char *text)
{
    static const char no_break_space[] = "\xc2\xa0";
    text += strspn(text, " \t_-.");
    while (strncmp(text, no_break_space, 2) == 0)
        text += 2 + strspn(text + 2, " \t_-.");
    return text;
}

static bool is_retyped(const char *cell, const char *name)
{
    for (;; cell++, name++) {
        cell = skip_separators(cell);
        name = skip_separators(name);
        if (!*cell || tolower((unsigned char)*cell) != tolower((unsigned char)*name))
            return !*cell && !*name;
    }
}

/* The first of `texts` that is `wanted` retyped, and is not among `taken`; or -1. */
static int find_retyped(const char *wanted, const char *const *texts, size_t count,
                        const char *const *taken, size_t taken_count)
{
    for (size_t i = 0; i < count; i++)
        if (*texts[i] && is_retyped(texts[i], wanted) &&
            name_find(texts[i], taken, taken_count) < 0)
            return (int)i;
    return -1;
}

bool sheet_expect(struct sheet *sheet, const char *const *names, size_t count,
                  struct speedup_error *error)
{
    const char **cells = sheet->names;
    const size_t width = sheet->column_count;
    for (const char *const *name = names; name < names + count; name++) {
        const int column = find_retyped(*name, cells, width, names, count);
        if (column < 0 || sheet_find(sheet, *name) != SHEET_ABSENT)
            continue;
        const char *typed = cells[column];
        cells[column] = *name;
        const int twin = find_retyped(*name, cells, width, names, count);
        if (twin >= 0)
            return SPEEDUP_FAIL(
                error, "both '%.200s' and '%.200s' could be the column '%.200s'; rename one", typed,
                cells[twin], *name);
        const int rival = find_retyped(typed, names, count, cells, width);
        if (rival >= 0)
            return SPEEDUP_FAIL(
                error, "the column '%.200s' could be '%.200s' or '%.200s'; spell it as one of them",
                typed, *name, names[rival]);
    }
    return true;
}

int sheet_find(const struct sheet *sheet, const char *name)
{
    const int column = name_find(name, sheet->names, sheet->column_count);
    return column < 0 ? SHEET_ABSENT : column;
}

int sheet_find_any_case(const struct sheet *sheet, const char *name)
{
    int column = sheet_find(sheet, name);
    for (size_t i = 0; column == SHEET_ABSENT && i < sheet->column_count; i++)
        column = strcasecmp(sheet->names[i], name) == 0 ? (int)i : column;
    return column;
}

bool sheet_locate(const struct sheet *sheet, const char *name, bool is_required, int *column,
                  struct speedup_error *error)
{
    *column = sheet_find(sheet, name);
    return *column != SHEET_ABSENT || !is_required ||
           SPEEDUP_FAIL(error, "the column '%s' is missing", name);
}

const char *sheet_text(const struct sheet *sheet, int column)
{
    column = sheet->fields ? sheet->positions[column] : column;
    return column == SHEET_ABSENT ? "" : csv_unguard(sheet->row->fields[column]);
}

bool sheet_is_number(const char *text)
{
    double value = 0;
    return number_parse_real(text, &value) || number_parse_decimal_comma(text, &value);
}

/* As "1,000" or "12.500", which could be a whole number with its thousands set off. */
static bool looks_grouped(const char *text)
{
    const size_t before = strspn(text, "0123456789");
    return *text != '0' && before >= 1 && before <= 3 && strlen(text) == before + 4 &&
           strspn(text + before + 1, "0123456789") == 3;
}

bool sheet_real(struct sheet *sheet, int column, double *value, struct speedup_error *error)
{
    const char *text = sheet_text(sheet, column);
    return !*text || sheet_number(sheet, column, text, value, error);
}

bool sheet_number(struct sheet *sheet, int column, const char *text, double *value,
                  struct speedup_error *error)
{
    const char mark = text[strcspn(text, ".,")];
    if (!(mark == ',' ? number_parse_decimal_comma(text, value) : number_parse_real(text, value)))
        return SPEEDUP_FAIL(error, "%s must be a number, not '%.200s'", sheet->names[column], text);

    if (!mark)
        return true;

    /* Such a number is a decimal only while the file uses no other mark. */
    struct sheet_mark *own = &sheet->marks[mark == ','];
    const struct sheet_mark *other = &sheet->marks[mark != ','];
    own->is_used = true;
    own->is_certain = own->is_certain || !looks_grouped(text);
    if (own->doubtful_line == 0 && looks_grouped(text))
        own->doubtful_line = sheet->row->line;
    const size_t doubtful = own->doubtful_line ? own->doubtful_line : other->doubtful_line;
    return !other->is_used || doubtful == 0 ||
           SPEEDUP_FAIL(
               error,
               "the file has both decimal marks, so a number on line %zu could be a thousand times "
               "larger; save it with one mark and without thousands separators",
               doubtful);
}

bool sheet_integer(struct sheet *sheet, int column, int64_t *value, struct speedup_error *error)
{
    const char *text = sheet_text(sheet, column);
    if (!*text || number_parse_integer(text, value))
        return true;
    double real = 0;
    if (!sheet_real(sheet, column, &real, error))
        return false;
    if (real != floor(real) || fabs(real) >= 0x1p63)
        return SPEEDUP_FAIL(error, "%s must be a whole number, not '%.200s'", sheet->names[column],
                            text);
    *value = (int64_t)real;
    return true;
}

bool sheet_count(struct sheet *sheet, int column, int64_t maximum, int64_t *value,
                 struct speedup_error *error)
{
    return sheet_integer(sheet, column, value, error) &&
           ((*value >= 0 && *value <= maximum) ||
            SPEEDUP_FAIL(error, "%s must be from 0 to %" PRId64 ", not %" PRId64,
                         sheet->names[column], maximum, *value));
}

bool sheet_amount(struct sheet *sheet, int column, double *value, struct speedup_error *error)
{
    return sheet_real(sheet, column, value, error) &&
           (sample_amount_is_valid(*value) ||
            SPEEDUP_FAIL(error, "%s cannot be %g", sheet->names[column], *value));
}

static bool read_boolean(const struct sheet *sheet, int column, const char **text,
                         struct speedup_error *error)
{
    /* Spreadsheets translate the two words. */
    static const char *const words[] = {
        "false", "true", "0",     "1",          "falsch", "wahr",      "faux", "vrai",
        "falso", "vero", "falso", "verdadeiro", "falso",  "verdadero", "no",   "yes"};
    for (size_t i = 0; i < SPEEDUP_COUNT(words); i++) {
        if (strcasecmp(*text, words[i]) == 0) {
            *text = words[i % 2];
            return true;
        }
    }
    return SPEEDUP_FAIL(error, "%s must be true or false, not '%.200s'", sheet->names[column],
                        *text);
}

bool sheet_value(struct sheet *sheet, int column, enum speedup_type type,
                 struct number_text *scratch, const char **text, struct speedup_error *error)
{
    *text = sheet_text(sheet, column);
    if (!**text || type == SPEEDUP_TEXT || type == SPEEDUP_PATH)
        return true;
    if (type == SPEEDUP_BOOLEAN)
        return read_boolean(sheet, column, text, error);

    *text = scratch->text;
    if (type == SPEEDUP_INTEGER) {
        int64_t integer = 0;
        const bool ok = sheet_integer(sheet, column, &integer, error);
        (void)snprintf(scratch->text, sizeof scratch->text, "%" PRId64, integer);
        return ok;
    }
    double real = 0;
    if (!sheet_real(sheet, column, &real, error))
        return false;
    *scratch = number_exact(real);
    return true;
}
