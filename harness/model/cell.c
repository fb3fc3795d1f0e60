#include "model/cell.h"

#include "base/csv.h"
#include "base/encoding.h"
#include "base/number.h"
#include "model/schema.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* A value is part of the plug-in interface and cannot grow, so the mark is kept in the member that
 * its type leaves unused. */
static const int64_t spelling_mark = -0x5be11ed;

void value_keep_spelling(enum speedup_type type, struct speedup_value *value)
{
    if (!value->is_set || !number_is_padded(value->text))
        return;
    if (type == SPEEDUP_REAL)
        value->integer = spelling_mark;
    else if (type == SPEEDUP_INTEGER)
        value->real = (double)spelling_mark;
}

static bool keeps_spelling(enum speedup_type type, const struct speedup_value *value)
{
    return (type == SPEEDUP_REAL && value->integer == spelling_mark) ||
           (type == SPEEDUP_INTEGER && value->real == (double)spelling_mark);
}

void value_format(enum speedup_type type, const struct speedup_value *value, struct buffer *text)
{
    if (!value->is_set)
        return;
    switch (keeps_spelling(type, value) ? SPEEDUP_TEXT : type) {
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

void text_flatten(struct buffer *text, size_t start)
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

void header_add_name(struct buffer *header, const char *stem, const char *suffix, bool is_taken)
{
    struct buffer cell = {0}; /* between commas */
    for (int prefixes = is_taken; !cell.failed; prefixes++) {
        buffer_truncate(&cell, 0);
        buffer_add_char(&cell, ',');
        for (int i = 0; i < prefixes; i++)
            buffer_add(&cell, OWN_PREFIX);
        buffer_format(&cell, "%s%s,", stem, suffix);
        if (!strstr(buffer_text(header), buffer_text(&cell)))
            break;
    }
    buffer_truncate(&cell, cell.length - 1);
    csv_add_text(header, cell.failed ? "" : cell.data + 1);
    header->failed |= cell.failed;
    buffer_free(&cell);
}

bool value_is_spelt(const char *cell, const char *word)
{
    double wanted = 0;
    double found = 0;
    return strcmp(word, cell) == 0 || (!*cell && strcmp(word, "auto") == 0) ||
           (number_parse_real(word, &wanted) && number_parse_real(cell, &found) && wanted == found);
}
