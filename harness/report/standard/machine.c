/* machine.csv as a table. */
#include "report/standard/standard.h"

#include "base/name.h"

#include <string.h>

static bool is_our_toolchain(const char *key)
{
    static const char *const keys[] = {"c_compiler", "c_flags",       "paper_flags",
                                       "openmp",     "cuda_compiler", "cuda_flags"};
    return name_find(key, keys, SPEEDUP_COUNT(keys)) >= 0;
}

static const char toolchain_note[] =
    "The compilers, flags, version and commit here are those of speedup itself "
    "and its built-in workloads, not those of a command or a plug-in.";

void machine_table(const struct provenance *machine, bool has_built_in, struct table *table)
{
    *table = (struct table){.name = "machine", .title = "As recorded in machine.csv"};
    table_add_column(table, (struct table_column){.heading = "Key"});
    table_add_column(table, (struct table_column){.heading = "Value", .is_prose = true});
    for (size_t i = 0; i < machine->count; i++) {
        if (*machine->entries[i].value &&
            (has_built_in || !is_our_toolchain(machine->entries[i].key))) {
            table_add_text(table, machine->entries[i].key);
            table_add_text(table, machine->entries[i].value);
        }
    }
    if (has_built_in && *provenance_get(machine, "c_compiler"))
        table_note(table, "%s", toolchain_note);
    else if (*provenance_get(machine, "c_compiler"))
        table_note(table, "The version and commit are those of speedup itself. Its compilers and "
                          "flags are left out, as they built none of the measured code.");
}

/* Whether the machines differ in a key, and `owner` is the first that has a value for it. */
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
    table_add_column(table, (struct table_column){.heading = "Key", .key = "key", .is_key = true});
    for (size_t i = 0; i < count; i++)
        table_add_column(
            table, (struct table_column){.heading = labels[i], .key = labels[i], .is_prose = true});
    bool has_toolchain = false;
    for (size_t owner = 0; owner < count; owner++) {
        for (size_t i = 0; i < machines[owner].count; i++) {
            const char *key = machines[owner].entries[i].key;
            if (!is_new_difference(machines, count, owner, key))
                continue;
            has_toolchain |= is_our_toolchain(key) || strcmp(key, "commit") == 0;
            table_add_text(table, key);
            for (size_t j = 0; j < count; j++)
                table_add_text(table, provenance_get(&machines[j], key));
        }
    }
    if (has_toolchain)
        table_note(table, "%s", toolchain_note);
}
