#include "report/compare/answer.h"

#include "report/text/digits.h"
#include "report/text/wording.h"

#include <math.h>
#include <string.h>

struct tally compare_tally(const struct comparison *comparison, const char *label)
{
    struct tally tally = {0};
    double log_ratios = 0;
    double lowest = INFINITY;
    for (size_t i = 0; i < comparison->shared.count; i++) {
        const struct summary *summary = comparison->shared.items[i];
        const char *verdict = summary->label == label ? comparison_verdict(summary) : "";
        if (!*verdict)
            continue;
        const double ratio = summary_speedup(summary, summary->baseline).value;
        const bool is_slower = strcmp(verdict, "slower") == 0;
        tally.total++;
        tally.faster += strcmp(verdict, "faster") == 0;
        tally.slower += is_slower;
        tally.first_seconds += measure_of(summary->baseline, COLUMN_SECONDS, SPREAD_NONE).value;
        tally.seconds += measure_of(summary, COLUMN_SECONDS, SPREAD_NONE).value;
        log_ratios += log(ratio);
        if (!tally.worst || (is_slower && (tally.slower == 1 || ratio < lowest))) {
            tally.worst = summary;
            lowest = ratio;
        }
    }
    tally.inconclusive = tally.total - tally.faster - tally.slower;
    tally.mean_ratio = tally.total > 0 ? exp(log_ratios / (double)tally.total) : NAN;
    return tally;
}

static void add_ratio(struct buffer *text, const struct summary *summary)
{
    wording_estimate(text, measure_of(summary, COLUMN_SPEEDUP, SPREAD_INTERVAL), QUANTITY_RATIO);
}

static void add_folder(struct buffer *text, const struct comparison *comparison, const char *label,
                       const char *first)
{
    const struct tally tally = compare_tally(comparison, label);
    wording_separate(text, " ");
    if (!tally.worst) {
        buffer_format(text, "No case of %s can be compared with %s.", label, first);
    } else if (tally.total == 1) {
        buffer_format(text, "%s %s %s: the ratio of their speeds is ", label,
                      tally.faster   ? "is faster than"
                      : tally.slower ? "is slower than"
                                     : "cannot be told apart from",
                      first);
        add_ratio(text, tally.worst);
        buffer_add_char(text, '.');
    } else {
        if (tally.inconclusive == tally.total)
            buffer_format(text, "%s cannot be told apart from %s in any of %zu cases.", label,
                          first, tally.total);
        else
            buffer_format(text, "%s is faster than %s in %zu of %zu cases, and slower in %zu.",
                          label, first, tally.faster, tally.total, tally.slower);
        const struct estimate mean = {tally.mean_ratio, NAN, NAN};
        buffer_format(text, " On the geometric mean, it is %s times as fast.",
                      digits_of(mean, QUANTITY_RATIO, SPREAD_NONE).text);
    }
    if (tally.total > 1 && tally.slower > 0) {
        buffer_add(text, " The worst slowdown is to a ratio of ");
        add_ratio(text, tally.worst);
        buffer_add(text, ", for ");
        wording_case(text, &comparison->joined, tally.worst, experiment_axes(&comparison->joined));
        buffer_add_char(text, '.');
    }
}

void compare_answer(struct document *document, const struct compare_inputs *inputs,
                    const struct comparison *comparison, size_t disagreements)
{
    struct buffer text = {0};
    for (size_t i = 1; i < inputs->folder_count; i++)
        add_folder(&text, comparison, inputs->labels[i], inputs->labels[0]);
    if (disagreements > 0)
        buffer_add(&text, " The folders give different answers to the same problem.");
    document_answer(document, &text, COLUMN_SPEEDUP);
}
