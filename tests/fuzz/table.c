/* A table is refused by name, or it is complete and can be prepared for training. */
#include "mlp/dataset.h"
#include "target.h"

#include <math.h>

static void check_table(const struct mlp_table *table, enum mlp_task task)
{
    PROMISE(table->row_count >= MLP_TABLE_MIN_ROWS && table->input_count > 0);
    for (size_t column = 0; column <= table->input_count; column++)
        for (size_t row = 0; row < table->row_count; row++)
            PROMISE(isfinite(table->columns[column][row]));

    struct speedup_error error;
    struct mlp_dataset dataset;
    if (mlp_dataset_prepare(table, task, true, &dataset, &error))
        PROMISE(dataset.inputs > 0 && dataset.outputs > 0);
    mlp_dataset_free(&dataset);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct mlp_table_options choices[] = {
        {.header = MLP_HEADER_GUESS},
        {.target = "y", .ignore = "id", .header = MLP_HEADER_PRESENT},
        {.target = "1", .labels = "2", .header = MLP_HEADER_ABSENT},
        {.id_columns = 1, .row_limit = 7},
    };
    static const char name[] = "fuzzed.csv";
    struct speedup_error error;
    struct mlp_table table;
    if (mlp_table_parse(data, size, name, &choices[size % SPEEDUP_COUNT(choices)], &table, &error))
        check_table(&table, (enum mlp_task)(size % 3));
    else
        PROMISE(strstr(error.message, name));
    mlp_table_free(&table);
    return 0;
}
