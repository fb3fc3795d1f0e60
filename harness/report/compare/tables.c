#include "report/compare/tables.h"

#include "report/compare/answer.h"

#include <inttypes.h>

static void add_overview_row(const struct comparison *comparison, const char *label,
                             struct table *table)
{
    const struct tally tally = compare_tally(comparison, label);
    if (tally.total == 0)
        return;
    table_add_text(table, comparison->joined.name);
    table_add_text(table, label);
    table_add_number(table, tally.first_seconds, QUANTITY_TIME);
    table_add_number(table, tally.seconds, QUANTITY_TIME);
    table_add_number(table, tally.mean_ratio, QUANTITY_RATIO);
    table_add_format(table, "%zu", tally.faster);
    table_add_format(table, "%zu", tally.slower);
    table_add_format(table, "%zu", tally.inconclusive);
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
            add_overview_row(&inputs->comparisons[i], inputs->labels[folder], table);
    if (table_row_count(table) > 0)
        table_note(
            table,
            "The first folder is %s. Times are of one full run of each shared case, and the mean "
            "of their ratios is geometric. By chance alone, about one unchanged case in twenty "
            "is called faster or slower.",
            inputs->labels[0]);
}

static size_t count_ok(const struct selection *match)
{
    size_t count = 0;
    for (size_t i = 0; i < match->count; i++)
        count += summary_is_ok(match->items[i]);
    return count;
}

static void add_folder_column(struct table *table, const char *label, struct table_column column)
{
    buffer_format(&table->scratch, "%s: %s", label, column.key);
    column.key = table_take(table);
    table_add_column(table, column);
}

void compare_times_table(const struct compare_inputs *inputs, const struct comparison *comparison,
                         struct table *table)
{
    const struct experiment *joined = &comparison->joined;
    const struct dimensions axes = experiment_axes(joined);
    *table = (struct table){.name = "times", .title = "Times and ratios"};
    table_add_dimension_columns(table, joined, axes);
    for (size_t i = 0; i < inputs->folder_count; i++) {
        struct table_column column =
            table_measure_column(table, joined, COLUMN_SECONDS_PER_STEP, SPREAD_DEVIATION);
        column.group = column.heading;
        column.heading = inputs->labels[i];
        add_folder_column(table, inputs->labels[i], column);
    }
    for (size_t i = 1; i < inputs->folder_count; i++) {
        const char *label = inputs->labels[i];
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
    for (size_t row = 0; row < comparison->matches.count; row++) {
        const struct selection *match = &comparison->matches.items[row];
        if (count_ok(match) < 2)
            continue;
        table_add_dimensions(table, joined, match->items[0], axes);
        for (size_t i = 0; i < inputs->folder_count; i++)
            table_add_measure(table, joined, comparison_in_folder(match, inputs->labels[i]),
                              COLUMN_SECONDS_PER_STEP);
        for (size_t i = 1; i < inputs->folder_count; i++) {
            const struct summary *summary = comparison_in_folder(match, inputs->labels[i]);
            table_add_measure(table, joined, summary, COLUMN_SPEEDUP);
            table_add_text(table, summary ? comparison_verdict(summary) : "");
        }
    }
    table_note(table, "A ratio is the time of %s over the other's, so above 1 the other is faster.",
               inputs->labels[0]);
}

void compare_unmatched_table(const struct compare_inputs *inputs,
                             const struct comparison *comparison, struct table *table)
{
    const struct experiment *joined = &comparison->joined;
    const struct dimensions axes = experiment_axes(joined);
    *table = (struct table){.name = "unmatched", .title = "Cases that not every folder has"};
    table_add_dimension_columns(table, joined, axes);
    for (size_t i = 0; i < inputs->folder_count; i++)
        table_add_column(
            table, (struct table_column){.heading = inputs->labels[i], .key = inputs->labels[i]});
    for (size_t row = 0; row < comparison->matches.count; row++) {
        const struct selection *match = &comparison->matches.items[row];
        if (count_ok(match) == 0 || count_ok(match) == inputs->folder_count)
            continue;
        table_add_dimensions(table, joined, match->items[0], axes);
        for (size_t i = 0; i < inputs->folder_count; i++) {
            const struct summary *summary = comparison_in_folder(match, inputs->labels[i]);
            table_add_text(table, summary ? status_names[summary->stored->status] : "absent");
        }
    }
}

void compare_answers_table(const struct comparison *comparison, const struct disagreements *found,
                           struct table *table)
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
    for (const struct disagreement *each = found->items; each < found->items + found->count;
         each++) {
        const struct summary *sides[] = {each->first, each->other};
        const bool has_column = each->column != COLUMN_NONE;
        table_add_dimensions(table, joined, sides[0], joined->problem_axes);
        table_add_format(table, "%" PRId64, sides[0]->steps);
        table_add_text(table, has_column ? schema_name(joined->schema, each->column) : "");
        for (size_t side = 0; side < SPEEDUP_COUNT(sides); side++) {
            table_add_text(table, has_column ? summary_cell(sides[side], each->column) : "");
            table_add_format(table, "%s, %s", sides[side]->label,
                             sides[side]->stored->implementation);
        }
        table_add_text(table, each->kind == DISAGREE_MAYBE
                                  ? "only a root mean square is stored, so the files may differ"
                                  : each->other->stored->reason);
    }
}
