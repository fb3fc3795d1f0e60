/* A comparison's table of what was measured besides time. */
#include "report/compare/tables.h"

#include "analysis/metric_change.h"
#include "report/text/wording.h"

static void add_row(const struct experiment *joined, const struct summary *summary, int measure,
                    const struct metric_change *change, struct table *table)
{
    table_add_dimensions(table, joined, summary, experiment_axes(joined));
    wording_measure(&table->scratch, joined, measure);
    table_add_text(table, table_take(table));
    table_add_text(table, summary->label);
    table_add_measure(table, joined, summary->baseline, measure);
    table_add_measure(table, joined, summary, measure);
    table_add_estimate(table, change->ratio, QUANTITY_RATIO, 0);
    table_add_text(table, change->verdict);
}

/* Both cases do the same work, so this is the change of energy turned over. */
static void add_work_per_joule(const struct experiment *joined, const struct summary *summary,
                               struct metric_change change, struct table *table)
{
    const struct estimate ratio = change.ratio;
    change.ratio = (struct estimate){1 / ratio.value, 1 / ratio.high, 1 / ratio.low};
    if (summary->stored->work_per_step > 0)
        add_row(joined, summary, COLUMN_WORK_PER_JOULE, &change, table);
}

bool compare_metrics_table(const struct comparison *comparison, struct table *table,
                           struct speedup_error *error)
{
    static const struct table_column columns[] = {
        {.heading = "Metric", .key = "metric", .is_key = true},
        {.heading = "Folder", .key = "label", .is_key = true},
        {.heading = "First's mean", .key = "first_mean", .is_number = true},
        {.heading = "Its mean", .key = "mean", .is_number = true},
        {.heading = "Ratio", .key = "ratio", .is_number = true, .spread = SPREAD_INTERVAL},
        {.heading = "Verdict", .key = "verdict"},
    };
    const struct experiment *joined = &comparison->joined;
    *table = (struct table){.name = "metrics", .title = "Metrics and their ratios"};
    table_add_dimension_columns(table, joined, experiment_axes(joined));
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));
    for (int i = 0; i < MAX_METRICS; i++) {
        const int metric = (output_column((size_t)i)) % MAX_METRICS; /* the workload's come first */
        const size_t count = measure_has_metric(joined, metric) ? comparison->shared.count : 0;
        for (size_t j = 0; j < count; j++) {
            const struct summary *summary = comparison->shared.items[j];
            struct metric_change change;
            if (!metric_change_of(comparison, summary, metric, &change, error))
                return false;
            if (!*change.verdict)
                continue;
            add_row(joined, summary, metric, &change, table);
            if (metric == COLUMN_JOULES)
                add_work_per_joule(joined, summary, change, table);
        }
    }
    table_note(table, "A ratio is the folder's value over the first's.");
    return true;
}
