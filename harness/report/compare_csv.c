#include "report/compare_csv.h"

#include "base/csv.h"

static void add_row(const struct experiment *joined, const struct summary *summary,
                    const struct catalogue *parameters, struct buffer *text)
{
    const struct estimate ratio = measure_of(summary, MEASURE_SPEEDUP, SPREAD_INTERVAL);
    csv_add_text(text, joined->name);
    csv_add_text(text, joined->workload);
    csv_add_text(text, summary->stored->implementation);
    for (size_t i = 0; i < parameters->count; i++) {
        const int position = column_find(catalogue_key(parameters, i), joined->columns->parameters,
                                         joined->columns->parameter_count);
        csv_add_text_or_number(text, position < 0 ? "" : summary->stored->parameters[position]);
    }
    csv_add_text(text, summary->seed);
    csv_add_text(text, summary->label);
    csv_add_rounded(text, summary->step_seconds.mean);
    csv_add_rounded(text, ratio.value);
    csv_add_rounded(text, ratio.low);
    csv_add_rounded(text, ratio.high);
    csv_add_text(text, comparison_verdict(summary));
    csv_add_integer(text, (int64_t)summary->seconds.count);
    csv_add_integer(text, summary->steps);
    flags_add_cell(text, summary->flags);
    csv_end_row(text);
}

bool compare_csv_format(const struct compare_inputs *inputs, struct buffer *text,
                        struct speedup_error *error)
{
    const struct comparison *end = inputs->comparisons + inputs->comparison_count;
    struct catalogue parameters = {0};
    bool ok = true;
    for (const struct comparison *each = inputs->comparisons; each < end; each++)
        for (size_t i = 0; ok && each->shared.count > 0 && i < each->columns.parameter_count; i++)
            ok = catalogue_intern(&parameters, each->columns.parameters[i].name, error) != NULL;

    buffer_add(text, "experiment,workload,implementation,");
    for (size_t i = 0; i < parameters.count; i++)
        csv_add_text(text, catalogue_key(&parameters, i));
    buffer_add(text, "seed,label,seconds_per_step,ratio,ratio_low,ratio_high,verdict,samples,steps,"
                     "flags\n");
    for (const struct comparison *each = inputs->comparisons; each < end; each++)
        for (size_t i = 0; i < each->shared.count; i++)
            add_row(&each->joined, each->shared.items[i], &parameters, text);
    catalogue_free(&parameters);
    return ok;
}
