/* builds.csv as a table. */
#include "report/standard/standard.h"

#include "results/builds.h"
#include "results/format.h"

bool builds_table_add(const char *folder, const char *label, struct table *table,
                      struct speedup_error *error)
{
    static const struct table_column columns[] = {
        {.heading = "Run", .key = "label", .is_key = true},
        {.heading = "Implementation", .key = "implementation", .is_key = true},
        {.heading = "Command", .key = "command", .is_prose = true},
        {.heading = "Compiler", .key = "compiler", .is_prose = true},
        {.heading = "Status", .key = "status"},
        {.heading = "Log", .key = "log"},
    };
    if (!table->name) {
        *table = (struct table){.name = "builds", .title = "How the measured code was built"};
        table_add_columns(table, columns + !label, SPEEDUP_COUNT(columns) - !label);
    }
    struct stored_builds builds = {0};
    const bool ok = builds_read(folder, &builds, error);
    for (size_t i = 0; ok && i < builds.ids.count; i++) {
        const char *const *cells = builds.items[i].cells;
        if (label)
            table_add_text(table, label);
        table_add_format(table, "%s",
                         *cells[BUILD_IMPLEMENTATION] ? cells[BUILD_IMPLEMENTATION] : "all");
        table_add_format(table, "%s", cells[BUILD_COMMAND]);
        table_add_format(table, "%s", *cells[BUILD_COMPILER] ? cells[BUILD_COMPILER] : "unknown");
        table_add_format(table, "%s", cells[BUILD_STATUS]);
        table_add_format(table, RESULTS_LOG_FOLDER "/%s.log", cells[BUILD_ID]);
    }
    builds_free(&builds);
    return ok;
}
