/* builds.csv as a table. */
#include "report/standard/standard.h"

#include "results/builds.h"
#include "results/format.h"

static void start_table(bool has_labels, struct table *table)
{
    static const struct table_column columns[] = {
        {.heading = "Run", .key = "label", .is_key = true},
        {.heading = "Implementation", .key = "implementation", .is_key = true},
        {.heading = "Command", .key = "command", .is_prose = true},
        {.heading = "Compiler", .key = "compiler", .is_prose = true},
        {.heading = "Status", .key = "status"},
        {.heading = "Log", .key = "log"},
    };
    *table = (struct table){.name = "builds", .title = "How the measured code was built"};
    table_add_columns(table, columns + !has_labels, SPEEDUP_COUNT(columns) - !has_labels);
}

static void add_cell(struct table *table, const char *text, const char *if_empty)
{
    table_add_format(table, "%s", *text ? text : if_empty);
}

bool builds_table_add(const char *folder, const char *label, struct table *table,
                      struct speedup_error *error)
{
    if (!table->name)
        start_table(label != NULL, table);
    struct stored_builds builds = {0};
    const bool ok = builds_read(folder, &builds, error);
    for (size_t i = 0; ok && i < builds.ids.count; i++) {
        const char *const *cells = builds.items[i].cells;
        if (label)
            table_add_text(table, label);
        add_cell(table, cells[BUILD_IMPLEMENTATION], "all");
        add_cell(table, cells[BUILD_COMMAND], "");
        add_cell(table, cells[BUILD_COMPILER], "unknown");
        add_cell(table, cells[BUILD_STATUS], "");
        table_add_format(table, RESULTS_LOG_FOLDER "/%s.log", cells[BUILD_ID]);
    }
    builds_free(&builds);
    return ok;
}
