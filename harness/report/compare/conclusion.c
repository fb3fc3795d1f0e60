/* What the verdicts on time come to, in sentences and in the overview. */
#include "report/compare/sections.h"

#include "report/text/digits.h"

/* Of the cases of one folder that have a verdict. */
struct tally {
    size_t total, of[VERDICT_WORSE + 1];
    double first_seconds, seconds; /* of one full run of each, in the first folder and in this */
    double mean_ratio;             /* geometric */
    const struct summary *worst;   /* of the slower cases; else the first case, or NULL */
    unsigned flags;                /* of all their ratios */
};

static struct tally tally_of(const struct comparison *comparison, size_t folder)
{
    struct tally tally = {0};
    struct geometric_mean mean = {0};
    double lowest = INFINITY;
    for (size_t i = 0; i < comparison->match_count; i++) {
        const struct summary *summary = comparison->matches[i].cases[folder];
        const struct contrast speedup =
            summary ? comparison_change(comparison, summary, COLUMN_SECONDS) : NO_CONTRAST;
        const enum verdict verdict = contrast_verdict(speedup);
        if (!summary || verdict == VERDICT_NONE)
            continue;
        tally.total++;
        tally.of[verdict]++;
        tally.flags |= measure_flags(summary, COLUMN_SPEEDUP);
        tally.first_seconds += measure_value(summary->baseline, COLUMN_SECONDS);
        tally.seconds += measure_value(summary, COLUMN_SECONDS);
        geometric_mean_add(&mean, speedup, 1);
        const bool is_worst = verdict == VERDICT_WORSE && speedup.value < lowest;
        lowest = is_worst ? speedup.value : lowest;
        tally.worst = is_worst || !tally.worst ? summary : tally.worst;
    }
    tally.mean_ratio = geometric_mean_of(&mean).value;
    return tally;
}

static void add_ratio(struct buffer *text, const struct summary *summary)
{
    wording_estimate(text, measure_of(summary, COLUMN_SPEEDUP, SPREAD_INTERVAL), QUANTITY_RATIO);
}

static void add_folder(struct buffer *text, const struct comparison *comparison, size_t folder)
{
    const struct tally tally = tally_of(comparison, folder);
    const char *label = comparison->labels[folder];
    const char *first = comparison->labels[0];
    wording_separate(text, " ");
    if (!tally.worst) {
        buffer_format(text, "No case of %s can be compared with %s.", label, first);
    } else if (tally.total == 1) {
        buffer_format(text, "%s %s %s: the ratio of their speeds is ", label,
                      tally.of[VERDICT_BETTER]  ? "is faster than"
                      : tally.of[VERDICT_WORSE] ? "is slower than"
                                                : "cannot be told apart from",
                      first);
        add_ratio(text, tally.worst);
        buffer_add_char(text, '.');
    } else {
        if (tally.of[VERDICT_INCONCLUSIVE] == tally.total)
            buffer_format(text, "%s cannot be told apart from %s in any of %zu cases.", label,
                          first, tally.total);
        else
            buffer_format(text, "%s is faster than %s in %zu of %zu cases, and slower in %zu.",
                          label, first, tally.of[VERDICT_BETTER], tally.total,
                          tally.of[VERDICT_WORSE]);
        const struct estimate mean = {tally.mean_ratio, NAN, NAN};
        buffer_format(text, " On the geometric mean, it is %s times as fast.",
                      digits_of(mean, QUANTITY_RATIO, SPREAD_NONE).text);
    }
    if (tally.total > 1 && tally.of[VERDICT_WORSE] > 0) {
        buffer_add(text, " The worst slowdown is to a ratio of ");
        add_ratio(text, tally.worst);
        buffer_add(text, ", for ");
        wording_case(text, &comparison->joined, tally.worst, experiment_axes(&comparison->joined));
        buffer_add_char(text, '.');
    }
    if (tally.flags & FLAG_DISTURBED)
        buffer_add(text, " " WORDING_DISTURBED);
}

