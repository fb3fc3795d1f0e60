/* The quantities that a table or figure can show of a case, by name. */
#ifndef ANALYSIS_MEASURE_H
#define ANALYSIS_MEASURE_H

#include "analysis/experiment.h"

enum {

    MEASURE_SECONDS_PER_STEP,
    MEASURE_MEAN_SECONDS, /* this and the next two are of the steps that ran */
    MEASURE_MEDIAN_SECONDS,
    MEASURE_MIN_SECONDS,

    MEASURE_SPEEDUP,
    MEASURE_SPEEDUP_VS_BEST_SERIAL,
    MEASURE_SPEEDUP_VS_OWN_SERIAL,
    MEASURE_SPEEDUP_WITH_TRANSFERS,
    MEASURE_EFFICIENCY,
    MEASURE_KARP_FLATT,
    MEASURE_AMDAHL_SERIAL_FRACTION,
    MEASURE_THROUGHPUT,
    MEASURE_WORK_PER_JOULE,
    MEASURE_FIRST_METRIC, /* of the full run: scaled up, if they scale and the budget cut it */
    MEASURE_SECONDS = MEASURE_FIRST_METRIC + METRIC_SECONDS,
    MEASURE_SETUP_SECONDS = MEASURE_FIRST_METRIC + METRIC_SETUP_SECONDS,
    MEASURE_JOULES = MEASURE_FIRST_METRIC + METRIC_JOULES,
    MEASURE_FIRST_OUTPUT =
        MEASURE_FIRST_METRIC + METRIC_FIRST_OUTPUT, /* the workload's numeric columns */
    MEASURE_COUNT = MEASURE_FIRST_OUTPUT + SPEEDUP_MAX_COLUMNS,
};

enum quantity {
    QUANTITY_PLAIN,
    QUANTITY_TIME,
    QUANTITY_RATIO,
    QUANTITY_RATE,
    QUANTITY_ENERGY,
    QUANTITY_POWER
};

/* What the bounds of an estimate mean. */
enum spread { SPREAD_NONE, SPREAD_DEVIATION, SPREAD_INTERVAL, SPREAD_RANGE, SPREAD_COUNT };

/* NaN where something does not apply. */
struct estimate {
    double value, low, high;
};

/* NULL if the workload has no such numeric column. */
const char *measure_name(const struct columns *columns, int measure);

bool measure_require(const struct columns *columns, const char *name, int *measure,
                     struct speedup_error *error);

enum quantity measure_quantity(const struct columns *columns, int measure);

/* The measure itself; but for a time that cannot be scaled to its full run, the time per step. */
int measure_available(const struct experiment *experiment, int measure);

/* The case that a measure compares with, or NULL. */
const struct summary *measure_reference(const struct summary *summary, int measure);

/* Whether the metric is reported beside time, and some case has it. */
bool measure_has_metric(const struct experiment *experiment, int metric);

struct estimate measure_of(const struct summary *summary, int measure, enum spread spread);

/* Whether any case has a value for it. */
bool measure_is_known(const struct experiment *experiment, int measure);

#endif
