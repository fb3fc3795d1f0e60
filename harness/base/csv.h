/* RFC 4180 records, read with their line numbers, and written. */
#ifndef BASE_CSV_H
#define BASE_CSV_H

#include "base/buffer.h"

enum { CSV_MAX_FIELDS = 16384 };

/* Valid during the visit only. Spaces around a field that has no quotes are dropped. */
struct csv_record {
    const char *const *fields;
    size_t count;
    size_t line; /* where the record starts, from 1 */
};

/* Returns false, with `error` set, to stop. csv_read adds "name:line: " to the message. */
typedef bool csv_visitor(void *context, const struct csv_record *record,
                         struct speedup_error *error);

/* Visits each record of normalised text (see encoding.h), leaving out those with no content. */
bool csv_read(const char *text, size_t length, char separator, const char *name, csv_visitor *visit,
              void *context, struct speedup_error *error);

/* Add one cell and the comma after it. Text that a spreadsheet would take for a formula gets a '
 * in front, and a byte that is not UTF-8 becomes a ?. A real that is not finite leaves the cell
 * empty. */
void csv_add_text(struct buffer *row, const char *text);
void csv_add_integer(struct buffer *row, int64_t value);
void csv_add_real(struct buffer *row, double value);

/* For a cell whose type is not known: as csv_add_text, but a negative number stays a number. */
void csv_add_text_or_number(struct buffer *row, const char *cell);

/* The cell is empty unless the value `applies`. */
void csv_add_integer_if(struct buffer *row, bool applies, int64_t value);

/* A computed real, to ten digits: more would only show how a library rounds. */
void csv_add_rounded(struct buffer *row, double value);

/* Turns the last comma into the end of the line. */
void csv_end_row(struct buffer *row);

/* The text of a cell without the ' that csv_add_text put in front. */
const char *csv_unguard(const char *cell);

#endif
