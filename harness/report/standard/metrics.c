/* The table of what was measured besides time. */
#include "report/standard/standard.h"

bool metrics_table(const struct experiment *experiment, struct table *table,
                   struct speedup_error *error)
{
    (void)error;
    *table = (struct table){.name = "metrics", .title = "Metrics", .repeats_summary = true};
    int measures[MAX_METRICS];
    const size_t count = measure_list_metrics(experiment, measures);
    if (count == 0)
        return true;

    const struct dimensions axes = experiment_axes(experiment);
    table_add_dimension_columns(table, experiment, axes);
    for (size_t i = 0; i < count; i++) {
        struct table_column column =
            table_measure_column(table, experiment, measures[i], SPREAD_INTERVAL);
        column.is_marked = false; /* the flags are about the time */
        table_add_column(table, column);
    }
    const size_t rows = table_plan_rows(table, experiment->cases.count);
    for (size_t row = 0; row < rows; row++) {
        table_add_dimensions(table, experiment, experiment->cases.items[row], axes);
        for (size_t i = 0; i < count; i++)
            table_add_measure(table, experiment, experiment->cases.items[row], measures[i]);
    }
    return true;
}
