#include "results/columns_file.h"

#include "base/name.h"
#include "results/sample_row.h"

#include <string.h>
#include <strings.h>

static const char *const role_names[COLUMN_ROLE_COUNT] = {"problem", "tuning", "result", "fact",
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
    csv_add_text(text, column->is_appended ? "last" : "");
    csv_end_row(text);
}

static void add_columns(const struct column *columns, size_t count, struct buffer *text)
{
    for (const struct column *column = columns; column < columns + count; column++)
        add_column(column, role_names[column->role], text);
}

void columns_format(const struct columns *columns, struct buffer *text)
{
    const struct column measures[] = {
        {.name = "steps", .type = SPEEDUP_INTEGER, .unit = columns->step_name},
        {.name = "work_per_step", .type = SPEEDUP_REAL, .unit = columns->work_unit},
    };
    buffer_add(text, "name,role,type,unit,tolerance,absolute,better,place\n");
    add_columns(columns->parameters, columns->parameter_count, text);
    for (size_t i = 0; i < SPEEDUP_COUNT(measures); i++)
        add_column(&measures[i], "measure", text);
    if (columns->has_energy)
        add_column(&(struct column){.name = "joules", .type = SPEEDUP_REAL, .unit = "J"}, "measure",
                   text);
    if (columns->has_builds)
        add_column(&(struct column){.name = "build_id", .type = SPEEDUP_TEXT, .unit = ""},
                   "measure", text);
    add_columns(columns->outputs, columns->output_count, text);
}

struct reader {
    struct arena *arena;
    struct columns *columns;
    int name, role, type, unit, tolerance, absolute, better, place;
};

static bool read_header(void *context, struct sheet *sheet, struct speedup_error *error)
{
    static const char *const optional[] = {"unit", "tolerance", "absolute", "better", "place"};
    struct reader *reader = context;
    if (!sheet_expect(sheet, optional, SPEEDUP_COUNT(optional), error))
        return false;
    reader->unit = sheet_find(sheet, "unit");
    reader->tolerance = sheet_find(sheet, "tolerance");
    reader->absolute = sheet_find(sheet, "absolute");
    reader->better = sheet_find(sheet, "better");
    reader->place = sheet_find(sheet, "place");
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
        .is_appended = strcmp(sheet_text(sheet, reader->place), "last") == 0,
    };
    if (!column.name || !column.unit)
        return false;
    if (strcmp(sheet_text(sheet, reader->role), "measure") == 0) {
        if (strcmp(column.name, "steps") == 0)
            reader->columns->step_name = column.unit;
        else if (strcmp(column.name, "work_per_step") == 0)
            reader->columns->work_unit = column.unit;
        else if (strcmp(column.name, "joules") == 0)
            reader->columns->has_energy = true;
        else if (strcmp(column.name, "build_id") == 0)
            reader->columns->has_builds = true;
        return true;
    }
    size_t role = 0;
    size_t type = 0;
    if (!name_require("role", sheet_text(sheet, reader->role), role_names, COLUMN_ROLE_COUNT, &role,
                      error) ||
        !name_require("type", sheet_text(sheet, reader->type), type_names,
                      SPEEDUP_COUNT(type_names), &type, error) ||
        !sheet_real(sheet, reader->tolerance, &column.tolerance, error) ||
        !sheet_real(sheet, reader->absolute, &column.absolute, error) ||
        !better_parse(sheet_text(sheet, reader->better), &column.better, error))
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
        return COLUMN_TUNING;
    if (node_find(node_find(root, "params"), name) ||
        (is_in_order && position > first && position < last))
        return COLUMN_PROBLEM;
    return COLUMN_FACT;
}

/* Whether it is one of the harness's columns that follow the workload's. */
static bool is_appended(const struct sheet *header, bool has_energy, const char *name)
{
    for (size_t i = FIELD_FIRST_APPENDED; i < FIELD_COUNT; i++) {
        if (sample_field_is_of_energy(i) && !has_energy)
            continue;
        const char *own = sample_field(i).name;
        if (strcmp(name, sheet_find(header, own) == SHEET_ABSENT ? column_plain_name(own) : own) ==
            0)
            return true;
    }
    return false;
}

bool columns_infer(struct arena *arena, const struct sheet *header, const struct config *config,
                   struct columns *columns, struct speedup_error *error)
{
    *columns = (struct columns){.step_name = "", .work_unit = ""};
    const char *sign_of_energy = column_plain_name(sample_field(FIELD_ENERGY_REASON).name);
    columns->has_energy = sheet_find(header, sign_of_energy) != SHEET_ABSENT;
    columns->has_builds = sheet_find(header, "build_id") != SHEET_ABSENT;
    for (size_t i = 0; i < header->column_count; i++) {
        const enum column_role role = role_of(header, (int)i, config ? &config->root : NULL);
        if (!*header->names[i] || column_name_is_taken(header->names[i]) ||
            (role == COLUMN_FACT && is_appended(header, columns->has_energy, header->names[i])))
            continue;
        const struct column column = {
            .name = arena_copy(arena, header->names[i], error),
            .role = role,
            .type = SPEEDUP_REAL,
            .unit = "",
        };
        if (!column.name || !columns_add(columns, &column, error))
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
