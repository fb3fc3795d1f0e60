#include "model/metric.h"

const struct metric own_metrics[METRIC_FIRST_OUTPUT] = {
    [METRIC_SECONDS] = {"seconds", "Time", "s", .scales_with_steps = true},
    [METRIC_SETUP_SECONDS] = {"setup_seconds", "Set-up time", "s", false},
    [METRIC_WALL_SECONDS] = {YIELDING("wall_seconds"), "Wall time", "s", .scales_with_steps = true},
    [METRIC_RESOLUTION_SECONDS] = {YIELDING("resolution_seconds"), "Clock resolution", "s", false},
    [METRIC_CPU_SECONDS] = {YIELDING("cpu_seconds"), "CPU time", "s", .better = SPEEDUP_LOWER},
    [METRIC_PEAK_BYTES] = {YIELDING("peak_bytes"), "Peak memory (bytes)", "bytes",
                           .better = SPEEDUP_LOWER},
};

struct metric metric_of(const struct columns *columns, int metric)
{
    if (metric < METRIC_FIRST_OUTPUT) {
        struct metric own = own_metrics[metric];
        own.name = columns_own_name(columns, own.name);
        return own;
    }
    const struct column *output = &columns->outputs[metric - METRIC_FIRST_OUTPUT];
    if ((size_t)metric >= metric_count(columns) || !column_is_metric(output))
        return (struct metric){0};
    return (struct metric){
        .name = output->name, .unit = output->unit, .better = column_better(output)};
}

bool metric_is_reported(const struct columns *columns, int metric)
{
    const struct metric found = metric_of(columns, metric);
    return found.name && (metric >= METRIC_FIRST_OUTPUT || found.better != SPEEDUP_BY_UNIT);
}
