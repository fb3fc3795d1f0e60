/* Published figures beside this run's. They are looked up, never merged with the samples. */
#include "report/standard/standard.h"

#include "base/error.h"
#include "base/number.h"

#include <string.h>

bool published_check(const struct published *published, const char *path,
                     const struct schema *schema, struct speedup_error *error)
{
    for (size_t i = 0; i < published->count; i++) {
        const struct published_row *row = &published->rows[i];
        int measure = 0;
        if (!measure_require(schema, row->measure, &measure, error))
            return FAIL_WITHIN(error, "%s:%zu: ", path, row->line);
    }
    return true;
}

/* A published number is read without the zeros that a command's 3.10 keeps. */
static bool is_same_value(const char *published, const char *ours)
{
    double value = 0;
    return strcmp(published, ours) == 0 ||
           (number_is_padded(ours) && number_parse_real(ours, &value) &&
            strcmp(published, number_exact(value).text) == 0);
}

static bool is_described(const struct published_row *row, const struct summary *summary,
                         size_t parameter_count)
{
    for (size_t i = 0; i < parameter_count; i++)
        if (*row->parameters[i] &&
            !is_same_value(row->parameters[i], summary->stored->parameters[i]))
            return false;
    return strcmp(row->implementation, summary->stored->implementation) == 0;
}

/* A row that leaves parameters open, as a paper's "up to 627" does, stands beside the best case. */
static const struct summary *find_ours(const struct experiment *experiment,
                                       const struct published_row *row, int measure)
{
    const enum quantity quantity = column_quantity(schema_column(experiment->schema, measure));
    const double sign = quantity == QUANTITY_TIME || quantity == QUANTITY_ENERGY ? -1 : 1;
    const struct summary *best = NULL;
    double best_value = NAN;
    for (size_t i = 0; i < experiment->cases.count; i++) {
        const struct summary *summary = experiment->cases.items[i];
        if (!is_described(row, summary, experiment->schema->parameter_count))
            continue;
        const double value = sign * measure_value(summary, measure);
        if (!best || value > best_value || (isnan(best_value) && !isnan(value))) {
            best = summary;
            best_value = value;
        }
    }
    return best;
}

static void add_row(struct table *table, const struct experiment *experiment,
                    const struct published_row *row)
{
    const struct schema *schema = experiment->schema;
    const int measure = schema_find(schema, row->measure);
    buffer_add(&table->scratch, row->implementation);
    for (size_t i = 0; i < schema->parameter_count; i++)
        if (*row->parameters[i])
            buffer_format(&table->scratch, ", %s %s", schema->parameters[i].name,
                          row->parameters[i]);
    table_add_text(table, table_take(table));
    wording_measure(&table->scratch, experiment, measure);
    if (*row->note)
        buffer_format(&table->scratch, ", %s", row->note);
    table_add_text(table, table_take(table));
    /* A quotation keeps its own digits. */
    buffer_add(&table->scratch, number_exact(row->value).text);
    if (isfinite(row->deviation))
        buffer_format(&table->scratch, " ± %s", number_exact(row->deviation).text);
    buffer_add(&table->scratch,
               column_quantity(schema_column(schema, measure)) == QUANTITY_TIME ? " s" : "");
    table_add_spelt(
        table,
        (struct estimate){row->value, row->value - row->deviation, row->value + row->deviation},
        table_take(table));
    table_add_measure(table, experiment, find_ours(experiment, row, measure), measure);
    table_add_text(table, row->hardware);
}

void published_table(const struct experiment *experiment, const struct published *published,
                     struct table *table)
{
    static const struct table_column columns[] = {
        {.heading = "Case", .key = "case", .is_key = true},
        {.heading = "Measure", .key = "measure", .is_key = true},
        {.heading = "Published", .key = "published", .is_number = true, .spread = SPREAD_DEVIATION},
        {.heading = "This run",
         .key = "this_run",
         .is_number = true,
         .is_marked = true,
         .spread = SPREAD_DEVIATION},
        {.heading = "Published on", .key = "published_hardware"},
    };
    *table = (struct table){.name = "published",
                            .title = "Beside published figures from other hardware"};
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));
    table_note(table, "Published figures are quoted, and are not samples of this run.");
    for (size_t i = 0; i < published->count; i++) {
        add_row(table, experiment, &published->rows[i]);
        size_t first = 0; /* with this source */
        while (strcmp(published->rows[first].source, published->rows[i].source) != 0)
            first++;
        if (first == i)
            table_note(table, "Source: %s.", published->rows[i].source);
    }
}
