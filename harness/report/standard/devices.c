/* A case that chooses its own device, as in OpenCL, may have run on any vendor's, or on the CPU. A
 * workload says which in its facts `device_name` and `device_type`. */
#include "report/standard/standard.h"

#include <string.h>

void devices_table(const struct experiment *experiment, struct table *table)
{
    static const struct table_column headings[] = {
        {.heading = "Implementation", .key = "implementation", .is_key = true},
        {.heading = "Device", .key = "device_name", .is_prose = true},
        {.heading = "Type", .key = "device_type"},
    };
    *table = (struct table){.name = "devices", .title = ""};
    const int name = schema_find(experiment->schema, "device_name");
    const int type = schema_find(experiment->schema, "device_type");
    if (!column_is_output(name) || !column_is_output(type))
        return;
    table_add_columns(table, headings, SPEEDUP_COUNT(headings));

    const struct groups groups = table_group(table, experiment, experiment->cases,
                                             (struct dimensions){{COLUMN_IMPLEMENTATION, name}, 2});
    bool has_cpu = false;
    for (size_t i = 0; i < groups.count; i++) {
        const struct summary *first = groups.items[i].items[0];
        const char *device = summary_cell(first, name);
        const char *type_name = summary_cell(first, type);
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
}
