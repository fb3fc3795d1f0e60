/* The classes used here are styled by plots/report.css. */
#include "report/table/table.h"

#include "report/text/escape.h"

static const char *class_of(const struct table_column *column)
{
    if (column->is_prose)
        return " class=\"prose\"";
    return column->is_number ? " class=\"number\"" : "";
}

static void add_header(const struct table *table, struct buffer *text)
{
    buffer_add(text, "<thead>");
    if (table_has_groups(table)) {
        buffer_add(text, "<tr>");
        for (size_t i = 0; i < table->column_count; i += table_group_span(table, i)) {
            buffer_format(text, "<th colspan=\"%zu\"%s>", table_group_span(table, i),
                          *table->columns[i].group ? " class=\"group\"" : "");
            escape_html(text, "", table->columns[i].group, "</th>");
        }
        buffer_add(text, "</tr>");
    }
    buffer_add(text, "<tr>");
    for (size_t i = 0; i < table->column_count; i++) {
        buffer_format(text, "<th scope=\"col\"%s>", class_of(&table->columns[i]));
        escape_html(text, "", table->columns[i].heading, "</th>");
    }
    buffer_add(text, "</tr></thead>\n");
}

void table_html(const struct table *table, struct buffer *text)
{
    buffer_add(text, "<div class=\"scroll\" tabindex=\"0\"><table>\n");
    add_header(table, text);
    for (size_t row = 0; row < table_shown_rows(table); row++) {
        buffer_add(text, "<tr>");
        for (size_t column = 0; column < table->column_count; column++) {
            const struct table_cell *cell = table_cell(table, row, column);
            buffer_format(text, "<td%s>", class_of(&table->columns[column]));
            escape_html(text, "", cell->text, "");
            if (*table_marks(cell))
                buffer_format(text, "<sup>%s</sup>", table_marks(cell));
            if (*cell->bounds)
                buffer_format(text, " <small>%s</small>", cell->bounds);
            buffer_add(text, "</td>");
        }
        buffer_add(text, "</tr>\n");
    }
    buffer_add(text, "</table></div>\n");
    if (table->notes.length > 0)
        escape_html(text, "<p class=\"notes\">", table->notes.data, "</p>\n");
}
