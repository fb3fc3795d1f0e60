#include "results/columns_file.h"

#include "base/name.h"
#include "base/words.h"
#include "results/sample_row.h"

#include <string.h>
#include <strings.h>

static const char *const role_names[WORKLOAD_ROLE_COUNT] = {"problem", "tuning", "result", "fact",
                                                            "unit"};

static void add_column(const struct column *column, const char *role, struct buffer *text)
{
    csv_add_text(text, column->name);
    csv_add_text(text, role);
    csv_add_text(text, type_names[column->type]);
    csv_add_text(text, column->unit);
    csv_add_real(text, column->tolerance);
    csv_add_real(text, column->absolute);
    csv_add_text(text, better_names[column_better(column)]);
    csv_end_row(text);
}

static void add_columns(const struct column *columns, size_t count, struct buffer *text)
{
    for (const struct column *column = columns; column < columns + count; column++)
        add_column(column, role_names[column->role], text);
}

void columns_format(const struct schema *schema, struct buffer *text)
{
    const struct column measures[] = {
        {.name = "steps", .type = SPEEDUP_INTEGER, .unit = schema->step_name},
        {.name = "work_per_step", .type = SPEEDUP_REAL, .unit = schema->work_unit},
    };
    buffer_add(text, "name,role,type,unit,tolerance,absolute,better\n");
    add_columns(schema->parameters, schema->parameter_count, text);
    for (size_t i = 0; i < SPEEDUP_COUNT(measures); i++)
        add_column(&measures[i], "measure", text);
    if (schema->features & FEATURE_ENERGY)
        add_column(&(struct column){.name = "joules", .type = SPEEDUP_REAL, .unit = "J"}, "measure",
                   text);
    if (schema->features & FEATURE_BUILDS)
        add_column(&(struct column){.name = "build_id", .type = SPEEDUP_TEXT, .unit = ""},
                   "measure", text);
    add_columns(schema->outputs, schema->output_count, text);
}

struct reader {
    struct arena *arena;
    struct schema *schema;
    int name, role, type, unit, tolerance, absolute, better;
};

static bool read_header(void *context, struct sheet *sheet, struct speedup_error *error)
{
    static const char *const optional[] = {"unit", "tolerance", "absolute", "better"};
    struct reader *reader = context;
    if (!sheet_expect(sheet, optional, SPEEDUP_COUNT(optional), error))
        return false;
    reader->unit = sheet_find(sheet, "unit");
    reader->tolerance = sheet_find(sheet, "tolerance");
    reader->absolute = sheet_find(sheet, "absolute");
    reader->better = sheet_find(sheet, "better");
    return sheet_require(sheet, "name", &reader->name, error) &&
           sheet_require(sheet, "role", &reader->role, error) &&
           sheet_require(sheet, "type", &reader->type, error);
}

static bool read_row(void *context, struct sheet *sheet, struct speedup_error *error)
{
    const struct reader *reader = context;
    struct column column = {
        .name = arena_copy(reader->arena, sheet_text(sheet, reader->name), error),
        .unit = arena_copy(reader->arena, sheet_text(sheet, reader->unit), error),
    };
    if (!column.name || !column.unit)
        return false;
    if (strcmp(sheet_text(sheet, reader->role), "measure") == 0) {
        if (strcmp(column.name, "steps") == 0)
            reader->schema->step_name = column.unit;
        else if (strcmp(column.name, "work_per_step") == 0)
            reader->schema->work_unit = column.unit;
        else if (strcmp(column.name, "joules") == 0)
            reader->schema->features |= FEATURE_ENERGY;
        else if (strcmp(column.name, "build_id") == 0)
            reader->schema->features |= FEATURE_BUILDS;
        return true;
    }
    size_t role = 0;
    size_t type = 0;
    if (!name_require("role", sheet_text(sheet, reader->role), role_names, WORKLOAD_ROLE_COUNT,
                      &role, error) ||
        !name_require("type", sheet_text(sheet, reader->type), type_names,
                      SPEEDUP_COUNT(type_names), &type, error) ||
        !sheet_real(sheet, reader->tolerance, &column.tolerance, error) ||
        !sheet_real(sheet, reader->absolute, &column.absolute, error) ||
        !better_parse(sheet_text(sheet, reader->better), &column.better, error))
        return false;
    column.role = (enum column_role)role;
    column.type = (enum speedup_type)type;
    return schema_add(reader->schema, &column, error);
}

bool columns_read(struct arena *arena, const char *path, struct schema *schema,
                  struct speedup_error *error)
{
    *schema = (struct schema){.step_name = "", .work_unit = ""};
    struct reader reader = {.arena = arena, .schema = schema};
    struct sheet sheet = sheet_of("role", read_header, read_row, &reader);
    return sheet_read(path, &sheet, error);
}

bool columns_locate(struct sheet *header, const struct schema *schema, int positions[COLUMN_COUNT],
                    struct speedup_error *error)
{
    int columns[COLUMN_COUNT];
    const char *names[COLUMN_COUNT];
    const size_t count = sample_columns(schema, columns);
    for (size_t i = 0; i < count; i++)
        names[i] = schema_name(schema, columns[i]);
    /* All at once, so that the workload's `Full_Steps` cannot pass for our `full_steps`. */
    if (!sheet_expect(header, names, count, error))
        return false;
    for (int i = 0; i < COLUMN_COUNT; i++)
        positions[i] = SHEET_ABSENT;
    for (size_t i = 0; i < count; i++) {
        positions[columns[i]] = sheet_find(header, names[i]);
        if (positions[columns[i]] == SHEET_ABSENT &&
            (column_is_parameter(columns[i]) || sample_cell_of(columns[i]).is_required))
            return SPEEDUP_FAIL(error, "the column '%s' is missing", names[i]);
    }
    return true;
}

static bool is_tuning(const char *name, const struct node *root)
{

    const struct node *listed = node_find(root, "tuning");
    for (size_t i = 0; i < node_length(listed); i++) {
        const struct node *item = node_item(listed, i);
        if (item->kind == NODE_SCALAR && strcmp(item->text, name) == 0)
            return true;
    }
    return parameter_is_always_tuning(name);
}

static enum column_role role_of(const struct sheet *header, int position, const struct node *root)
{
    const char *name = header->names[position];
    const int first = sheet_find(header, "implementation");
    const int last = sheet_find(header, "seed");
    const bool is_in_order = first < last && sheet_find(header, "repetition") == last + 1;
    if (is_tuning(name, root))
        return ROLE_TUNING;
    if (node_find(node_find(root, "params"), name) ||
        (is_in_order && position > first && position < last))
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
    static const char *const maps[] = {"params", "derived", "metrics"};
    struct arena *arena = &header->arena;
    struct words names = {0};
    bool ok = words_add(arena, &names, threads_parameter.name, error);
    for (size_t i = 0; ok && config && i < SPEEDUP_COUNT(maps); i++)
        ok = add_keys(arena, node_find(&config->root, maps[i]), &names, error);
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
    if (!expect_likely_names(header, config, error))
        return false;
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (own_columns[i].role == ROLE_RECORD &&
            sheet_find(header, own_name_in(header, i)) != SHEET_ABSENT)
            schema->features |= own_columns[i].feature;
    for (size_t i = 0; i < header->column_count; i++) {
        const enum column_role role = role_of(header, (int)i, config ? &config->root : NULL);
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
