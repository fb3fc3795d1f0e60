/* GitHub's pipe tables. */
#include "report/table/table.h"

#include "report/text/escape.h"

#include <string.h>

static void add_header(const struct table *table, struct buffer *text)
{
    for (size_t i = 0; i < table->column_count; i++) {
        buffer_add(text, "| ");
        escape_markdown(text, table->columns[i].group);
        buffer_add(text, *table->columns[i].group ? ": " : "");
        escape_markdown(text, table->columns[i].heading);
        buffer_add_char(text, ' ');
    }
    buffer_add(text, "|\n");
    for (size_t i = 0; i < table->column_count; i++)
        buffer_add(text, table->columns[i].is_number ? "|--:" : "|:--");
    buffer_add(text, "|\n");
}

void table_markdown(const struct table *table, struct buffer *text)
{
    buffer_add(text, "## ");
    escape_markdown(text, table->title);
    buffer_add(text, "\n\n");
    add_header(table, text);
    for (size_t row = 0; row < table_shown_rows(table); row++) {
        for (size_t column = 0; column < table->column_count; column++) {
            const struct table_cell *cell = table_cell(table, row, column);
            buffer_add(text, "| ");
            escape_markdown(text, cell->text);
            escape_markdown(text, table_marks(cell->flags));
            buffer_format(text, "%s%s ", *cell->bounds ? " " : "", cell->bounds);
        }
        buffer_add(text, "|\n");
    }
    struct buffer item = {0};
    for (const char *line = table->conclusions; line && *line; line += item.length + 1) {
        buffer_truncate(&item, 0);
        buffer_add_bytes(&item, line, strcspn(line, "\n"));
        if (item.failed)
            break;
        buffer_add(text, line == table->conclusions ? "\n- " : "- ");
        escape_markdown(text, buffer_text(&item));
        buffer_add_char(text, '\n');
    }
    text->failed |= item.failed;
    buffer_free(&item);
    if (table->notes.length > 0) {
        buffer_add_char(text, '\n');
        escape_markdown(text, table->notes.data);
        buffer_add_char(text, '\n');
    }
}
