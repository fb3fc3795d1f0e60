/* What one run of a case gave, whether in a worker or as a user's program. */
#ifndef WORKER_MEASUREMENT_H
#define WORKER_MEASUREMENT_H

#include "results/format.h"

enum answer_kind { ANSWER_NONE, ANSWER_DIGEST, ANSWER_NUMBERS };

struct answer {
    enum answer_kind kind;
    uint64_t digest;
    const double *numbers;
    size_t count;
};

struct measurement {
    enum status status;
    struct speedup_error cause; /* unless the status is ok */
    unsigned flags;

    double seconds;       /* what is recorded */
    double run_seconds;   /* the wall time of the run, which is what a budget counts */
    double setup_seconds; /* NaN if unknown */

    /* Their numbers and texts last until the next measurement. */
    struct answer answer;
    struct speedup_value outputs[SPEEDUP_MAX_COLUMNS];
};

#endif
