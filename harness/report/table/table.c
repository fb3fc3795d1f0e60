#include "report/table/table.h"

#include "base/error.h"
#include "base/size.h"
#include "report/text/digits.h"

#include <math.h>
#include <string.h>

static const char *keep(struct table *table, const char *text)
{
    const char *copy = *text ? arena_copy(&table->arena, text, &table->failure) : "";
    table->failed |= !copy;
    return copy ? copy : "";
}

const char *table_take(struct table *table)
{
    const char *text = keep(table, buffer_text(&table->scratch));
    buffer_truncate(&table->scratch, 0);
    return text;
}

void table_add_column(struct table *table, struct table_column column)
{
    column.group = column.group ? column.group : "";
    table->failed |=
        !ARENA_APPEND(&table->arena, table->columns, table->column_count, column, &table->failure);
}

void table_add_columns(struct table *table, const struct table_column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_add_column(table, columns[i]);
}

void table_add_dimension_columns(struct table *table, const struct experiment *experiment,
                                 struct dimensions dimensions)
{
    for (size_t i = 0; i < dimensions.count; i++) {
        const int dimension = dimensions.items[i];
        const char *name = schema_name(experiment->schema, dimension);
        wording_heading(&table->scratch, name);
        table_add_column(table, (struct table_column){.heading = table_take(table),
                                                      .key = name,
                                                      .is_workloads = !column_is_own(dimension),
                                                      .is_key = true,
                                                      .is_number = dimension_is_numeric(
                                                          experiment->schema, dimension)});
    }
}

struct table_column table_measure_column(struct table *table, const struct experiment *experiment,
                                         int measure, enum spread spread)
{
    wording_measure(&table->scratch, experiment, measure);
    return (struct table_column){.heading = table_take(table),
                                 .key = schema_name(experiment->schema, measure),
                                 .is_workloads = !column_is_own(measure),
                                 .is_number = true,
                                 .is_marked = true,
                                 .spread = spread};
}

size_t table_plan_rows(struct table *table, size_t count)
{
    if (table->repeats_summary && count > TABLE_MAX_SHOWN_ROWS)
        table->rows_left_out = count - TABLE_MAX_SHOWN_ROWS;
    return count - table->rows_left_out;
}

static void add_cell(struct table *table, struct table_cell cell)
{
    buffer_add_bytes(&table->cell_storage, &cell, sizeof cell);
    table->cells = (void *)table->cell_storage.data;
    table->cell_count = table->cell_storage.length / sizeof cell;
}

void table_add_text(struct table *table, const char *text)
{
    add_cell(table, (struct table_cell){.text = text, .bounds = "", .estimate = {NAN, NAN, NAN}});
}

void table_add_format(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&table->scratch, format, arguments);
    va_end(arguments);
    table_add_text(table, table_take(table));
}

static struct table_cell cell_of(struct table *table, struct estimate estimate,
                                 enum quantity quantity, enum spread spread)
{
    struct table_cell cell = {.text = "", .bounds = "", .is_measure = true, .estimate = estimate};
    if (table_row_count(table) < TABLE_MAX_SHOWN_ROWS) {
        const struct digits digits = digits_of(estimate, quantity, spread);
        cell.text = keep(table, digits.text);
        cell.bounds = keep(table, digits.bounds);
    }
    return cell;
}

void table_add_number(struct table *table, double value, enum quantity quantity)
{
    add_cell(table, cell_of(table, (struct estimate){value, NAN, NAN}, quantity, SPREAD_NONE));
}

/* Where the next cell goes. After a failed allocation there may be no column. */
static struct table_column next_column(const struct table *table)
{
    return table->column_count ? table->columns[table->cell_count % table->column_count]
                               : (struct table_column){0};
}

void table_add_estimate(struct table *table, struct estimate estimate, enum quantity quantity,
                        unsigned flags)
{
    struct table_cell cell =
        cell_of(table, estimate, quantity,
                estimate.low == estimate.high ? SPREAD_NONE : next_column(table).spread);
    cell.flags = flags;
    cell.is_ratio = quantity == QUANTITY_RATIO;
    add_cell(table, cell);
}

void table_add_spelt(struct table *table, struct estimate estimate, const char *text)
{
    add_cell(table, (struct table_cell){
                        .text = text, .bounds = "", .is_measure = true, .estimate = estimate});
}

void table_add_dimensions(struct table *table, const struct experiment *experiment,
                          const struct summary *summary, struct dimensions dimensions)
{
    for (size_t i = 0; i < dimensions.count; i++)
        table_add_text(table, wording_value(experiment, summary, dimensions.items[i]));
}

