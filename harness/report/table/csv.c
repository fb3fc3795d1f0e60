/* In CSV a measure is its number in base units, then columns for its bounds and its flags. */
#include "report/table/formats.h"

#include "base/csv.h"

static void add_header(const struct table_column *column, struct buffer *text)
{
    static const char *const suffixes[SPREAD_COUNT][3] = {
        {""}, {"", "_sd"}, {"", "_low", "_high"}, {"", "_min", "_max"}};
    struct buffer name = {0};
    for (size_t i = 0; i <= SPEEDUP_COUNT(suffixes[0]); i++) {
        const bool is_flags = i == SPEEDUP_COUNT(suffixes[0]);
        if (is_flags ? !column->is_marked : !suffixes[column->spread][i])
            continue;
        buffer_truncate(&name, 0);
        buffer_format(&name, "%s%s", column->key,
                      is_flags ? "_flags" : suffixes[column->spread][i]);
        csv_add_text(text, buffer_text(&name));
    }
    text->failed = text->failed || name.failed;
    buffer_free(&name);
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
        add_header(&table->columns[column], text);
    csv_end_row(text);
    for (size_t row = 0; row < table_row_count(table); row++) {
        for (size_t column = 0; column < table->column_count; column++)
            add_cell(&table->columns[column], table_cell(table, row, column), text);
        csv_end_row(text);
    }
}
