/* samples.csv is refused by name, or each of its cases can be found and holds usable samples. */
#include "results/samples.h"
#include "target.h"

#include <math.h>

static void check_cases(const struct samples *samples)
{
    size_t total = 0;
    for (size_t i = 0; i < samples->case_count; i++) {
        const struct stored_case *stored = &samples->cases[i];
        PROMISE(stored == samples_find(samples, stored_case_key(&samples->schema, stored)));
        for (size_t j = 0; j < stored->sample_count; j++)
            PROMISE(isfinite(stored->samples[j].metrics[COLUMN_SECONDS]) &&
                    stored->samples[j].metrics[COLUMN_SECONDS] >= 0);
        total += stored->sample_count;
    }
    PROMISE(total == samples->sample_count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char name[] = "fuzzed.csv";
    struct buffer bytes = {0};
    buffer_add_bytes(&bytes, data, size);
    struct speedup_error error;
    struct samples samples;
    if (samples_parse(&bytes, name, NULL, &samples, &error))
        check_cases(&samples);
    else
        PROMISE(strstr(error.message, name));
    samples_free(&samples);
    buffer_free(&bytes);
    return 0;
}
