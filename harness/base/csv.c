#include "base/csv.h"

#include "base/error.h"
#include "base/number.h"

#include <csv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct reader {
    csv_visitor *visit;
    void *context;
    struct speedup_error *error;
    bool failed;

    struct buffer cells; /* the record's fields, each followed by a NUL */
    const char *fields[CSV_MAX_FIELDS];
    size_t count;
    size_t line, record_line;
};

static void end_field(void *bytes, size_t length, void *context)
{
    struct reader *reader = context;
    buffer_add_bytes(&reader->cells, bytes, length);
    buffer_add_char(&reader->cells, '\0');
    reader->count++;
}

static bool visit_record(struct reader *reader)
{
    if (!buffer_check(&reader->cells, reader->error))
        return false;
    if (reader->count > CSV_MAX_FIELDS)
        return SPEEDUP_FAIL(reader->error, "%zu columns are more than the limit of %d",
                            reader->count, CSV_MAX_FIELDS);
    if (reader->cells.length == reader->count)
        return true;

    const char *next = reader->cells.data;
    for (size_t i = 0; i < reader->count; i++) {
        reader->fields[i] = next;
        next += strlen(next) + 1;
    }
    const struct csv_record record = {reader->fields, reader->count, reader->record_line};
    return reader->visit(reader->context, &record, reader->error);
}

static void end_record(int terminator, void *context)
{
    (void)terminator;
    struct reader *reader = context;
    reader->failed = reader->failed || !visit_record(reader);
    if (!reader->failed)
        reader->record_line = reader->line + 1;
    reader->count = 0;
    buffer_truncate(&reader->cells, 0);
}

/* libcsv counts no lines, so it is fed one at a time. */
static bool feed_lines(struct csv_parser *parser, struct reader *reader, const char *text,
                       size_t length)
{
    for (size_t at = 0; at < length && !reader->failed;) {
        const char *newline = memchr(text + at, '\n', length - at);
        const size_t size = newline ? (size_t)(newline - text) + 1 - at : length - at;
        reader->line++;
        if (csv_parse(parser, text + at, size, end_field, end_record, reader) != size)
            return csv_error(parser) == CSV_EPARSE
                       ? SPEEDUP_FAIL(reader->error, "column %zu has a stray quotation mark",
                                      reader->count + 1)
                       : FAIL_NO_MEMORY(reader->error);
        at += size;
    }
    if (!reader->failed && csv_fini(parser, end_field, end_record, reader) != 0)
        return SPEEDUP_FAIL(reader->error, "the quotation mark in column %zu is never closed",
                            reader->count + 1);
    return !reader->failed;
}

bool csv_read(const char *text, size_t length, char separator, const char *name, csv_visitor *visit,
              void *context, struct speedup_error *error)
{
    struct csv_parser parser;
    struct reader *reader = calloc(1, sizeof *reader);
    if (!reader || csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL) != 0) {
        free(reader);
        return FAIL_NO_MEMORY(error);
    }
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, 1 << 16);
    reader->visit = visit;
    reader->context = context;
    reader->error = error;
    reader->record_line = 1;

    const bool ok = feed_lines(&parser, reader, text, length) ||
                    FAIL_WITHIN(error, "%s:%zu: ", name, reader->record_line);
    csv_free(&parser);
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
    for (const char *next = text; *next; next++) {
        if (*next == '"')
            buffer_add_char(row, '"');
        buffer_add_char(row, *next);
    }
    buffer_add(row, needs_quotes ? "\"," : ",");
}

void csv_add_integer(struct buffer *row, int64_t value)
{
    buffer_format(row, "%" PRId64 ",", value);
}

void csv_add_real(struct buffer *row, double value)
{
    buffer_format(row, "%s,", isfinite(value) ? number_exact(value).text : "");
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
