#include "results/problem_rows.h"

#include "base/file.h"
#include "results/columns_file.h"
#include "results/format.h"
#include "results/sample_row.h"

bool problem_rows_open(const char *experiment_folder, struct problem_rows *rows,
                       struct speedup_error *error)
{
    const char *columns = path_join(&rows->arena, experiment_folder, RESULTS_COLUMNS_FILE, error);
    const char *config = path_join(&rows->arena, experiment_folder, RESULTS_CONFIG_FILE, error);
    return columns && config && config_load(config, NULL, &rows->config, error) &&
           columns_read(&rows->arena, columns, &rows->schema, error);
}

bool problem_rows_number(struct problem_rows *rows, const struct csv_record *record, size_t *number,
                         struct speedup_error *error)
{
    const struct schema *schema = &rows->schema;
    if (record->count <= sample_position(schema, COLUMN_REPETITION))
        return SPEEDUP_FAIL(error, "a row is incomplete");
    buffer_truncate(&rows->key, 0);
    for (size_t i = 0; i < schema->parameter_count; i++) {
        const size_t position = sample_position(schema, parameter_column(i));
        /* What is derived may differ within a problem. */
        if (schema->parameters[i].role == ROLE_PROBLEM && position < record->count &&
            !node_find(rows->config.derived, schema->parameters[i].name))
            csv_add_text(&rows->key, record->fields[position]);
    }
    return buffer_check(&rows->key, error) &&
           hash_table_add(&rows->problems, buffer_text(&rows->key), rows->key.length, number,
                          error);
}

void problem_rows_free(struct problem_rows *rows)
{
    buffer_free(&rows->key);
    hash_table_free(&rows->problems);
    config_free(&rows->config);
    arena_free(&rows->arena);
}
