/* Aligned columns, with a cell's marks in a column of their own so that the digits line up. A table
 * that is too wide wraps its headings and prose, and is split into bands that each repeat the keys;
 * a long one loses its bounds if that saves a band. If no band fits, it is turned: a line for each
 * cell. */
#include "report/table/table.h"

#include "base/size.h"
#include "base/terminal.h"
#include "base/width.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 40, GAP = 2, NARROWEST_PROSE = 20 };

struct column_layout {
    size_t text, marks, bounds; /* the widths of a cell's parts */
    size_t wanted_text;         /* at which nothing wraps */
    bool is_shown;              /* in the band at hand */
    const char *rest;           /* of the text that is being wrapped */
};

struct layout {
    const struct table *table;
    size_t line_width, rows;
    bool shows_bounds;
    struct column_layout *columns;
};

static size_t band_width(const struct layout *layout, size_t first, size_t end)
{
    size_t total = 0;
    for (const struct column_layout *each = layout->columns + first; first < end; first++, each++)
        total += GAP + each->text + each->marks + each->bounds;
    return total;
}

static size_t longest_word(const char *text)
{
    size_t longest = 0;
    for (size_t length = 0; *text; text += length + (text[length] == ' ')) {
        length = strcspn(text, " ");
        longest = larger(longest, width_of_part(text, length));
    }
    return longest;
}

/* Makes each column as narrow as wrapping allows. */
static void measure_columns(const struct layout *layout)
{
    const struct table *table = layout->table;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct table_column *about = &table->columns[i];
        struct column_layout column = {0};
        for (size_t row = 0; row < layout->rows; row++) {
            const struct table_cell *cell = table_cell(table, row, i);
            column.text = larger(column.text, width_of(cell->text));
            column.marks = larger(column.marks, width_of(table_marks(cell)));
            if (layout->shows_bounds && *cell->bounds)
                column.bounds = larger(column.bounds, strlen(cell->bounds) + 1);
        }
        column.wanted_text = larger(column.text, width_of(about->heading));
        if (about->is_prose)
            column.text = smaller(column.text, NARROWEST_PROSE);
        column.text = larger(column.text, smaller(longest_word(about->heading), NARROWEST_PROSE));
        column.text = larger(column.text, 1);
        layout->columns[i] = column;
    }
}

/* Gives the spare width to the shown columns that wrap, a character at a time. */
static void widen_columns(const struct layout *layout, size_t spare)
{
    for (size_t before = SIZE_MAX; spare > 0 && spare < before;) {
        before = spare;
        for (size_t i = 0; i < layout->table->column_count && spare > 0; i++) {
            struct column_layout *column = &layout->columns[i];
            if (column->is_shown && column->text < column->wanted_text) {
                column->text++;
                spare--;
            }
        }
    }
}

static void add_spaces(struct buffer *text, size_t count)
{
    buffer_format(text, "%*s", (int)count, "");
}

/* Adds as much of a text as fits, padded to `width`, and returns what is left for the next line. */
static const char *add_padded(struct buffer *text, const char *plain, size_t width, bool is_right)
{
    size_t length = width_line_length(plain, width);
    const char *rest = plain + length + strspn(plain + length, " ");
    while (length > 0 && plain[length - 1] == ' ')
        length--;
    const size_t padding = width - smaller(width, width_of_part(plain, length));
    add_spaces(text, is_right ? padding : 0);
    terminal_escape(text, plain, length);
    add_spaces(text, is_right ? 0 : padding);
    return rest;
}

static void end_line(struct buffer *text)
{
    while (text->length > 0 && text->data[text->length - 1] == ' ')
        buffer_truncate(text, text->length - 1);
    buffer_add_char(text, '\n');
}

static bool has_rest(const struct layout *layout)
{
    for (size_t i = 0; i < layout->table->column_count; i++)
        if (layout->columns[i].is_shown && *layout->columns[i].rest)
            return true;
    return false;
}

static void add_groups(const struct layout *layout, size_t keys, size_t first, size_t end,
                       struct buffer *text)
{
    const struct table *table = layout->table;
    for (size_t i = 0; i < table->column_count; i++) {
        const bool is_start = i == first || (i > first && strcmp(table->columns[i].group,
                                                                 table->columns[i - 1].group) != 0);
        layout->columns[i].rest = is_start ? table->columns[i].group : "";
    }
    while (has_rest(layout)) {
        add_spaces(text, band_width(layout, 0, keys));
        for (size_t i = first, next = 0; i < end; i = next) {
            next = smaller(end, i + table_group_span(table, i));
            add_spaces(text, GAP);
            layout->columns[i].rest =
                add_padded(text, layout->columns[i].rest, band_width(layout, i, next) - GAP, false);
        }
        end_line(text);
    }
}

/* The headings if `cells` is NULL. */
static void add_row(const struct layout *layout, const struct table_cell *cells,
                    struct buffer *text)
{
    const struct table *table = layout->table;
    for (size_t i = 0; i < table->column_count; i++)
        layout->columns[i].rest = cells ? cells[i].text : table->columns[i].heading;
    do {
        for (size_t i = 0; i < table->column_count; i++) {
            struct column_layout *column = &layout->columns[i];
            if (!column->is_shown)
                continue;
            add_spaces(text, GAP);
            column->rest =
                add_padded(text, column->rest, column->text, table->columns[i].is_number);
            add_padded(text, cells ? table_marks(&cells[i]) : "",
                       column->marks + (column->bounds > 0), false);
            if (column->bounds > 0)
                add_padded(text, cells ? cells[i].bounds : "", column->bounds - 1, false);
        }
        end_line(text);
        cells = NULL; /* marks and bounds stand on the first line */
    } while (has_rest(layout));
}

