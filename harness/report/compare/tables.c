/* The tables that show a comparison's cases one by one. */
#include "report/compare/sections.h"

#include <inttypes.h>

static void add_folder_column(struct table *table, const char *label, struct table_column column)
{
    buffer_format(&table->scratch, "%s: %s", label, column.key);
    column.key = table_take(table);
    table_add_column(table, column);
}

static void add_measure_columns(const struct comparison *comparison,
                                const struct experiment *experiment, int measure,
                                enum spread spread, struct table *table)
{
    for (size_t i = 0; i < comparison->folder_count; i++) {
        struct table_column column = table_measure_column(table, experiment, measure, spread);
        column.group = column.heading;
        column.heading = comparison->labels[i];
        add_folder_column(table, comparison->labels[i], column);
    }
}

void compare_times_table(const struct comparison *comparison, struct table *table)
{
    const struct experiment *joined = &comparison->joined;
    const struct dimensions axes = experiment_axes(joined);
    *table = (struct table){.name = "times", .title = "Times and ratios"};
    table_add_dimension_columns(table, joined, axes);
    add_measure_columns(comparison, joined, COLUMN_SECONDS_PER_STEP, SPREAD_DEVIATION, table);
    for (size_t i = 1; i < comparison->folder_count; i++) {
        const char *label = comparison->labels[i];
        add_folder_column(table, label,
                          (struct table_column){.group = label,
                                                .heading = "Ratio",
                                                .key = "ratio",
                                                .is_number = true,
                                                .spread = SPREAD_INTERVAL});
        add_folder_column(
            table, label,
            (struct table_column){.group = label, .heading = "Verdict", .key = "verdict"});
    }
    for (size_t row = 0; row < comparison->match_count; row++) {
        const struct case_match *match = &comparison->matches[row];
        if (match->ok_count < 2)
            continue;
        table_add_dimensions(table, joined, match->example, axes);
        for (size_t i = 0; i < comparison->folder_count; i++)
            table_add_measure(table, joined, match->cases[i], COLUMN_SECONDS_PER_STEP);
        for (size_t i = 1; i < comparison->folder_count; i++) {
            const struct summary *summary = match->cases[i];
            table_add_measure(table, joined, summary, COLUMN_SPEEDUP);
            table_add_text(table,
                           summary ? comparison_verdict(comparison, summary, COLUMN_SECONDS) : "");
        }
    }
    table_note(table, "A ratio is the time of %s over the other's, so above 1 the other is faster.",
               comparison->labels[0]);
}

/* Whether a shared case has the measure, other than against itself. */
static bool is_informative(const struct comparison *comparison, const struct summary *summary,
                           int measure)
{
    const struct summary *own = comparison_own(comparison, summary);
    return own && measure_reference(own, measure) != own && isfinite(measure_value(own, measure));
}

static bool has_speedups(const struct comparison *comparison, const struct case_match *match)
{
    size_t count = 0;
    for (size_t i = 0; i < comparison->folder_count; i++)
        count += is_informative(comparison, match->cases[i], COLUMN_SPEEDUP);
    return match->ok_count > 1 && count > 0;
}

static bool have_one_baseline(const struct comparison *comparison, const struct case_match *match)
{
    const struct summary *first = NULL;
    for (size_t i = 0; i < comparison->folder_count; i++) {
        const struct summary *own = comparison_own(comparison, match->cases[i]);
        if (!own || !isfinite(measure_value(own, COLUMN_SPEEDUP)))
            continue;
        first = first ? first : own;
        if (!comparison_shares_baseline(comparison, first, own))
            return false;
    }
    return true;
}

void compare_speedups_table(const struct comparison *comparison, struct table *table)
{
    static const int measures[] = {COLUMN_SPEEDUP, COLUMN_EFFICIENCY};
    const struct experiment *own = &comparison->own;
    const struct dimensions axes = experiment_axes(&comparison->joined);
    *table = (struct table){.name = "speedups", .title = "Each folder's own speedups"};
    size_t count = 1;
    for (size_t i = 0; i < comparison->shared.count; i++)
        count =
            is_informative(comparison, comparison->shared.items[i], COLUMN_EFFICIENCY) ? 2 : count;
    table_add_dimension_columns(table, own, axes);
    for (size_t m = 0; m < count; m++)
        add_measure_columns(comparison, own, measures[m], m == 0 ? SPREAD_INTERVAL : SPREAD_NONE,
                            table);
    bool has_one_baseline = true;
    for (size_t row = 0; row < comparison->match_count; row++) {
        const struct case_match *match = &comparison->matches[row];
        if (!has_speedups(comparison, match))
            continue;
        has_one_baseline &= have_one_baseline(comparison, match);
        table_add_dimensions(table, own, match->example, axes);
        for (size_t m = 0; m < count; m++)
            for (size_t i = 0; i < comparison->folder_count; i++)
                table_add_measure(table, own, comparison_own(comparison, match->cases[i]),
                                  measures[m]);
    }
    if (!has_one_baseline)
        table_note(table, "The folders have different baselines or objectives, so their speedups "
                          "are not alike.");
    for (size_t m = has_one_baseline ? 0 : 1; m < count; m++)
        wording_definition(&table->notes, own, measures[m]);
}

