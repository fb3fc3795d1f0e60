#include "mlp/table/layout.h"

#include <ctype.h>
#include <string.h>

enum { SAMPLE_RECORDS = 256 };

/* The outline of a record. A title need not be valid CSV, so this is taken leniently. */
struct outline {
    size_t offset, line;
    size_t fields, filled, numbers;
    size_t used; /* fields up to the last filled one */
    bool is_comment;
};

struct sample {
    char separator;
    struct outline records[SAMPLE_RECORDS];
    size_t count;
};

static const char *skip_quotation(const char *next, size_t *line)
{
    for (next++; *next; next++) {
        *line += *next == '\n';
        if (*next == '"' && *++next != '"')
            break;
    }
    return next;
}

/* Adds the field at `next` to the outline, and returns its end. */
static const char *outline_field(const char *next, char separator, struct outline *record,
                                 size_t *line)
{
    next += strspn(next, separator == '\t' ? " " : " \t");
    const char *start = next;
    if (*next == '"')
        next = skip_quotation(next, line);
    while (*next && *next != '\n' && *next != separator)
        next++;

    const char *end = next;
    while (end > start && strchr(" \t\"", end[-1]))
        end--;
    record->fields++;
    if (end > start) {
        record->filled++;
        record->used = record->fields;
        while (start < end && strchr("0123456789+-.,eE\"", *start))
            start++;
        record->numbers += start == end && isdigit((unsigned char)end[-1]);
    }
    return next;
}

static void take_sample(const char *text, char separator, struct sample *sample)
{
    sample->separator = separator;
    sample->count = 0;
    size_t line = 1;
    for (const char *next = text; *next && sample->count < SAMPLE_RECORDS; line++) {
        struct outline record = {
            .offset = (size_t)(next - text), .line = line, .is_comment = *next == '#'};
        next = outline_field(next, separator, &record, &line);
        while (*next == separator)
            next = outline_field(next + 1, separator, &record, &line);
        next += *next == '\n';
        if (record.filled > 0)
            sample->records[sample->count++] = record;
    }
}

/* Decimal commas split a record as evenly as the real separator does, but into fewer numbers. */
static size_t rate_separator(const struct sample *sample)
{
    size_t split = 0;
    size_t numbers = 0;
    for (size_t i = 0; i < sample->count; i++) {
        if (sample->records[i].fields > 1) {
            split++;
            numbers += sample->records[i].numbers;
        }
    }
    const bool splits_most = 2 * split > sample->count;
    return splits_most ? SAMPLE_RECORDS + numbers : split;
}

static bool choose_separator(const char *text, struct sample *sample)
{
    size_t best_rating = 0;
    char best = ',';
    for (const char *separator = "\t;,"; *separator; separator++) {
        take_sample(text, *separator, sample);
        const size_t rating = rate_separator(sample);
        if (rating > best_rating) {
            best_rating = rating;
            best = *separator;
        }
    }
    take_sample(text, best, sample);
    return best_rating > 0;
}

static size_t find_width(const struct sample *sample)
{
    size_t best_votes = 0;
    size_t width = 0;
    for (size_t i = 0; i < sample->count; i++) {
        size_t votes = 0;
        size_t used = 0;
        for (size_t j = 0; j < sample->count; j++) {
            const struct outline *other = &sample->records[j];
            if (other->fields == sample->records[i].fields && other->fields > 1) {
                votes++;
                used = other->used > used ? other->used : used;
            }
        }
        if (votes > best_votes) {
            best_votes = votes;
            width = used;
        }
    }
    return width;
}

static bool fits(const struct outline *record, size_t width)
{
    return record->fields >= width && record->used <= width;
}

/* A spreadsheet pads a title with separators to the width of the table. */
static bool is_padded_title(const struct outline *record, size_t width)
{
    return record->used < width && 2 * record->filled <= width && record->numbers < record->filled;
}

static void skip_title(const struct sample *sample, struct layout *layout)
{
    for (size_t i = 0; i < sample->count; i++) {
        const struct outline *record = &sample->records[i];
        layout->title_bytes = record->offset;
        layout->title_lines = i;
        if (fits(record, layout->width)) {
            if (!is_padded_title(record, layout->width))
                return;
        } else if (!record->is_comment && (record->filled > 1 || record->numbers > 0)) {
            layout->doubtful_line = record->line;
            layout->doubtful_width = record->fields;
        }
    }
}

bool layout_find(const char *text, const char *name, struct layout *layout,
                 struct speedup_error *error)
{
    struct sample sample;
    const bool is_split = choose_separator(text, &sample);
    if (sample.count == 0)
        return SPEEDUP_FAIL(error, "%s:1: the table is empty", name);
    *layout = (struct layout){.separator = sample.separator, .width = find_width(&sample)};
    if (!is_split || layout->width < 2)
        return SPEEDUP_FAIL(error,
                            "%s:%zu: only one column; a table needs inputs and a target, "
                            "separated by commas, semicolons or tabs",
                            name, sample.records[0].line);
    skip_title(&sample, layout);
    return true;
}
