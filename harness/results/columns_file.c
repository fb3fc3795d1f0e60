#include "results/columns_file.h"

#include "base/name.h"
#include "results/sample_row.h"

#include <string.h>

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

enum { ROLE, NAME, TYPE, UNIT, TOLERANCE, ABSOLUTE, BETTER, FIELD_COUNT };

struct reader {
    struct arena *arena;
    struct schema *schema;
};

static bool read_row(void *context, struct sheet *sheet, struct speedup_error *error)
{
    const struct reader *reader = context;
    struct column column = {
        .name = arena_copy(reader->arena, sheet_text(sheet, NAME), error),
        .unit = arena_copy(reader->arena, sheet_text(sheet, UNIT), error),
    };
    if (!column.name || !column.unit)
        return false;
    if (strcmp(sheet_text(sheet, ROLE), "measure") == 0) {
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
    if (!name_require("role", sheet_text(sheet, ROLE), role_names, WORKLOAD_ROLE_COUNT, &role,
                      error) ||
        !name_require("type", sheet_text(sheet, TYPE), type_names, SPEEDUP_COUNT(type_names), &type,
                      error) ||
        !sheet_real(sheet, TOLERANCE, &column.tolerance, error) ||
        !sheet_real(sheet, ABSOLUTE, &column.absolute, error) ||
        !better_parse(sheet_text(sheet, BETTER), &column.better, error))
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
    static const char *const fields[FIELD_COUNT] = {"role",      "name",     "type",  "unit",
                                                    "tolerance", "absolute", "better"};
    struct sheet sheet = sheet_of_fields(fields, FIELD_COUNT, UNIT, read_row, &reader);
    return sheet_read(path, &sheet, error);
}

bool columns_locate(struct sheet *header, const struct schema *schema, int positions[COLUMN_COUNT],
                    struct speedup_error *error)
{
    int columns[COLUMN_COUNT];
    const char *names[COLUMN_COUNT];
    size_t count = 0;
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (column_is_own(i) && schema_has(schema, i) && sample_cell_of(i).type != CELL_NONE)
            columns[count++] = i;
    for (int i = 0; i < COLUMN_COUNT; i++)
        if (!column_is_own(i) && schema_has(schema, i))
            columns[count++] = i;
    for (size_t i = 0; i < count; i++)
        names[i] = schema_name(schema, columns[i]);
    /* All at once, so that the workload's `Full_Steps` cannot pass for our `full_steps`. */
    if (!sheet_expect(header, names, count, error))
        return false;
    for (int i = 0; i < COLUMN_COUNT; i++)
        positions[i] = SHEET_ABSENT;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = sheet_locate(header, names[i],
                          column_is_parameter(columns[i]) || sample_cell_of(columns[i]).is_required,
                          &positions[columns[i]], error);
    return ok;
}