/* The columns from `first` to before `end`, after the first `keys`. */
static void add_band(const struct layout *layout, size_t keys, size_t first, size_t end,
                     struct buffer *text)
{
    for (size_t i = 0; i < layout->table->column_count; i++)
        layout->columns[i].is_shown = i < keys || (i >= first && i < end);
    widen_columns(layout, layout->line_width - band_width(layout, 0, keys) -
                              band_width(layout, first, end));
    add_groups(layout, keys, first, end, text);
    add_row(layout, NULL, text);
    for (size_t row = 0; row < layout->rows; row++)
        add_row(layout, table_cell(layout->table, row, 0), text);
    measure_columns(layout);
}

/* Where a band that starts at `first` ends: between groups, if it holds a whole one. */
static size_t band_end(const struct layout *layout, size_t first, size_t room)
{
    size_t end = first;
    while (end < layout->table->column_count && band_width(layout, first, end + 1) <= room)
        end++;
    size_t boundary = first;
    for (size_t next = first; next <= end && boundary < end;) {
        boundary = next;
        if (next < end)
            next += *layout->table->columns[next].group ? table_group_span(layout->table, next) : 1;
    }
    return boundary > first ? boundary : end;
}

static size_t count_bands(const struct layout *layout, size_t keys, size_t room)
{
    size_t count = 0;
    for (size_t first = keys, end = 0; first < layout->table->column_count; first = end, count++)
        if ((end = band_end(layout, first, room)) == first)
            return 0;
    return count;
}

static size_t room_beside(const struct layout *layout, size_t keys)
{
    return layout->line_width - smaller(layout->line_width, band_width(layout, 0, keys));
}

/* Returns how many bands the table then takes; 0 if its keys leave no room for some column. */
static size_t try_layout(struct layout *layout, bool shows_bounds)
{
    const size_t keys = table_key_count(layout->table);
    layout->shows_bounds = shows_bounds;
    measure_columns(layout);
    if (band_width(layout, 0, layout->table->column_count) <= layout->line_width)
        return 1;
    return keys > 0 ? count_bands(layout, keys, room_beside(layout, keys)) : 0;
}

static void add_bands(const struct layout *layout, size_t count, struct buffer *text)
{
    const size_t keys = count > 1 ? table_key_count(layout->table) : 0;
    size_t room = room_beside(layout, keys);
    while (count_bands(layout, keys, room - 1) == count) /* evens them out */
        room--;
    for (size_t first = keys, end = 0; first < layout->table->column_count; first = end) {
        end = band_end(layout, first, room);
        buffer_add(text, first > keys ? "\n" : "");
        add_band(layout, keys, first, end, text);
    }
}

static void add_paragraph(struct buffer *text, const char *plain, size_t indent, size_t hang,
                          size_t width)
{
    for (; *plain; indent = hang) {
        add_spaces(text, indent);
        plain = add_padded(text, plain, width - indent, false);
        end_line(text);
    }
}

static void add_turned(const struct layout *layout, struct buffer *text)
{
    const struct table *table = layout->table;
    struct buffer line = {0};
    for (size_t i = 0; i < layout->rows * table->column_count; i++) {
        const struct table_column *column = &table->columns[i % table->column_count];
        const struct table_cell *cell = &table->cells[i];
        buffer_add(text, i > 0 && column == table->columns ? "\n" : "");
        buffer_truncate(&line, 0);
        buffer_format(&line, "%s%s%s: %s%s %s", column->group, *column->group ? ", " : "",
                      column->heading, cell->text, table_marks(cell), cell->bounds);
        if (*cell->text)
            add_paragraph(text, buffer_text(&line), GAP, GAP + GAP, layout->line_width);
    }
    text->failed |= line.failed;
    buffer_free(&line);
}

void table_console(const struct table *table, size_t line_width, struct buffer *text)
{
    struct layout layout = {.table = table,
                            .line_width = line_width,
                            .rows = smaller(table_row_count(table), MOST_ROWS),
                            .columns = calloc(table->column_count + 1, sizeof *layout.columns)};
    if (!layout.columns) {
        text->failed = true;
        return;
    }
    add_paragraph(text, table->title, 0, 0, line_width);
    size_t bands = try_layout(&layout, false);
    const size_t with_bounds = try_layout(&layout, true);
    if (with_bounds > 0 && with_bounds * layout.rows <= MOST_ROWS)
        bands = with_bounds;
    else if (with_bounds != bands && bands > 0)
        try_layout(&layout, false);
    if (bands > 0)
        add_bands(&layout, bands, text);
    else
        add_turned(&layout, text);
    free(layout.columns);

    struct buffer notes = {0};
    if (layout.rows < table_row_count(table))
        buffer_format(&notes, "... and %zu more rows",
                      table_row_count(table) + table->rows_left_out - layout.rows);
    add_paragraph(text, buffer_text(&notes), GAP, GAP, line_width);
    buffer_truncate(&notes, 0);
    buffer_add_bytes(&notes, buffer_text(&table->notes), table->legend_start);
    table_legend(table, layout.rows, layout.shows_bounds, &notes);
    add_paragraph(text, buffer_text(&notes), GAP, GAP, line_width);
    text->failed |= notes.failed;
    buffer_free(&notes);
}
