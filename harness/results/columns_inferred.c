/* The schema of a samples.csv that has no columns.csv beside it, from its header and the config. */
#include "results/columns_file.h"

#include "base/words.h"
#include "results/sample_row.h"

#include <string.h>
#include <strings.h>

static bool is_tuning(const char *name, const struct config *config)
{

    const struct node *listed = config->tuning;
    for (size_t i = 0; i < node_length(listed); i++) {
        const struct node *item = node_item(listed, i);
        if (item->kind == NODE_SCALAR && strcmp(item->text, name) == 0)
            return true;
    }
    return parameter_is_always_tuning(name);
}

static enum column_role role_of(const struct sheet *header, int position,
                                const struct config *config)
{
    const char *name = header->names[position];
    const int first = sheet_find(header, "implementation");
    const int last = sheet_find(header, "seed");
    const bool is_in_order = first < last && sheet_find(header, "repetition") == last + 1;
    if (is_tuning(name, config))
        return ROLE_TUNING;
    if (node_find(config->params, name) || (is_in_order && position > first && position < last))
        return ROLE_PROBLEM;
    return ROLE_FACT;
}

static bool add_keys(struct arena *arena, const struct node *map, struct words *names,
                     struct speedup_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && map && map->kind == NODE_MAP && i < map->count; i++)
        ok = words_add(arena, names, map->items[i].key, error);
    return ok;
}

/* Without columns.csv, only the config knows the workload's names. */
static bool expect_likely_names(struct sheet *header, const struct config *config,
                                struct speedup_error *error)
{
    const struct node *const maps[] = {config->params, config->derived, config->shared.metrics};
    struct arena *arena = &header->arena;
    struct words names = {0};
    bool ok = words_add(arena, &names, threads_parameter.name, error);
    for (size_t i = 0; ok && i < SPEEDUP_COUNT(maps); i++)
        ok = add_keys(arena, maps[i], &names, error);
    for (int i = 0; ok && i < COLUMN_COUNT; i++)
        ok = sample_cell_of(i).type == CELL_NONE ||
             (words_add(arena, &names, own_columns[i].name, error) &&
              words_add(arena, &names, own_columns[i].qualified_name, error));
    return ok && sheet_expect(header, names.items, names.count, error);
}

/* The name under which a header has one of the harness's columns, if it has that column. */
static const char *own_name_in(const struct sheet *header, int column)
{
    const struct column *own = &own_columns[column];
    return sheet_find(header, own->qualified_name) == SHEET_ABSENT ? own->name
                                                                   : own->qualified_name;
}

/* A parameter may have the name of a column of ours that a hand-made file can do without. */
static bool is_own(const struct sheet *header, const struct schema *schema, const char *name,
                   enum column_role role)
{
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (column_is_own(i) && sample_cell_of(i).type != CELL_NONE && schema_has(schema, i) &&
            strcmp(name, own_name_in(header, i)) == 0)
            return role == ROLE_FACT || sample_cell_of(i).is_required ||
                   column_name_is_reserved(name);
    return false;
}

bool columns_infer(struct arena *arena, struct sheet *header, const struct config *config,
                   struct schema *schema, struct speedup_error *error)
{
    *schema = (struct schema){.step_name = "", .work_unit = ""};
    static const struct config none;
    config = config ? config : &none;
    if (!expect_likely_names(header, config, error))
        return false;
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (own_columns[i].role == ROLE_RECORD &&
            sheet_find(header, own_name_in(header, i)) != SHEET_ABSENT)
            schema->features |= own_columns[i].feature;
    for (size_t i = 0; i < header->column_count; i++) {
        const enum column_role role = role_of(header, (int)i, config);
        if (!*header->names[i] || is_own(header, schema, header->names[i], role))
            continue;
        const struct column column = {
            .name = arena_copy(arena, header->names[i], error),
            .role = role,
            .type = SPEEDUP_REAL,
            .unit = "",
        };
        if (!column.name || !schema_add(schema, &column, error))
            return false;
    }
    return true;
}

enum speedup_type column_infer_type(struct column *column, const char *cell)
{
    int64_t integer = 0;
    if (number_parse_integer(cell, &integer))
        return SPEEDUP_INTEGER;
    if (!*cell || sheet_is_number(cell))
        return SPEEDUP_REAL;
    column->type = SPEEDUP_TEXT;
    return strcasecmp(cell, "true") == 0 || strcasecmp(cell, "false") == 0 ? SPEEDUP_BOOLEAN
                                                                           : SPEEDUP_TEXT;
}
