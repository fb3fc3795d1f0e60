/* Aligned columns, with a cell's marks in a column of their own so that the digits line up. */
#include "report/table/formats.h"

#include "report/text/escape.h"
#include "report/text/wording.h"

#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 100, MOST_ROWS = 40, GAP = 2 };

struct widths {
    size_t text, marks, bounds;
};

static void widen(size_t *width, size_t needed)
{
    *width = needed > *width ? needed : *width;
}

static size_t total_of(const struct widths *widths)
{
    return widths->text + widths->marks + widths->bounds;
}

/* Returns the width of the whole table. */
static size_t measure_columns(const struct table *table, size_t rows, bool shows_bounds,
                              struct widths *widths)
{
    size_t total = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        struct widths *width = &widths[column];
        *width = (struct widths){.text = wording_width(table->columns[column].heading)};
        for (size_t row = 0; row < rows; row++) {
            const struct table_cell *cell = table_cell(table, row, column);
            widen(&width->text, wording_width(cell->text));
            widen(&width->marks, wording_width(table_marks(cell->flags)));
            widen(&width->bounds, shows_bounds && *cell->bounds ? strlen(cell->bounds) + 1 : 0);
        }
        total += total_of(width) + GAP;
    }
    return total;
}

static void add_padded(struct buffer *text, const char *plain, size_t width, bool is_right)
{
    const int padding = width > wording_width(plain) ? (int)(width - wording_width(plain)) : 0;
    buffer_format(text, "%*s", is_right ? padding : 0, "");
    escape_console(text, plain);
    buffer_format(text, "%*s", is_right ? 0 : padding, "");
}

static void end_line(struct buffer *text)
{
    while (text->length > 0 && text->data[text->length - 1] == ' ')
        buffer_truncate(text, text->length - 1);
    buffer_add_char(text, '\n');
}

static void add_header(const struct table *table, const struct widths *widths, struct buffer *text)
{
    for (size_t i = 0; table_has_groups(table) && i < table->column_count;) {
        const char *group = table->columns[i].group;
        size_t width = 0;
        for (const size_t end = i + table_group_span(table, i); i < end; i++)
            width += total_of(&widths[i]) + GAP;
        buffer_format(text, "%*s", GAP, "");
        add_padded(text, group, width - GAP, false);
        if (i == table->column_count)
            end_line(text);
    }
    for (size_t i = 0; i < table->column_count; i++) {
        buffer_format(text, "%*s", GAP, "");
        add_padded(text, table->columns[i].heading, widths[i].text, table->columns[i].is_number);
        add_padded(text, "", widths[i].marks + widths[i].bounds, false);
    }
    end_line(text);
}

static void add_paragraph(struct buffer *text, const char *plain, size_t size)
{
    for (const char *end = plain + size; plain < end;) {
        size_t length = wording_line_length(plain, LINE_WIDTH - GAP);
        if (length > (size_t)(end - plain))
            length = (size_t)(end - plain);
        char line[4 * LINE_WIDTH + 1];
        (void)snprintf(line, sizeof line, "%*s%.*s", GAP, "", (int)length, plain);
        escape_console(text, line);
        end_line(text);
        plain += length;
    }
}

void table_console(const struct table *table, struct buffer *text)
{
    const size_t rows = table_row_count(table) < MOST_ROWS ? table_row_count(table) : MOST_ROWS;
    struct widths *widths = calloc(table->column_count + 1, sizeof *widths);
    if (!widths) {
        text->failed = true;
        return;
    }
    const bool shows_bounds = measure_columns(table, rows, true, widths) <= LINE_WIDTH;
    if (!shows_bounds)
        measure_columns(table, rows, false, widths);

    escape_console(text, table->title);
    end_line(text);
    add_header(table, widths, text);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < table->column_count; i++) {
            const struct table_cell *cell = table_cell(table, row, i);
            buffer_format(text, "%*s", GAP, "");
            add_padded(text, cell->text, widths[i].text, table->columns[i].is_number);
            add_padded(text, table_marks(cell->flags), widths[i].marks + (widths[i].bounds > 0),
                       false);
            if (widths[i].bounds > 0)
                add_padded(text, cell->bounds, widths[i].bounds - 1, false);
        }
        end_line(text);
    }
    if (rows < table_row_count(table))
        buffer_format(text, "%*s... and %zu more rows\n", GAP, "",
                      table_row_count(table) + table->rows_left_out - rows);
    add_paragraph(text, buffer_text(&table->notes),
                  shows_bounds ? table->notes.length : table->bounds_note);
    free(widths);
}
