/* A table's files. */
#include "report/table/table.h"

#include "base/file.h"

static bool has_files(const struct table *table)
{
    return table_row_count(table) > 0 || (table->conclusions && *table->conclusions);
}

static const char *path_of(struct table *table, const char *folder, const char *ending,
                           struct speedup_error *error)
{
    return arena_format(&table->arena, error, "%s/%s%s", folder, table->name, ending);
}

static bool write_or_remove(struct table *table, const char *folder, const char *ending,
                            void (*format)(const struct table *, struct buffer *), bool is_written,
                            struct speedup_error *error)
{
    const char *path = path_of(table, folder, ending, error);
    if (!path || !is_written)
        return path && file_remove(path, error);
    struct buffer text = {0};
    format(table, &text);
    const bool ok = folder_create(folder, error) && file_write(path, &text, error);
    buffer_free(&text);
    return ok;
}

bool table_write_csv(struct table *table, const char *folder, struct speedup_error *error)
{
    return write_or_remove(table, folder, ".csv", table_csv,
                           has_files(table) && table->rows_left_out == 0, error);
}

bool table_write_texts(struct table *table, const char *folder, struct speedup_error *error)
{
    /* A table that is itself called NAME-bare keeps its file. */
    const char *namesake = path_of(table, folder, "-bare.md", error);
    const bool is_written = has_files(table);
    return namesake && write_or_remove(table, folder, ".md", table_markdown, is_written, error) &&
           write_or_remove(table, folder, ".tex", table_latex, is_written, error) &&
           (file_exists(namesake) ||
            write_or_remove(table, folder, "-bare.tex", table_latex_bare, is_written, error));
}
