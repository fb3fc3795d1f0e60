#include "analysis/summary.h"

#include "base/error.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>

static unsigned own_flags(const struct summary *summary, int64_t repeats)
{
    const unsigned stored = summary->stored->flags;
    const double shortest = stored & FLAG_WALL_TIME ? SHORTEST_PROCESS_SECONDS : SHORTEST_SECONDS;
    unsigned flags = 0;
    if (summary->step_seconds.deviation > NOISY_VARIATION * summary->step_seconds.mean)
        flags |= FLAG_NOISY;
    if (summary->seconds.mean < shortest)
        flags |= FLAG_TOO_SHORT;
    if (summary_is_ok(summary) && (int64_t)summary->seconds.count < repeats)
        flags |= FLAG_INCOMPLETE;
    return stored | flags;
}

bool summary_start(struct summary *summary, const struct stored_case *stored, int64_t repeats,
                   struct speedup_error *error)
{
    const size_t count = stored->status == STATUS_OK ? stored->sample_count : 0;
    double *values = calloc(count + 1, sizeof *values);
    if (!values)
        return FAIL_NO_MEMORY(error);
    *summary = (struct summary){.stored = stored, .seed = "", .label = "", .serial_fraction = NAN};

    for (size_t i = 0; i < count; i++) {
        values[i] = stored->samples[i].seconds;
        if (i == 0 || stored->samples[i].steps < summary->steps)
            summary->steps = stored->samples[i].steps;
    }
    summary->seconds = moments_of(values, count);
    summary->median_seconds = median_of(values, count);

    const size_t stepped = summary->steps > 0 ? count : 0;
    for (size_t i = 0; i < stepped; i++)
        values[i] = stored->samples[i].seconds / (double)stored->samples[i].steps;
    summary->step_seconds = moments_of(values, stepped);

    for (size_t i = 0; i < count; i++)
        values[i] = stored->samples[i].setup_seconds;
    summary->setup_seconds = moments_of(values, count);

    summary->full_steps = summary->steps;
    summary->flags = own_flags(summary, repeats);
    free(values);
    return true;
}

const char *summary_cell(const struct summary *summary, int dimension)
{
    const struct stored_case *stored = summary->stored;
    switch (dimension) {
    case DIMENSION_NONE:
        return "";
    case DIMENSION_IMPLEMENTATION:
        return stored->implementation;
    case DIMENSION_BACKEND:
        return backend_names[stored->backend];
    case DIMENSION_VARIANT:
        return implementation_variant(stored->implementation);
    case DIMENSION_SEED:
        return summary->seed;
    case DIMENSION_LABEL:
        return summary->label;
    default:
        if (dimension < DIMENSION_FIRST_OUTPUT)
            return stored->parameters[dimension - DIMENSION_FIRST_PARAMETER];
        return stored->outputs ? stored->outputs[dimension - DIMENSION_FIRST_OUTPUT] : "";
    }
}

double summary_number(const struct summary *summary, int dimension)
{
    double value = 0;
    return number_parse_real(summary_cell(summary, dimension), &value) ? value : NAN;
}

bool summary_uses(const struct summary *summary, const struct columns *columns, int dimension)
{
    return !dimension_is_tuning(columns, dimension) ||
           (summary->uses >> (dimension - DIMENSION_FIRST_PARAMETER) & 1U);
}

struct ratio summary_speedup(const struct summary *summary, const struct summary *other)
{
    if (!other)
        return (struct ratio){NAN, NAN, NAN};
    struct ratio ratio = ratio_of(&other->step_seconds, &summary->step_seconds);
    if (other == summary && !isnan(ratio.value))
        ratio = (struct ratio){.value = 1, .log_error = 0, .degrees = 1};
    return ratio;
}
