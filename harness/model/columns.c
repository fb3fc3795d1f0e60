#include "model/columns.h"

#include "base/name.h"

#include <string.h>

const char *const type_names[SPEEDUP_PATH + 1] = {"integer", "real", "boolean", "text", "path"};

const struct speedup_parameter threads_parameter = {
    .name = "threads",
    .type = SPEEDUP_INTEGER,
    .role = SPEEDUP_TUNING,
    .minimum = 1,
    .maximum = 8192,
    .help = "OpenMP threads; without it, every usable CPU",
};

bool parameter_is_always_tuning(const char *name)
{
    static const char *const launch_shape[] = {"threads_per_block", "blocks"};
    return strcmp(name, threads_parameter.name) == 0 ||
           name_find(name, launch_shape, SPEEDUP_COUNT(launch_shape)) >= 0;
}

bool column_name_is_taken(const char *name)
{
    /* Never add to these: a released config may use any other name. */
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

const char *const better_names[SPEEDUP_LOWER + 1] = {"", "higher", "lower"};

bool better_parse(const char *name, enum speedup_better *better, struct speedup_error *error)
{
    const int position = name_find(name, better_names, SPEEDUP_COUNT(better_names));
    if (position < 0)
        return SPEEDUP_FAIL(error, "better must be higher or lower, not '%.80s'", name);
    *better = (enum speedup_better)position;
    return true;
}

enum speedup_better column_better(const struct column *column)
{
    static const char *const times[] = {"s", "seconds", "ms", "us", "µs", "ns", "min"};
    const char *slash = strrchr(column->unit, '/');
    if (column->better != SPEEDUP_BY_UNIT || !column_is_metric(column))
        return column->better;
    if (slash && strcmp(slash, "/s") == 0)
        return SPEEDUP_HIGHER;
    return name_find(column->unit, times, SPEEDUP_COUNT(times)) >= 0 ? SPEEDUP_LOWER
                                                                     : SPEEDUP_BY_UNIT;
}

int column_find(const char *name, const struct column *columns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(columns[i].name, name) == 0)
            return (int)i;
    return -1;
}

int columns_find_companion(const struct columns *columns, size_t output, const char *ending)
{
    const char *name = columns->outputs[output].name;
    for (size_t i = output + 1; i < columns->output_count; i++)
        if (columns->outputs[i].type == SPEEDUP_TEXT &&
            strncmp(columns->outputs[i].name, name, strlen(name)) == 0 &&
            strcmp(columns->outputs[i].name + strlen(name), ending) == 0)
            return (int)i;
    return -1;
}

bool columns_have(const struct columns *columns, const char *name)
{
    return column_find(name, columns->parameters, columns->parameter_count) >= 0 ||
           column_find(name, columns->outputs, columns->output_count) >= 0;
}

bool columns_add(struct columns *columns, const struct column *column, struct speedup_error *error)
{
    if (columns_have(columns, column->name) || column_name_is_taken(column->name))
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

const char *column_plain_name(const char *own)
{
    return own + (strncmp(own, YIELDING(""), strlen(YIELDING(""))) == 0 ? strlen(YIELDING("")) : 0);
}

const char *columns_own_name(const struct columns *columns, const char *own)
{
    if (!columns_have(columns, column_plain_name(own)))
        return column_plain_name(own);
    return columns_have(columns, own) ? NULL : own;
}
