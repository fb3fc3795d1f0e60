/* One run of a case: what is asked of a runner, and what it measured. */
#ifndef RUNNER_REPETITION_H
#define RUNNER_REPETITION_H

#include "model/metric.h"
#include "model/status.h"
#include "runner/placement.h"

#include <math.h>

struct repetition {
    size_t implementation; /* its place in the workload's table */
    size_t problem, input; /* repetitions that agree on these and `is_reduced` share their input */
    bool is_reduced;       /* of the problem's small twin, which is only for checking answers */
    int64_t steps;
    int threads;
    struct placement placement;
    double host_bytes;
    struct speedup_value values[SPEEDUP_MAX_PARAMETERS];
};

enum answer_kind { ANSWER_NONE, ANSWER_DIGEST, ANSWER_NUMBERS };

struct answer {
    enum answer_kind kind;
    uint64_t digest; /* beside numbers: of what their doubles lost, or 0 */
    const double *numbers;
    size_t count;
};

struct measurement {
    enum status status;
    struct speedup_error cause; /* unless the status is ok */
    unsigned flags;

    double metrics[METRIC_FIRST_OUTPUT]; /* NaN where unknown */
    int64_t fewest_steps;                /* as in speedup_output */

    /* Their numbers and texts last until the next measurement. */
    struct answer answer;
    struct speedup_value outputs[SPEEDUP_MAX_COLUMNS];
};

static inline struct measurement measurement_empty(enum status status)
{
    struct measurement measurement = {.status = status};
    for (size_t i = 0; i < METRIC_FIRST_OUTPUT; i++)
        measurement.metrics[i] = NAN;
    return measurement;
}

#endif
