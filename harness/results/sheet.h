/* A stored table, as we wrote it or as a spreadsheet saved it again: columns in any order, commas,
 * semicolons or tabs between them, either decimal mark, and perhaps a title above the header. */
#ifndef RESULTS_SHEET_H
#define RESULTS_SHEET_H

#include "base/arena.h"
#include "base/csv.h"
#include "base/number.h"

enum { SHEET_ABSENT = -1, SHEET_MAX_FIELDS = 8, SHEET_MAX_SMALL_BYTES = 16 << 20 };

struct sheet;
typedef bool sheet_visitor(void *context, struct sheet *sheet, struct speedup_error *error);

struct sheet {
    /* The header is the first line that names it. NULL is for a table that someone else made: its
     * header is the fullest line of words above the numbers, and its decimal mark must be clear. */
    const char *key_column;
    sheet_visitor *visit_header, *visit_row;
    void *context;
    const char *const *fields; /* see sheet_of_fields */
    size_t field_count, required_count;
    bool may_be_torn; /* leave out a last row that lacks its line end and some cells */

    /* Valid during a visit. */
    const char *title; /* the lines above the header */
    size_t title_length;
    const char **names;
    size_t column_count;
    const struct csv_record *row;

    size_t torn_line; /* of the row that was left out, or 0 */

    struct arena arena;
    int positions[SHEET_MAX_FIELDS];
    struct sheet_mark {
        bool is_used, is_certain;
        size_t doubtful_line;
    } marks[2]; /* full stop and comma */
};

static inline struct sheet sheet_of(const char *key_column, sheet_visitor *visit_header,
                                    sheet_visitor *visit_row, void *context)
{
    return (struct sheet){key_column, visit_header, visit_row, .context = context};
}

/* For a table with fixed columns, of which the first `required` must be there. The functions below
 * then take a position among the `fields` for a column, whatever the file's order. */
static inline struct sheet sheet_of_fields(const char *const *fields, size_t count, size_t required,
                                           sheet_visitor *visit_row, void *context)
{
    return (struct sheet){
        fields[0], NULL, visit_row, context, fields, count, .required_count = required};
}

/* Normalises `bytes` in place and visits the header, then each row. Errors get "name:line: ". */
bool sheet_parse(struct buffer *bytes, const char *name, struct sheet *sheet,
                 struct speedup_error *error);

/* The same for a file of a result folder, of up to SHEET_MAX_SMALL_BYTES. */
bool sheet_read(const char *path, struct sheet *sheet, struct speedup_error *error);

/* Gives these names back to the columns whose header was retyped in case, spaces or separators, as
 * `Checked Against`. Fails where that could be done in two ways. The names must outlast the visit.
 */
bool sheet_expect(struct sheet *sheet, const char *const *names, size_t count,
                  struct speedup_error *error);

/* The position of a column that was expected, or SHEET_ABSENT, whose cells all read as empty. */
int sheet_find(const struct sheet *sheet, const char *name);
int sheet_find_any_case(const struct sheet *sheet, const char *name);

/* The same, but the absence of a column that `is_required` is an error. */
bool sheet_locate(const struct sheet *sheet, const char *name, bool is_required, int *column,
                  struct speedup_error *error);

const char *sheet_text(const struct sheet *sheet, int column);

/* Whether a text is a number with either decimal mark. */
bool sheet_is_number(const char *text);

/* An empty cell leaves *value as it is. */
bool sheet_real(struct sheet *sheet, int column, double *value, struct speedup_error *error);
bool sheet_integer(struct sheet *sheet, int column, int64_t *value, struct speedup_error *error);

/* As sheet_real, for a `text` that is a part of the column's cell. */
bool sheet_number(struct sheet *sheet, int column, const char *text, double *value,
                  struct speedup_error *error);

/* For a cell that is not empty, and is within the bounds of what results may store. */
bool sheet_count(struct sheet *sheet, int column, int64_t maximum, int64_t *value,
                 struct speedup_error *error);
bool sheet_amount(struct sheet *sheet, int column, double *value, struct speedup_error *error);

/* A cell as value_format would spell it. *text may point into `scratch`. */
bool sheet_value(struct sheet *sheet, int column, enum speedup_type type,
                 struct number_text *scratch, const char **text, struct speedup_error *error);

#endif
