/* A table's files. */
#include "report/table/table.h"

#include "base/file.h"

/* The file is removed if the table has nothing to show, or `format` is NULL. */
static bool write_or_remove(const struct table *table, const char *folder, const char *ending,
                            void (*format)(const struct table *, struct buffer *),
                            struct speedup_error *error)
{
    const struct path path = path_format("%s/%s%s", folder, table->name, ending);
    const bool has_content =
        table_row_count(table) > 0 || (table->conclusions && *table->conclusions);
    if (!has_content || !format)
        return file_remove(path.text, error);
    struct buffer text = {0};
    format(table, &text);
    const bool ok = folder_create(folder, error) && file_write(path.text, &text, error);
    buffer_free(&text);
    return ok;
}

bool table_write_csv(const struct table *table, const char *folder, struct speedup_error *error)
{
    return write_or_remove(table, folder, ".csv", table->rows_left_out > 0 ? NULL : table_csv,
                           error);
}

bool table_write_texts(const struct table *table, const char *folder, struct speedup_error *error)
{
    /* A table that is itself called NAME-bare keeps its file. */
    return write_or_remove(table, folder, ".md", table_markdown, error) &&
           write_or_remove(table, folder, ".tex", table_latex, error) &&
           (file_exists(path_format("%s/%s-bare.md", folder, table->name).text) ||
            write_or_remove(table, folder, "-bare.tex", table_latex_bare, error));
}
