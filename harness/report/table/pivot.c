/* The pivot table that a request describes. */
#include "report/table/table.h"

#include "report/request.h"
#include "report/text/digits.h"

#include <string.h>

/* With more groups of columns than this, their dimensions become rows instead. */
enum { MOST_COLUMN_GROUPS = 64 };

struct pivot {
    const struct experiment *experiment;
    const struct table_request *request;
    struct table *table;
    struct dimensions down, across;
    struct groups rows, columns;
    bool shown[MOST_COLUMN_GROUPS][MOST_TABLE_VALUES]; /* which values each group of columns has */
};

static bool has_measures(const struct table_request *request)
{
    for (size_t i = 0; i < request->value_count; i++)
        if (request->values[i].is_measure)
            return true;
    return false;
}

/* A cell that shows a measure must be one case, so every axis needs a place. */
static void place_axes(struct pivot *pivot)
{
    const struct table_request *request = pivot->request;
    const struct experiment *experiment = pivot->experiment;
    pivot->across = request->columns;
    pivot->down = request->rows;
    struct dimensions needed =
        has_measures(request) ? experiment_axes(experiment) : experiment->problem_axes;
    const struct dimensions placed = dimensions_join(request->rows, request->columns);
    if (dimensions_have(&placed, COLUMN_BACKEND) && dimensions_have(&placed, COLUMN_VARIANT))
        needed = dimensions_without(needed, dimensions_of(COLUMN_IMPLEMENTATION));
    needed = dimensions_without(dimensions_without(needed, placed), request->common.best);
    for (size_t i = 0; i < needed.count; i++) {
        const bool follows_implementation =
            dimension_is_tuning(experiment->schema, needed.items[i]) &&
            dimensions_have(&request->columns, COLUMN_IMPLEMENTATION);
        dimensions_add(follows_implementation ? &pivot->across : &pivot->down, needed.items[i]);
    }
}

static struct selection keep_attempted(struct selection cases)
{
    size_t kept = 0;
    for (size_t i = 0; i < cases.count; i++)
        if (cases.items[i]->stored->status != STATUS_SKIPPED)
            cases.items[kept++] = cases.items[i];
    return (struct selection){cases.items, kept};
}

/* Takes the skipped cases out, and names the implementations that then have none. */
static bool drop_skipped(const struct pivot *pivot, struct selection *cases,
                         struct speedup_error *error)
{
    struct table *table = pivot->table;
    struct groups implementations;
    if (!experiment_group(pivot->experiment, &table->arena, *cases,
                          dimensions_of(COLUMN_IMPLEMENTATION), &implementations, error))
        return false;
    *cases = keep_attempted(*cases);
    for (size_t i = 0; i < implementations.count; i++) {
        const struct summary *first = implementations.items[i].items[0];
        if (keep_attempted(implementations.items[i]).count == 0) {
            wording_separate(&table->scratch, ", ");
            buffer_add(&table->scratch, first->stored->implementation);
        }
    }
    if (table->scratch.length > 0)
        table_note(table, "Skipped: %s.", table_take(table));
    return true;
}

static bool is_all_ones(struct selection cases, int measure)
{
    for (size_t i = 0; i < cases.count; i++)
        if (measure_reference(cases.items[i], measure) != cases.items[i])
            return false;
    return true;
}

/* A lone baseline's speedup over itself would be a column of ones. It stays where there are several
 * baselines, or where the table would otherwise lose the value altogether. */
static bool is_shown(const struct pivot *pivot, size_t column, const struct table_value *value)
{
    if (!value->is_measure || pivot->request->value_count == 1 || pivot->across.count == 0 ||
        (value->column == COLUMN_SPEEDUP && pivot->experiment->baseline_axes.count > 0) ||
        !is_all_ones(pivot->columns.items[column], value->column))
        return true;
    for (size_t i = 0; i < pivot->columns.count; i++)
        if (!is_all_ones(pivot->columns.items[i], value->column))
            return false;
    return true;
}

static void add_column(const struct pivot *pivot, const struct summary *example,
                       const struct table_value *value)
{
    const struct experiment *experiment = pivot->experiment;
    struct table *table = pivot->table;
    if (value->is_measure) {
        const int measure = measure_available(experiment, value->column);
        const enum spread spread =
            request_spread(&pivot->request->common, experiment->schema, measure);
        table_add_column(table, table_measure_column(table, experiment, measure, spread));
    } else {
        table_add_dimension_columns(table, experiment, dimensions_of(value->column));
    }
    if (table->failed)
        return;
    struct table_column *column = &table->columns[table->column_count - 1];
    column->is_key = false;
    if (pivot->across.count == 0)
        return;

    wording_case(&table->scratch, experiment, example, pivot->across);
    const char *name = table_take(table);
    buffer_format(&table->scratch, "%s: %s", name, column->key);
    column->key = table_take(table);
    if (pivot->request->value_count > 1) {
        column->group = name;
    } else if (pivot->across.count == 1 && !column_is_own(pivot->across.items[0])) {
        wording_heading(&table->scratch, schema_name(experiment->schema, pivot->across.items[0]));
        column->group = table_take(table);
        column->heading = wording_value(experiment, example, pivot->across.items[0]);
    } else {
        column->heading = name;
    }
}

