#include "results/columns.h"

#include "base/csv.h"
#include "base/name.h"
#include "results/sheet.h"

#include <string.h>

const char *const type_names[SPEEDUP_PATH + 1] = {"integer", "real", "boolean", "text", "path"};

static const char *const role_names[COLUMN_ROLE_COUNT] = {"problem", "tuning", "result", "fact"};

bool column_name_is_taken(const char *name)
{
    /* clang-format off */
    static const char *const taken[] = {
        "experiment", "workload", "implementation", "seed", "repetition", "steps", "seconds",
        "setup_seconds", "work_per_step", "processors", "status", "reason", "flags",
        "checked_against", "checked_steps",
        "samples", "mean_seconds", "sd_seconds", "median_seconds", "min_seconds",
        "seconds_per_step", "speedup", "speedup_low", "speedup_high", "speedup_vs_best_serial",
        "efficiency", "karp_flatt", "efficiency_low", "efficiency_high", "amdahl_serial_fraction",
        "speedup_with_transfers", "speedup_vs_own_serial",
        "throughput", "throughput_unit", "max_seconds",
        "label", "ratio", "ratio_low", "ratio_high", "verdict",
    };
    /* clang-format on */
    return name_find(name, taken, SPEEDUP_COUNT(taken)) >= 0;
}

int column_find(const char *name, const struct column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(columns[i].name, name) == 0)
            return (int)i;
    return -1;
}

bool columns_add(struct columns *columns, const struct column *column, struct speedup_error *error)
{
    if (column_find(column->name, columns->parameters, columns->parameter_count) >= 0 ||
        column_find(column->name, columns->outputs, columns->output_count) >= 0 ||
        column_name_is_taken(column->name))
        return SPEEDUP_FAIL(error, "there is already a column '%.200s'", column->name);
    if (column->role == COLUMN_PROBLEM || column->role == COLUMN_TUNING) {
        if (columns->parameter_count == SPEEDUP_MAX_PARAMETERS)
            return SPEEDUP_FAIL(error, "there are more than %d parameters", SPEEDUP_MAX_PARAMETERS);
        columns->parameters[columns->parameter_count++] = *column;
    } else {
        if (columns->output_count == SPEEDUP_MAX_COLUMNS)
            return SPEEDUP_FAIL(error, "there are more than %d outputs", SPEEDUP_MAX_COLUMNS);
        columns->outputs[columns->output_count++] = *column;
    }
    return true;
}

static void add_column(const char *name, const char *role, enum speedup_type type, const char *unit,
                       double tolerance, struct buffer *text)
{
    csv_add_text(text, name);
    csv_add_text(text, role);
    csv_add_text(text, type_names[type]);
    csv_add_text(text, unit);
    csv_add_real(text, tolerance);
    csv_end_row(text);
}

static void add_columns(const struct column *columns, size_t count, struct buffer *text)
{
    for (const struct column *column = columns; column < columns + count; column++)
        add_column(column->name, role_names[column->role], column->type, column->unit,
                   column->tolerance, text);
}

void columns_format(const struct columns *columns, struct buffer *text)
{
    buffer_add(text, "name,role,type,unit,tolerance\n");
    add_columns(columns->parameters, columns->parameter_count, text);
    add_column("steps", "measure", SPEEDUP_INTEGER, columns->step_name, 0, text);
    add_column("work_per_step", "measure", SPEEDUP_REAL, columns->work_unit, 0, text);
    add_columns(columns->outputs, columns->output_count, text);
}

struct reader {
    struct arena *arena;
    struct columns *columns;
    int name, role, type, unit, tolerance;
};

static bool read_header(void *context, struct sheet *sheet, struct speedup_error *error)
{
    struct reader *reader = context;
    reader->unit = sheet_find(sheet, "unit");
    reader->tolerance = sheet_find(sheet, "tolerance");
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
            reader->columns->step_name = column.unit;
        else if (strcmp(column.name, "work_per_step") == 0)
            reader->columns->work_unit = column.unit;
        return true;
    }
    size_t role = 0;
    size_t type = 0;
    if (!name_require("role", sheet_text(sheet, reader->role), role_names, COLUMN_ROLE_COUNT, &role,
                      error) ||
        !name_require("type", sheet_text(sheet, reader->type), type_names,
                      SPEEDUP_COUNT(type_names), &type, error) ||
        !sheet_real(sheet, reader->tolerance, &column.tolerance, error))
        return false;
    column.role = (enum column_role)role;
    column.type = (enum speedup_type)type;
    return columns_add(reader->columns, &column, error);
}

bool columns_read(struct arena *arena, const char *path, struct columns *columns,
                  struct speedup_error *error)
{
    *columns = (struct columns){.step_name = "", .work_unit = ""};
    struct reader reader = {.arena = arena, .columns = columns};
    struct sheet sheet = {.key_column = "role",
                          .visit_header = read_header,
                          .visit_row = read_row,
                          .context = &reader};
    return sheet_read(path, &sheet, error);
}
