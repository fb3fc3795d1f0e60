#include "report/standard/machine.h"

#include "base/name.h"

#include <string.h>

void machine_table(const struct provenance *machine, struct table *table)
{
    *table = (struct table){.name = "machine", .title = "As recorded in machine.csv"};
    table_add_column(table, (struct table_column){.heading = "Key"});
    table_add_column(table, (struct table_column){.heading = "Value", .is_prose = true});
    for (size_t i = 0; i < machine->count; i++) {
        if (*machine->entries[i].value) {
            table_add_text(table, machine->entries[i].key);
            table_add_text(table, machine->entries[i].value);
        }
    }
}

/* Each key is taken up at the first machine that has a value for it. */
static bool is_new_difference(const struct provenance *machines, size_t count, size_t owner,
                              const char *key)
{
    static const char *const headings[] = {"format", "label"};
    const char *value = provenance_get(&machines[owner], key);
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        if (i < owner && *provenance_get(&machines[i], key))
            return false;
        differs = differs || strcmp(provenance_get(&machines[i], key), value) != 0;
    }
    return differs && *value && name_find(key, headings, SPEEDUP_COUNT(headings)) < 0;
}

void machine_differences(const struct provenance *machines, const char *const *labels, size_t count,
                         struct table *table)
{
    *table = (struct table){.name = "machines", .title = "How the machines and builds differ"};
    table_add_column(table, (struct table_column){.heading = "Key", .key = "key"});
    for (size_t i = 0; i < count; i++)
        table_add_column(
            table, (struct table_column){.heading = labels[i], .key = labels[i], .is_prose = true});
    for (size_t owner = 0; owner < count; owner++) {
        for (size_t i = 0; i < machines[owner].count; i++) {
            const char *key = machines[owner].entries[i].key;
            if (!is_new_difference(machines, count, owner, key))
                continue;
            table_add_text(table, key);
            for (size_t j = 0; j < count; j++)
                table_add_text(table, provenance_get(&machines[j], key));
        }
    }
}