void table_add_measure(struct table *table, const struct experiment *experiment,
                       const struct summary *summary, int measure)
{
    const struct table_column column = next_column(table);
    const enum quantity quantity = column_quantity(schema_column(experiment->schema, measure));
    table->lacks_full_steps |= experiment->lacks_full_steps;
    if (!summary) {
        table_add_number(table, NAN, quantity);
        return;
    }
    const struct summary *reference = measure_reference(summary, measure);
    const struct estimate estimate = measure_of(summary, measure, column.spread);
    struct table_cell cell =
        cell_of(table, estimate, quantity, reference == summary ? SPREAD_NONE : column.spread);
    cell.is_ratio = reference != NULL;
    /* A ratio has the digits of its interval, even where that is not shown. */
    if (reference && reference != summary && column.spread == SPREAD_NONE)
        cell.text =
            cell_of(table, measure_of(summary, measure, SPREAD_INTERVAL), quantity, SPREAD_INTERVAL)
                .text;
    if (!summary_is_ok(summary))
        cell.text = status_names[summary->stored->status];
    if (isfinite(estimate.value) && (column.is_marked || cell.is_ratio))
        cell.flags = measure_flags(summary, measure) & (column.is_marked ? ~0U : FLAG_DISTURBED);
    add_cell(table, cell);
}

void table_mark_if_disturbed(struct table *table, unsigned flags)
{
    struct table_cell *cell = table->cell_count > 0 ? &table->cells[table->cell_count - 1] : NULL;
    if (cell && strcmp(cell->text, DIGITS_NONE) != 0)
        cell->flags |= flags & FLAG_DISTURBED;
}

bool table_finish(struct table *table, struct speedup_error *error)
{
    table_share_marks(table);
    table->legend_start = table->notes.length;
    table_legend(table, table_shown_rows(table), true, &table->notes);
    const size_t rows = table_row_count(table) + table->rows_left_out;
    if (rows > table_shown_rows(table))
        table_note(table, "These are the first %zu of %zu rows; %s.csv has them all.",
                   table_shown_rows(table), rows, table->repeats_summary ? "summary" : table->name);
    return (!table->failed || FAIL_NO_MEMORY(error)) && buffer_check(&table->notes, error) &&
           buffer_check(&table->scratch, error) && buffer_check(&table->cell_storage, error);
}

static bool is_blank(const struct table *table, size_t column)
{
    const struct table_column *about = &table->columns[column];
    const char *blank = about->is_prose ? "" : DIGITS_NONE;
    if (!about->is_prose && about->key)
        return false;
    for (size_t row = 0; row < table_row_count(table); row++)
        if (strcmp(table_cell(table, row, column)->text, blank) != 0)
            return false;
    return table_row_count(table) > 0;
}

void table_drop_blank_columns(struct table *table)
{
    for (size_t column = table->column_count; column-- > 1;) {
        if (!is_blank(table, column))
            continue;
        size_t kept = 0;
        for (size_t row = 0; row < table_row_count(table); row++)
            for (size_t i = 0; i < table->column_count; i++)
                if (i != column)
                    table->cells[kept++] = *table_cell(table, row, i);
        table->cell_count = kept;
        buffer_truncate(&table->cell_storage, kept * sizeof *table->cells);
        memmove(&table->columns[column], &table->columns[column + 1],
                (--table->column_count - column) * sizeof *table->columns);
    }
}

size_t table_key_count(const struct table *table)
{
    size_t count = 0;
    while (count < table->column_count && table->columns[count].is_key)
        count++;
    return count;
}

size_t table_row_count(const struct table *table)
{
    return table->column_count ? table->cell_count / table->column_count : 0;
}

size_t table_shown_rows(const struct table *table)
{
    return smaller(table_row_count(table), TABLE_MAX_SHOWN_ROWS);
}

const struct table_cell *table_cell(const struct table *table, size_t row, size_t column)
{
    return &table->cells[row * table->column_count + column];
}

size_t table_group_span(const struct table *table, size_t column)
{
    size_t span = 1;
    while (column + span < table->column_count &&
           strcmp(table->columns[column + span].group, table->columns[column].group) == 0)
        span++;
    return span;
}

bool table_has_groups(const struct table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (*table->columns[i].group)
            return true;
    return false;
}

void table_free(struct table *table)
{
    buffer_free(&table->notes);
    buffer_free(&table->scratch);
    buffer_free(&table->cell_storage);
    arena_free(&table->arena);
    *table = (struct table){0};
}
