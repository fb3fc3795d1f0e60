/* The quantities that a table or figure can show of a case, by name. */
#ifndef ANALYSIS_MEASURE_H
#define ANALYSIS_MEASURE_H

#include "analysis/contrast.h"
#include "analysis/experiment.h"

/* What the bounds of an estimate mean. */
enum spread { SPREAD_NONE, SPREAD_DEVIATION, SPREAD_INTERVAL, SPREAD_RANGE, SPREAD_COUNT };

/* A measure is a statistic, a metric of the full run, or another numeric output. */
bool measure_require(const struct schema *schema, const char *name, int *measure,
                     struct speedup_error *error);

/* The measure itself; but for a time that cannot be scaled to its full run, the time per step. */
int measure_available(const struct experiment *experiment, int measure);

/* The case that a measure compares with, or NULL. */
const struct summary *measure_reference(const struct summary *summary, int measure);

static inline unsigned measure_flags(const struct summary *summary, int measure)
{
    return summary_ratio_flags(summary, measure_reference(summary, measure));
}

/* FLAG_DISTURBED if the measure has that flag in any of the cases that are ok, else 0. */
unsigned measure_disturbed_flag(struct selection cases, int measure);

/* Whether the metric is reported beside time, and some case has it. */
bool measure_has_metric(const struct experiment *experiment, int metric);

/* Lists those metrics, the workload's first, and returns how many there are. */
size_t measure_list_metrics(const struct experiment *experiment, int metrics[MAX_METRICS]);

struct estimate measure_of(const struct summary *summary, int measure, enum spread spread);

static inline double measure_value(const struct summary *summary, int measure)
{
    return measure_of(summary, measure, SPREAD_NONE).value;
}

/* Whether any case has a value for it. */
bool measure_is_known(const struct experiment *experiment, int measure);

#endif
