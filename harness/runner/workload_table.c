#include "runner/workload_table.h"

#include "base/name.h"
#include "config/range.h"
#include "runner/placeholder.h"

#include <math.h>
#include <string.h>

static enum speedup_type type_of(const struct node *item)
{
    int64_t integer = 0;
    double real = 0;
    struct range range;
    if (item->kind != NODE_SCALAR || item->is_quoted)
        return SPEEDUP_TEXT;
    if (range_parse(item->text, &range))
        return range.first == floor(range.first) && range.step == floor(range.step)
                   ? SPEEDUP_INTEGER
                   : SPEEDUP_REAL;
    if (number_parse_integer(item->text, &integer))
        return SPEEDUP_INTEGER;
    /* Digits beyond 64 bits are an identifier, which a double would round. */
    const bool is_real = strpbrk(item->text, ".eE") && number_parse_real(item->text, &real);
    return is_real ? SPEEDUP_REAL : SPEEDUP_TEXT;
}

void workload_table_copy(struct workload_table *table, const struct speedup_workload *workload)
{
    table->workload = *workload;
    table->workload.parameters = table->parameters;
    table->workload.implementations = table->implementations;
    table->workload.implementation_count = 0;
    for (size_t p = 0; p < workload->parameter_count; p++)
        table->parameters[p] = workload->parameters[p];
}

bool workload_table_add_parameter(struct workload_table *table, const struct node *entry,
                                  bool is_tuning, struct speedup_error *error)
{
    const char *name = entry->key;
    const struct placeholders known = placeholders_of(&table->workload, false);
    if (name_find(name, known.names, known.threads + 1) >= 0)
        return true;
    if (known.threads + 1 == SPEEDUP_MAX_PARAMETERS)
        return NODE_FAIL(entry, error, "there are more parameters than the limit of %d",
                         SPEEDUP_MAX_PARAMETERS - 1);
    if (column_name_is_reserved(name))
        return NODE_FAIL(entry, error, "a parameter cannot be called '%s': that is a column", name);
    if (!*name || strpbrk(name, "{}\n\r"))
        return NODE_FAIL(entry, error, "a parameter cannot be called '%s'", name);

    struct speedup_parameter *parameter = &table->parameters[table->workload.parameter_count++];
    *parameter = (struct speedup_parameter){
        .name = name,
        .type = SPEEDUP_INTEGER,
        .role = is_tuning || parameter_is_always_tuning(name) ? SPEEDUP_TUNING : SPEEDUP_PROBLEM,
    };
    for (size_t i = 0; i < node_length(entry); i++) {
        const struct node *item = node_item(entry, i);
        if (item->kind == NODE_NULL)
            return NODE_FAIL(item, error, "%s has no value; write \"\" for an empty one", name);
        /* Each type can hold those before it. */
        const enum speedup_type type = type_of(item);
        parameter->type = type > parameter->type ? type : parameter->type;
    }
    return true;
}

static bool read_tuning(struct workload_table *table, const struct node *tuning,
                        struct speedup_error *error)
{
    const struct placeholders known = placeholders_of(&table->workload, false);
    for (size_t i = 0; i < node_length(tuning); i++) {
        const struct node *item = node_item(tuning, i);
        const char *name = "";
        size_t position = 0;
        if (!node_text(item, "a tuning parameter", &name, error))
            return false;
        if (!name_require("parameter", name, known.names, known.threads + 1, &position, error))
            return NODE_BLAME(item, error);
        table->parameters[position].role = SPEEDUP_TUNING;
    }
    return true;
}

bool workload_table_infer(struct workload_table *table, const struct config *config,
                          struct speedup_error *error)
{
    bool ok = true;
    workload_table_copy(table, &(struct speedup_workload){.name = config->workload});
    for (size_t i = 0; ok && config->params && i < config->params->count; i++)
        ok = workload_table_add_parameter(table, &config->params->items[i], false, error);
    /* As tuning parameters, so that each program lists those that it names. The plan settles their
     * roles and types. */
    for (size_t i = 0; ok && config->derived && i < config->derived->count; i++)
        ok = workload_table_add_parameter(table, &config->derived->items[i], true, error);
    return ok && read_tuning(table, config->tuning, error);
}

parameter_set workload_table_tuning(const struct workload_table *table)
{
    parameter_set tuning = parameter_bit(table->workload.parameter_count);
    for (size_t p = 0; p < table->workload.parameter_count; p++)
        tuning |= table->parameters[p].role == SPEEDUP_TUNING ? parameter_bit(p) : 0;
    return tuning;
}

bool workload_table_add_implementation(struct workload_table *table,
                                       struct speedup_implementation implementation,
                                       parameter_set uses, struct arena *arena,
                                       struct speedup_error *error)
{
    const struct placeholders known = placeholders_of(&table->workload, false);
    const size_t own = name_count(implementation.tuning);
    const char **tuning = arena_array(arena, own + known.threads + 2, sizeof *tuning, error);
    if (!tuning)
        return false;
    const size_t index = table->workload.implementation_count++;
    table->implementations[index] = &table->entries[index];
    table->entries[index] = implementation;
    table->entries[index].tuning = tuning;
    for (size_t i = 0; i < own; i++)
        *tuning++ = implementation.tuning[i];
    for (size_t p = 0; p <= known.threads; p++)
        if (parameter_set_has(uses, p))
            *tuning++ = known.names[p];
    return true;
}
