/* What a sweep as a whole shows: the size from which going parallel pays. */
#ifndef ANALYSIS_SWEEP_H
#define ANALYSIS_SWEEP_H

#include "analysis/experiment.h"

/* The problem axis that stands for size: the first along which the work per step changes, else
 * the first numeric one, else COLUMN_NONE. */
bool sweep_size_axis(const struct experiment *experiment, struct arena *arena, int *axis,
                     struct speedup_error *error);

struct crossover {
    bool is_tested;             /* some size has an interval for the speedup */
    const struct summary *from; /* NULL if even the largest size is not significantly faster */
};

/* Orders cases that differ along that axis by size, and finds the first from which every interval
 * of `measure` lies above 1. */
struct crossover sweep_crossover(const struct experiment *experiment, struct selection cases,
                                 int axis, int measure);

#endif
