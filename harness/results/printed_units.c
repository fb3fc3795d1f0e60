/* Converts a metric that programs printed in several units. */
#include "results/samples.h"

#include "base/unit.h"

#include <math.h>

static void convert(struct stored_case *stored, size_t output, double factor)
{
    stored->output_means[output] *= factor;
    for (size_t i = 0; i < stored->sample_count; i++)
        ((double *)stored->samples[i].metrics)[output_column(output)] *= factor;
}

static bool apply(struct samples *samples, size_t output, size_t units, const char *folder,
                  struct speedup_error *error)
{
    struct column *metric = &samples->schema.outputs[output];
    for (size_t i = 0; !*metric->unit && i < samples->case_count; i++)
        if (samples->cases[i].outputs)
            metric->unit = samples->cases[i].outputs[units];
    for (size_t i = 0; i < samples->case_count; i++) {
        struct stored_case *stored = &samples->cases[i];
        if (!stored->outputs)
            continue;
        const double factor = unit_factor(stored->outputs[units], metric->unit);
        if (isnan(factor))
            return SPEEDUP_FAIL(error,
                                "%s/" RESULTS_SAMPLES_FILE ":%u: %s is in %s, which cannot be "
                                "converted to the %s of other cases",
                                folder, (unsigned)stored->samples->line, metric->name,
                                stored->outputs[units], metric->unit);
        if (factor != 1)
            convert(stored, output, factor);
    }
    return true;
}

bool printed_units_apply(struct samples *samples, const char *folder, struct speedup_error *error)
{
    const struct schema *schema = &samples->schema;
    for (size_t i = 0; i < schema->output_count; i++) {
        const int units = schema_find_companion(schema, i, METRIC_PRINTED_UNIT);
        if (units >= 0 && column_is_metric(&schema->outputs[i]) && !*schema->outputs[i].unit &&
            !apply(samples, i, (size_t)units, folder, error))
            return false;
    }
    return true;
}
