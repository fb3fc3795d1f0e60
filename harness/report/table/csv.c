/* In CSV a measure is its number in base units, then columns for its bounds and its flags. */
#include "report/table/table.h"

#include "base/csv.h"
#include "model/cell.h"

#include <string.h>

/* Whether the table has a column of the workload's that is called `key` and then `suffix`. */
static bool is_taken(const struct table *table, const char *key, const char *suffix)
{
    const size_t length = strlen(key);
    for (size_t i = 0; i < table->column_count; i++) {
        const struct table_column *other = &table->columns[i];
        if (other->is_workloads && strncmp(other->key, key, length) == 0 &&
            strcmp(other->key + length, suffix) == 0)
            return true;
    }
    return false;
}

/* A name that the workload has taken is speedup.NAME, so that no two columns are called alike. */
static void add_name(const struct table *table, const struct table_column *column,
                     const char *suffix, struct buffer *text)
{
    const bool is_shadowed = (!column->is_workloads && is_taken(table, column->key, "")) ||
                             (*suffix && is_taken(table, column->key, suffix));
    header_add_name(text, column->key, suffix, is_shadowed);
}

static void add_header(const struct table *table, const struct table_column *column,
                       struct buffer *text)
{
    static const char *const suffixes[SPREAD_COUNT][4] = {
        {""}, {"", "_sd"}, {"", "_low", "_high"}, {"", "_min", "_max"}};
    for (const char *const *suffix = suffixes[column->spread]; *suffix; suffix++)
        add_name(table, column, *suffix, text);
    if (column->is_marked)
        add_name(table, column, "_flags", text);
}

static void add_cell(const struct table_column *column, const struct table_cell *cell,
                     struct buffer *text)
{
    if (cell->is_measure)
        csv_add_rounded(text, cell->estimate.value);
    else
        csv_add_text_or_number(text, cell->text);
    if (column->spread == SPREAD_DEVIATION) {
        csv_add_rounded(text, cell->estimate.high - cell->estimate.value);
    } else if (column->spread != SPREAD_NONE) {
        csv_add_rounded(text, cell->estimate.low);
        csv_add_rounded(text, cell->estimate.high);
    }
    if (column->is_marked)
        flags_add_cell(text, cell->flags);
}

void table_csv(const struct table *table, struct buffer *text)
{
    for (size_t column = 0; column < table->column_count; column++)
        add_header(table, &table->columns[column], text);
    csv_end_row(text);
    for (size_t row = 0; row < table_row_count(table); row++) {
        for (size_t column = 0; column < table->column_count; column++)
            add_cell(&table->columns[column], table_cell(table, row, column), text);
        csv_end_row(text);
    }
}
