#include "analysis/sweep.h"

#include "analysis/measure.h"
#include "analysis/scaling.h"

#include <stdlib.h>

static bool work_changes(struct selection cases)
{
    double least = NAN;
    double most = NAN;
    for (size_t i = 0; i < cases.count; i++) {
        least = fmin(least, cases.items[i]->stored->work_per_step);
        most = fmax(most, cases.items[i]->stored->work_per_step);
    }
    return most > least;
}

bool sweep_size_axis(const struct experiment *experiment, struct arena *arena, int *axis,
                     struct speedup_error *error)
{
    const struct dimensions *axes = &experiment->problem_axes;
    *axis = COLUMN_NONE;
    for (size_t i = 0; i < axes->count; i++) {
        struct groups lines;
        if (!experiment_group(experiment, arena, experiment->cases,
                              dimensions_without(*axes, dimensions_of(axes->items[i])), &lines,
                              error))
            return false;
        if (lines.count > 0 && !experiment->config->is_weak && work_changes(lines.items[0])) {
            *axis = axes->items[i];
            return true;
        }
        if (*axis == COLUMN_NONE && dimension_is_numeric(experiment->schema, axes->items[i]))
            *axis = axes->items[i];
    }
    return true;
}

static int compare_work(const void *left, const void *right)
{
    const struct summary *a = *(const struct summary *const *)left;
    const struct summary *b = *(const struct summary *const *)right;
    const double difference = fmax(a->stored->work_per_step, 0) - fmax(b->stored->work_per_step, 0);
    return difference != 0 ? (difference > 0) - (difference < 0) : (a > b) - (a < b);
}

struct crossover sweep_crossover(const struct experiment *experiment, struct selection cases,
                                 int axis, int measure)
{
    /* Along a numeric axis, cases are in order already. */
    if (!dimension_is_numeric(experiment->schema, axis))
        qsort(cases.items, cases.count, sizeof *cases.items, compare_work);
    struct crossover crossover = {0};
    for (size_t i = cases.count; i-- > 0;) {
        const double low = measure_of(cases.items[i], measure, SPREAD_INTERVAL).low;
        /* From a start on several processors, S is above 1 by definition. */
        if (isnan(low) || (measure == COLUMN_SPEEDUP_VS_OWN_SERIAL &&
                           scaling_start_processors(cases.items[i]) > 1))
            continue;
        crossover.is_tested = true;
        if (low <= 1)
            break;
        crossover.from = cases.items[i];
    }
    return crossover;
}
