/* A case that chooses its own device, as in OpenCL, may have run on any vendor's, or on the CPU. A
 * workload says which in its facts `device_name` and `device_type`. */
#include "report/standard/standard.h"

#include <string.h>

bool devices_table(const struct experiment *experiment, struct table *table,
                   struct speedup_error *error)
{
    static const struct table_column headings[] = {
        {.heading = "Implementation", .key = "implementation", .is_key = true},
        {.heading = "Device", .key = "device_name", .is_prose = true},
        {.heading = "Type", .key = "device_type"},
    };
    *table = (struct table){.name = "devices", .title = ""};
    const struct schema *schema = experiment->schema;
    const int name = column_find("device_name", schema->outputs, schema->output_count);
    const int type = column_find("device_type", schema->outputs, schema->output_count);
    if (name < 0 || type < 0)
        return true;
    table_add_columns(table, headings, SPEEDUP_COUNT(headings));

    struct groups groups = {0};
    if (!experiment_group(experiment, &table->arena, experiment->cases,
                          dimensions_join(dimensions_of(COLUMN_IMPLEMENTATION),
                                          dimensions_of(output_column((size_t)name))),
                          &groups, error))
        return false;
    bool has_cpu = false;
    for (size_t i = 0; i < groups.count; i++) {
        const struct summary *first = groups.items[i].items[0];
        const char *device = summary_cell(first, output_column((size_t)name));
        const char *type_name = summary_cell(first, output_column((size_t)type));
        const struct device_kind *kind = first->stored->backend->device;
        if (!*device || !kind || !kind->is_chosen_by_case)
            continue;
        buffer_format(&table->scratch, "Where the %s cases ran", kind->title);
        table->title = table_take(table);
        table_add_text(table, first->stored->implementation);
        table_add_text(table, device);
        table_add_text(table, type_name);
        has_cpu |= strcmp(type_name, "cpu") == 0;
    }
    if (has_cpu)
        table_note(table, "A device of type cpu runs the kernels on the CPU, not on a GPU.");
    return true;
}