/* The value that the cases which ran agree on. */
static const char *common_cell(const struct pivot *pivot, struct selection cases, int dimension)
{
    const char *common = "";
    for (size_t i = 0; i < cases.count; i++) {
        const char *cell = wording_value(pivot->experiment, cases.items[i], dimension);
        if (!*cell || (column_is_output(dimension) && !summary_is_ok(cases.items[i])))
            continue;
        if (*common && strcmp(common, cell) != 0)
            return "varies";
        common = cell;
    }
    return *common ? common : DIGITS_NONE;
}

static void add_row(const struct pivot *pivot, struct selection row)
{
    const struct table_request *request = pivot->request;
    table_add_dimensions(pivot->table, pivot->experiment, row.items[0], pivot->down);
    for (size_t column = 0; column < pivot->columns.count; column++) {
        /* The row's cases are in the order of the columns. */
        struct selection cell = {row.items, 0};
        while (cell.count < row.count &&
               experiment_compare(pivot->experiment, &pivot->across, row.items[cell.count],
                                  pivot->columns.items[column].items[0]) == 0)
            cell.count++;
        row = (struct selection){row.items + cell.count, row.count - cell.count};
        for (size_t i = 0; i < request->value_count; i++) {
            const struct table_value *value = &request->values[i];
            if (!pivot->shown[column][i])
                continue;
            if (value->is_measure)
                table_add_measure(pivot->table, pivot->experiment,
                                  cell.count ? cell.items[0] : NULL,
                                  measure_available(pivot->experiment, value->column));
            else
                table_add_text(pivot->table, common_cell(pivot, cell, value->column));
        }
    }
}

static bool group_cases(struct pivot *pivot, struct selection cases, struct speedup_error *error)
{
    struct arena *arena = &pivot->table->arena;
    if (!experiment_group(pivot->experiment, arena, cases, pivot->across, &pivot->columns, error))
        return false;
    if (pivot->columns.count > MOST_COLUMN_GROUPS) {
        pivot->down = dimensions_join(pivot->down, pivot->across);
        pivot->across = (struct dimensions){0};
        return group_cases(pivot, cases, error);
    }
    if (cases.count > 0)
        cases.items = pivot->columns.items[0].items; /* all groups, one after another */
    return experiment_group(pivot->experiment, arena, cases, pivot->down, &pivot->rows, error);
}

static void add_notes(const struct pivot *pivot, struct selection cases)
{
    const struct table_request *request = pivot->request;
    struct table *table = pivot->table;
    struct experiment shown = *pivot->experiment;
    shown.cases = cases;
    if (request->common.note)
        table_note(table, "%s", request->common.note);
    for (size_t i = 0; i < request->value_count; i++)
        if (request->values[i].is_measure)
            wording_definition(&table->notes, &shown, request->values[i].column);
    wording_best(&table->notes, &shown, request->common.best);
}

bool pivot_build(const struct experiment *experiment, const struct table_request *request,
                 struct table *table, struct speedup_error *error)
{
    struct pivot pivot = {.experiment = experiment, .request = request, .table = table};
    struct selection cases;
    table->name = request->common.name;
    table->title = request->common.title ? request->common.title : request->common.name;
    place_axes(&pivot);
    if (!request_select(&request->common, experiment, &table->arena, &cases, error))
        return false;
    add_notes(&pivot, cases);
    if ((has_measures(request) && !drop_skipped(&pivot, &cases, error)) ||
        !group_cases(&pivot, cases, error))
        return false;

    table_add_dimension_columns(table, experiment, pivot.down);
    for (size_t column = 0; column < pivot.columns.count; column++) {
        for (size_t i = 0; i < request->value_count; i++) {
            pivot.shown[column][i] = is_shown(&pivot, column, &request->values[i]);
            if (pivot.shown[column][i])
                add_column(&pivot, pivot.columns.items[column].items[0], &request->values[i]);
        }
    }
    const size_t rows = table_plan_rows(table, pivot.rows.count);
    for (size_t row = 0; row < rows; row++)
        add_row(&pivot, pivot.rows.items[row]);
    return true;
}
