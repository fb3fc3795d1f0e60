#include "results/columns.h"

#include "base/csv.h"
#include "base/name.h"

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
        "efficiency", "karp_flatt",
        "label", "ratio", "ratio_low", "ratio_high", "verdict",
    };
    /* clang-format on */
    return name_find(name, taken, SPEEDUP_COUNT(taken)) >= 0;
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
