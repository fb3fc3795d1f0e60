/* GitHub's pipe tables. */
#include "report/table/table.h"

#include "report/text/escape.h"

#include <string.h>

static void add_header(const struct table *table, struct buffer *text)
{
    for (size_t i = 0; i < table->column_count; i++) {
        const struct table_column *column = &table->columns[i];
        escape_markdown(text, "| ", column->group, *column->group ? ": " : "");
        escape_markdown(text, "", column->heading, " ");
    }
    buffer_add(text, "|\n");
    for (size_t i = 0; i < table->column_count; i++)
        buffer_add(text, table->columns[i].is_number ? "|--:" : "|:--");
    buffer_add(text, "|\n");
}

void table_markdown(const struct table *table, struct buffer *text)
{
    escape_markdown(text, "## ", table->title, "\n\n");
    add_header(table, text);
    for (size_t row = 0; row < table_shown_rows(table); row++) {
        for (size_t column = 0; column < table->column_count; column++) {
            const struct table_cell *cell = table_cell(table, row, column);
            escape_markdown(text, "| ", cell->text, "");
            escape_markdown(text, "", table_marks(cell), *cell->bounds ? " " : "");
            buffer_format(text, "%s ", cell->bounds);
        }
        buffer_add(text, "|\n");
    }
    struct buffer item = {0};
    for (const char *line = table->conclusions; line && *line; line += item.length + 1) {
        buffer_truncate(&item, 0);
        buffer_add_bytes(&item, line, strcspn(line, "\n"));
        if (item.failed)
            break;
        escape_markdown(text, line == table->conclusions ? "\n- " : "- ", buffer_text(&item), "\n");
    }
    text->failed |= item.failed;
    buffer_free(&item);
    if (table->notes.length > 0)
        escape_markdown(text, "\n", table->notes.data, "\n");
}
