#include "analysis/disturbance_tally.h"

void disturbance_tally_add(struct disturbance_tally *tally, const struct summary *summary)
{
    tally->cases += summary_is_ok(summary);
    if (!summary_is_disturbed(summary))
        return;
    tally->disturbed++;
    /* A case that has the flag from a single row may have a mean under the limit, or none. */
    const double size = summary_mean(summary, COLUMN_DISTURBANCE);
    if (size > DISTURBANCE_LIMIT)
        buffer_add_bytes(&tally->sizes, &size, sizeof size);
    for (size_t i = 0; i < summary->stored->sample_count; i++) {
        const struct sample *sample = &summary->stored->samples[i];
        if (sample->disturbed_by != CAUSE_NONE)
            tally->delays[sample->disturbed_by] +=
                fmax(sample->metrics[COLUMN_DISTURBANCE], DISTURBANCE_LIMIT);
    }
}

struct disturbance_extent disturbance_tally_extent(struct disturbance_tally *tally)
{
    double *sizes = (void *)tally->sizes.data;
    const size_t count = tally->sizes.length / sizeof *sizes;
    struct disturbance_extent extent = {.largest = moments_of(sizes, count).maximum};
    extent.median = median_of(sizes, count);
    size_t causes = 0;
    for (enum cause cause = CAUSE_NONE; cause < CAUSE_COUNT; cause++) {
        causes += tally->delays[cause] > 0;
        if (tally->delays[cause] > tally->delays[extent.cause])
            extent.cause = cause;
    }
    extent.has_other_causes = causes > 1;
    return extent;
}
