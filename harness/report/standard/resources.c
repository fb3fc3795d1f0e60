/* What limits how many blocks of a CUDA kernel run at once, from the facts of `workload: kernel`.
 */
#include "report/standard/standard.h"

#include "base/file.h"

static const struct table_column columns[] = {
    {.heading = "Registers", .key = "registers", .is_number = true},
    {.heading = "Spilled bytes", .key = "spill_bytes", .is_number = true},
    {.heading = "Shared bytes", .key = "shared_bytes", .is_number = true},
    {.heading = "Occupancy", .key = "occupancy", .is_number = true},
};

/* A parameter may have taken the plain name. */
static int find_fact(const struct schema *schema, const char *name)
{
    const int plain = schema_find(schema, name);
    return column_is_parameter(plain) ? schema_find(schema, path_format(OWN_PREFIX "%s", name).text)
                                      : plain;
}

void resources_table(const struct experiment *experiment, struct table *table)
{
    *table = (struct table){
        .name = "resources", .title = "What the CUDA kernels take", .repeats_summary = true};
    int facts[SPEEDUP_COUNT(columns)];
    for (size_t i = 0; i < SPEEDUP_COUNT(columns); i++) {
        facts[i] = find_fact(experiment->schema, columns[i].key);
        if (experiment->config->kind != WORKLOAD_KERNEL || !column_is_output(facts[i]))
            return;
    }
    const struct dimensions axes = experiment_axes(experiment);
    table_add_dimension_columns(table, experiment, axes);
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));
    size_t count = 0;
    for (size_t i = 0; i < experiment->cases.count; i++)
        count += *summary_cell(experiment->cases.items[i], facts[0]) != '\0';
    count = table_plan_rows(table, count);
    for (const struct summary *const *each = experiment->cases.items; count > 0; each++) {
        if (!*summary_cell(*each, facts[0]))
            continue;
        count--;
        table_add_dimensions(table, experiment, *each, axes);
        for (size_t i = 0; i < SPEEDUP_COUNT(columns); i++)
            if (schema_has_metric(experiment->schema, facts[i]))
                table_add_number(table, measure_value(*each, facts[i]), QUANTITY_RATIO);
            else
                table_add_text(table, summary_cell(*each, facts[i]));
    }
    table_note(
        table,
        "Registers and spilled bytes are of a thread, and shared bytes of a block. Occupancy is "
        "the share of a multiprocessor's warps that can be resident.");
}