/* `measure` is the metric in `column`, or the work per unit of it. */
static void add_metric_row(const struct comparison *comparison, const struct summary *summary,
                           int column, int measure, struct table *table)
{
    const struct experiment *joined = &comparison->joined;
    struct contrast change = comparison_change(comparison, summary, column);
    const char *verdict = comparison_verdict(comparison, summary, column);
    if (!*verdict)
        return;
    if (measure != column) /* both cases do the same work */
        change.value = 1 / change.value;
    table_add_dimensions(table, joined, summary, experiment_axes(joined));
    wording_measure(&table->scratch, joined, measure);
    const struct column *about = schema_column(joined->schema, measure);
    if (column_quantity(about) == QUANTITY_BYTES) /* this cell is in the CSV file too */
        buffer_format(&table->scratch, " (%s)", about->unit);
    table_add_text(table, table_take(table));
    table_add_text(table, summary->label);
    table_add_measure(table, joined, summary->baseline, measure);
    table_add_measure(table, joined, summary, measure);
    table_add_estimate(table, contrast_interval(change.is_difference ? NO_CONTRAST : change),
                       QUANTITY_RATIO, 0);
    table_mark_if_disturbed(table, measure_flags(summary, COLUMN_SPEEDUP));
    table_add_text(table, verdict);
}

void compare_metrics_table(const struct comparison *comparison, struct table *table)
{
    static const struct table_column columns[] = {
        {.heading = "Metric", .key = "metric", .is_key = true},
        {.heading = "Folder", .key = "label", .is_key = true},
        {.heading = "First's mean", .key = "first_mean", .is_number = true},
        {.heading = "Its mean", .key = "mean", .is_number = true},
        {.heading = "Ratio", .key = "ratio", .is_number = true, .spread = SPREAD_INTERVAL},
        {.heading = "Verdict", .key = "verdict"},
    };
    const struct experiment *joined = &comparison->joined;
    *table = (struct table){.name = "metrics", .title = "Metrics and their ratios"};
    table_add_dimension_columns(table, joined, experiment_axes(joined));
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));
    int metrics[MAX_METRICS];
    const size_t count = measure_list_metrics(joined, metrics);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < comparison->shared.count; j++) {
            const struct summary *summary = comparison->shared.items[j];
            add_metric_row(comparison, summary, metrics[i], metrics[i], table);
            if (metrics[i] == COLUMN_JOULES && summary->stored->work_per_step > 0)
                add_metric_row(comparison, summary, COLUMN_JOULES, COLUMN_WORK_PER_JOULE, table);
        }
    }
    table_note(table, "A ratio is the folder's value over the first's.");
}

void compare_unmatched_table(const struct comparison *comparison, struct table *table)
{
    const struct experiment *joined = &comparison->joined;
    const struct dimensions axes = experiment_axes(joined);
    *table = (struct table){.name = "unmatched", .title = "Cases that not every folder has"};
    table_add_dimension_columns(table, joined, axes);
    for (size_t i = 0; i < comparison->folder_count; i++)
        table_add_column(table, (struct table_column){.heading = comparison->labels[i],
                                                      .key = comparison->labels[i]});
    for (size_t row = 0; row < comparison->match_count; row++) {
        const struct case_match *match = &comparison->matches[row];
        if (match->ok_count == 0 || match->ok_count == comparison->folder_count)
            continue;
        table_add_dimensions(table, joined, match->example, axes);
        for (size_t i = 0; i < comparison->folder_count; i++) {
            const struct summary *summary = match->cases[i];
            table_add_text(table, summary ? status_names[summary->stored->status] : "absent");
        }
    }
}

void compare_answers_table(const struct comparison *comparison, struct table *table)
{
    static const struct table_column columns[] = {
        {.heading = "Steps", .key = "steps", .is_key = true, .is_number = true},
        {.heading = "Result", .key = "result", .is_key = true},
        {.heading = "Value", .key = "value"},
        {.heading = "From", .key = "from"},
        {.heading = "Other value", .key = "other_value"},
        {.heading = "From", .key = "other_from"},
        {.heading = "Remark", .key = "remark", .is_prose = true},
    };
    const struct experiment *joined = &comparison->joined;
    *table = (struct table){.name = "answers", .title = "Different answers to the same problem"};
    table_add_dimension_columns(table, joined, joined->problem_axes);
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));
    for (size_t i = 0; i < comparison->mismatch_count; i++) {
        const struct mismatch *each = &comparison->mismatches[i];
        const struct summary *sides[] = {each->first, each->other};
        table_add_dimensions(table, joined, sides[0], joined->problem_axes);
        table_add_format(table, "%" PRId64, sides[0]->steps);
        table_add_text(
            table, each->column != COLUMN_NONE ? schema_name(joined->schema, each->column) : "");
        for (size_t side = 0; side < SPEEDUP_COUNT(sides); side++) {
            table_add_text(table, summary_cell(sides[side], each->column));
            table_add_format(table, "%s, %s", sides[side]->label,
                             sides[side]->stored->implementation);
        }
        table_add_text(table, each->kind == MISMATCH_POSSIBLE
                                  ? "only a root mean square is stored, so the files may differ"
                                  : each->other->stored->reason);
    }
}