/* A slower machine may scale just as well. */
static void add_speedups(struct buffer *text, const struct comparison *comparison, size_t folder)
{
    struct geometric_mean mean = {0};
    unsigned flags = 0;
    for (size_t i = 0; i < comparison->match_count; i++) {
        const struct summary *first = comparison_own(comparison, comparison->matches[i].cases[0]);
        const struct summary *other =
            comparison_own(comparison, comparison->matches[i].cases[folder]);
        if (!first || !other || first->baseline == first ||
            !comparison_shares_baseline(comparison, first, other))
            continue;
        const double ratio =
            measure_value(other, COLUMN_SPEEDUP) / measure_value(first, COLUMN_SPEEDUP);
        if (!isnormal(ratio))
            continue;
        geometric_mean_add(&mean, (struct contrast){ratio, .error = NAN}, 1);
        flags |= measure_flags(first, COLUMN_SPEEDUP) | measure_flags(other, COLUMN_SPEEDUP);
    }
    const struct estimate ratio = {geometric_mean_of(&mean).value, NAN, NAN};
    if (mean.weights > 0)
        wording_sentence(text, "Its own speedups are %s times those of %s%s%s.",
                         digits_of(ratio, QUANTITY_RATIO, SPREAD_NONE).text, comparison->labels[0],
                         mean.weights > 1 ? ", on the geometric mean" : "",
                         flags & FLAG_DISTURBED ? ", but some are disturbed" : "");
}

void compare_conclusion(struct document *document, const struct comparison *comparison)
{
    struct buffer text = {0};
    for (size_t folder = 1; folder < comparison->folder_count; folder++) {
        add_folder(&text, comparison, folder);
        add_speedups(&text, comparison, folder);
    }
    if (comparison->certain_mismatches > 0)
        buffer_add(&text, " The folders give different answers to the same problem.");
    document_answer(document, &text, COLUMN_SPEEDUP);
}

static void add_overview_row(const struct comparison *comparison, size_t folder,
                             struct table *table)
{
    const struct tally tally = tally_of(comparison, folder);
    if (tally.total == 0)
        return;
    table_add_text(table, comparison->joined.name);
    table_add_text(table, comparison->labels[folder]);
    table_add_number(table, tally.first_seconds, QUANTITY_TIME);
    table_add_number(table, tally.seconds, QUANTITY_TIME);
    table_add_number(table, tally.mean_ratio, QUANTITY_RATIO);
    table_mark_if_disturbed(table, tally.flags);
    table_add_format(table, "%zu", tally.of[VERDICT_BETTER]);
    table_add_format(table, "%zu", tally.of[VERDICT_WORSE]);
    table_add_format(table, "%zu", tally.of[VERDICT_INCONCLUSIVE]);
}

void compare_overview_table(const struct compare_inputs *inputs, struct table *table)
{
    static const struct table_column columns[] = {
        {.heading = "Experiment", .key = "experiment", .is_key = true},
        {.heading = "Folder", .key = "label", .is_key = true},
        {.heading = "First's time", .key = "first_seconds", .is_number = true},
        {.heading = "Its time", .key = "seconds", .is_number = true},
        {.heading = "Mean ratio", .key = "mean_ratio", .is_number = true},
        {.heading = "Faster", .key = "faster", .is_number = true},
        {.heading = "Slower", .key = "slower", .is_number = true},
        {.heading = "Inconclusive", .key = "inconclusive", .is_number = true},
    };
    *table = (struct table){.name = "overview", .title = "Overview"};
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));
    for (size_t i = 0; i < inputs->comparison_count; i++)
        for (size_t folder = 1; folder < inputs->folder_count; folder++)
            add_overview_row(&inputs->comparisons[i], folder, table);
    if (table_row_count(table) > 0)
        table_note(
            table,
            "The first folder is %s. Times are of one full run of each shared case, and the mean "
            "of their ratios is geometric. By chance alone, about one unchanged case in twenty "
            "is called faster or slower.",
            inputs->labels[0]);
}
