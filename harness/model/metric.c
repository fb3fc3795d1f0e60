#include "model/metric.h"

const struct metric own_metrics[METRIC_FIRST_OUTPUT] = {
    [METRIC_SECONDS] = {"seconds", "Time", "s", .scales_with_steps = true},
    [METRIC_SETUP_SECONDS] = {"setup_seconds", "Set-up time", "s", false},
    [METRIC_WALL_SECONDS] = {YIELDING("wall_seconds"), "Wall time", "s", .scales_with_steps = true},
    [METRIC_RESOLUTION_SECONDS] = {YIELDING("resolution_seconds"), "Clock resolution", "s", false},
};

struct metric metric_of(const struct columns *columns, int metric)
{
    if (metric < METRIC_FIRST_OUTPUT) {
        struct metric own = own_metrics[metric];
        own.name = columns_own_name(columns, own.name);
        return own;
    }
    const struct column *output = &columns->outputs[metric - METRIC_FIRST_OUTPUT];
    if ((size_t)metric >= metric_count(columns) || output->role != COLUMN_FACT ||
        output->type != SPEEDUP_REAL)
        return (struct metric){0};
    return (struct metric){.name = output->name, .unit = output->unit};
}
