#include "base/csv.h"

#include "base/encoding.h"
#include "base/error.h"
#include "base/number.h"
#include "base/size.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { END_OF_TEXT = -1 };

struct reader {
    const char *text;
    size_t length, at, line;
    int separator;

    struct buffer cells; /* the record's fields, each followed by a NUL */
    const char *fields[CSV_MAX_FIELDS];
    size_t count;
    size_t record_line;
};

static int peek(const struct reader *reader)
{
    return reader->at < reader->length ? (unsigned char)reader->text[reader->at] : END_OF_TEXT;
}

static int take(struct reader *reader)
{
    const int next = peek(reader);
    reader->at += next != END_OF_TEXT;
    reader->line += next == '\n';
    return next;
}

static bool is_padding(const struct reader *reader, int character)
{
    return (character == ' ' || character == '\t') && character != reader->separator;
}

static void skip_padding(struct reader *reader)
{
    while (is_padding(reader, peek(reader)))
        reader->at++;
}

static bool ends_field(const struct reader *reader, int character)
{
    return character == reader->separator || character == '\n' || character == '\r' ||
           character == END_OF_TEXT;
}

static void read_bare(struct reader *reader)
{
    const size_t start = reader->at;
    size_t end = start;
    while (end < reader->length && !ends_field(reader, (unsigned char)reader->text[end]) &&
           reader->text[end] != '"')
        end++;
    reader->at = end;
    while (end > start && is_padding(reader, reader->text[end - 1]))
        end--;
    buffer_add_bytes(&reader->cells, reader->text + start, end - start);
}

/* From the opening quotation mark to the closing one. False if there is none. */
static bool read_quoted(struct reader *reader)
{
    take(reader);
    for (int next = take(reader); next != END_OF_TEXT; next = take(reader)) {
        if (next == '"' && peek(reader) != '"')
            return true;
        buffer_add_char(&reader->cells, (char)(next == '"' ? take(reader) : next));
    }
    return false;
}

/* Stops in front of what ends the field. */
static bool read_field(struct reader *reader, struct speedup_error *error)
{
    reader->count++;
    skip_padding(reader);
    if (peek(reader) != '"')
        read_bare(reader);
    else if (!read_quoted(reader))
        return SPEEDUP_FAIL(error, "the quotation mark in column %zu is never closed",
                            reader->count);
    buffer_add_char(&reader->cells, '\0');
    skip_padding(reader);
    return ends_field(reader, peek(reader)) ||
           SPEEDUP_FAIL(error, "column %zu has a stray quotation mark", reader->count);
}

static bool read_record(struct reader *reader, struct speedup_error *error)
{
    reader->count = 0;
    buffer_truncate(&reader->cells, 0);
    while (read_field(reader, error)) {
        if (peek(reader) != reader->separator)
            return buffer_check(&reader->cells, error);
        reader->at++;
    }
    return false;
}

static bool visit_record(struct reader *reader, csv_visitor *visit, void *context,
                         struct speedup_error *error)
{
    if (reader->count > CSV_MAX_FIELDS)
        return SPEEDUP_FAIL(error, "%zu columns are more than the limit of %d", reader->count,
                            CSV_MAX_FIELDS);
    if (reader->cells.length == reader->count)
        return true;

    const char *next = reader->cells.data;
    for (size_t i = 0; i < reader->count; i++) {
        reader->fields[i] = next;
        next += strlen(next) + 1;
    }
    const struct csv_record record = {reader->fields, reader->count, reader->record_line};
    return visit(context, &record, error);
}

bool csv_read(const char *text, size_t length, char separator, const char *name, csv_visitor *visit,
              void *context, struct speedup_error *error)
{
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return FAIL_NO_MEMORY(error);
    reader->text = text;
    reader->length = length;
    reader->separator = (unsigned char)separator;
    reader->line = reader->record_line = 1;

    bool ok = true;
    while (ok && reader->at < length) {
        ok = (read_record(reader, error) && visit_record(reader, visit, context, error)) ||
             FAIL_WITHIN(error, "%s:%zu: ", name, reader->record_line);
        reader->record_line = reader->line + 1;
        take(reader);
    }
    buffer_free(&reader->cells);
    free(reader);
    return ok;
}

static bool needs_guard(const char *text)
{
    return *text && strchr("=+-@'\t\r", *text);
}

void csv_add_text(struct buffer *row, const char *text)
{
    const size_t length = strlen(text);
    const bool is_padded = length > 0 && (text[0] == ' ' || text[length - 1] == ' ');
    const bool needs_quotes = is_padded || strpbrk(text, ",;\"\t\r\n");
    if (needs_quotes)
        buffer_add_char(row, '"');
    if (needs_guard(text))
        buffer_add_char(row, '\'');
    for (const char *next = text; *next;) {
        size_t bytes = 0;
        while (next[bytes] && next[bytes] != '"' && !(next[bytes] & 0x80))
            bytes++;
        bytes = bytes > 0 ? bytes : encoding_sequence_length(next);
        if (*next == '"')
            buffer_add_char(row, '"');
        buffer_add_bytes(row, bytes > 0 ? next : "?", larger(bytes, 1));
        next += larger(bytes, 1);
    }
    buffer_add(row, needs_quotes ? "\"," : ",");
}

void csv_add_integer(struct buffer *row, int64_t value)
{
    buffer_format(row, "%" PRId64 ",", value);
}

void csv_add_real(struct buffer *row, double value)
{
    if (isfinite(value))
        buffer_add(row, number_exact(value).text);
    buffer_add_char(row, ',');
}

void csv_add_text_or_number(struct buffer *row, const char *cell)
{
    double number = 0;
    if (*cell == '-' && number_parse_real(cell, &number))
        buffer_format(row, "%s,", cell);
    else
        csv_add_text(row, cell);
}

void csv_add_integer_if(struct buffer *row, bool applies, int64_t value)
{
    if (applies)
        csv_add_integer(row, value);
    else
        buffer_add_char(row, ',');
}

void csv_add_rounded(struct buffer *row, double value)
{
    char text[32] = ",";
    if (isfinite(value))
        (void)snprintf(text, sizeof text, "%.10g,", value);
    buffer_add(row, text);
}

void csv_end_row(struct buffer *row)
{
    if (row->length > 0)
        row->data[row->length - 1] = '\n';
}

const char *csv_unguard(const char *cell)
{
    return cell[0] == '\'' && needs_guard(cell + 1) ? cell + 1 : cell;
}
