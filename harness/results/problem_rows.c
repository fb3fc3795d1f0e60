#include "results/problem_rows.h"

#include "base/file.h"
#include "results/columns_file.h"
#include "results/format.h"
#include "results/sample_row.h"

#include <string.h>

bool problem_rows_open(const char *experiment_folder, struct problem_rows *rows,
                       struct speedup_error *error)
{
    struct config config = {0};
    const bool ok =
        config_load(path_in(experiment_folder, RESULTS_CONFIG_FILE).text, &config, error) &&
        columns_read(&rows->arena, path_in(experiment_folder, RESULTS_COLUMNS_FILE).text,
                     &rows->schema, error);
    rows->problem_parameters = ok ? problem_parameters_of(&rows->schema, &config) : 0;
    config_free(&config);
    return ok;
}

static bool read_header(void *context, const struct csv_record *header, struct speedup_error *error)
{
    struct problem_rows *rows = context;
    for (int i = 0; i < COLUMN_COUNT; i++) {
        const char *name = schema_name(&rows->schema, i);
        rows->positions[i] = -1;
        for (size_t j = 0; name && j < header->count; j++)
            if (strcmp(csv_unguard(header->fields[j]), name) == 0)
                rows->positions[i] = (int)j;
        if (name && rows->positions[i] < 0 && (column_is_parameter(i) || i == COLUMN_REPETITION))
            return SPEEDUP_FAIL(error, "the header is not as the run wrote it");
    }
    return true;
}

static const char *cell_of(const struct problem_rows *rows, const struct csv_record *record,
                           int column)
{
    const size_t position = (size_t)rows->positions[column];
    return position < record->count ? record->fields[position] : "";
}

static bool read_row(void *context, const struct csv_record *record, struct speedup_error *error)
{
    struct problem_rows *rows = context;
    size_t count = 0;
    struct problem_row *row = problem_rows_items(rows, &count);
    row += count - 1;
    if (record->count <= (size_t)rows->positions[COLUMN_REPETITION])
        return SPEEDUP_FAIL(error, "a row is incomplete");
    (void)number_parse_unsigned(cell_of(rows, record, COLUMN_REPETITION), &row->repetition);
    row->is_searched = strcmp(cell_of(rows, record, COLUMN_PHASE), phase_names[PHASE_SEARCH]) == 0;

    const char *cells[SPEEDUP_MAX_PARAMETERS];
    for (size_t i = 0; i < rows->schema.parameter_count; i++)
        cells[i] = cell_of(rows, record, parameter_column(i));
    const struct case_key key =
        case_key_of_cells(&rows->schema, rows->problem_parameters, "", cells, 0);
    return hash_table_add(&rows->problems, &key, sizeof key, &row->problem, error);
}

bool problem_rows_add(struct problem_rows *rows, const char *text, const char *path,
                      struct speedup_error *error)
{
    const char *end = strchrnul(text, '\n');
    bool ok = csv_read(text, (size_t)(end - text), ',', path, read_header, rows, error);
    while (ok && *end && end[1]) {
        const struct problem_row row = {end + 1, .length = strcspn(end + 1, "\n")};
        buffer_add_bytes(&rows->items, &row, sizeof row);
        ok = buffer_check(&rows->items, error) &&
             csv_read(row.text, row.length, ',', path, read_row, rows, error);
        end = row.text + row.length;
    }
    return ok;
}

void problem_rows_free(struct problem_rows *rows)
{
    buffer_free(&rows->items);
    hash_table_free(&rows->problems);
    arena_free(&rows->arena);
}
