/* The tables of a search. */
#include "report/search/search.h"

static struct dimensions outcome_axes(const struct experiment *experiment)
{
    return dimensions_join(experiment->problem_axes, dimensions_of(COLUMN_IMPLEMENTATION));
}

static void add_ties(struct table *table, const struct search_outcomes *search,
                     const struct search_outcome *outcome)
{
    for (size_t i = 0; i < outcome->finalists.count; i++) {
        if (!search_is_tied(search, outcome, outcome->finalists.items[i]))
            continue;
        wording_separate(&table->scratch, "; ");
        settings_describe(&table->scratch, search->experiment, outcome->finalists.items[i],
                          outcome->winner);
    }
    table_add_text(table,
                   table->scratch.length > 0 || !outcome->winner ? table_take(table) : "none");
}

static void add_tally(struct table *table, struct selection tried)
{
    const struct status_counts counts = selection_statuses(tried);
    buffer_format(&table->scratch, "%zu", tried.count);
    for (int status = STATUS_OK + 1; status < STATUS_COUNT; status++)
        if (counts.of[status] > 0)
            buffer_format(&table->scratch, ", %zu %s", counts.of[status], status_names[status]);
    table_add_text(table, table_take(table));
}

static void add_winner(struct table *table, const struct search_outcomes *search,
                       const struct search_outcome *outcome)
{
    const struct experiment *experiment = search->experiment;
    const struct summary *winner = outcome->winner;
    const struct summary *shown = winner ? winner : outcome->finalists.items[0];
    table_add_dimensions(table, experiment, shown, outcome_axes(experiment));
    if (winner)
        settings_describe(&table->scratch, experiment, winner, NULL);
    table_add_text(table, winner ? table_take(table) : "none");
    table_add_measure(table, experiment, shown, search->objective.metric);
    table_add_estimate(table, search_gain(search, outcome), QUANTITY_RATIO, 0);
    table_mark_if_disturbed(table, measure_flags(shown, COLUMN_SPEEDUP));
    add_tally(table, outcome->tried);
    add_ties(table, search, outcome);
}

void winners_table(const struct search_outcomes *search, struct table *table)
{
    static const struct table_column after_measure[] = {
        {.heading = "Gain", .key = "gain", .is_number = true, .spread = SPREAD_INTERVAL},
        {.heading = "Tried", .key = "tried"},
        {.heading = "Cannot be told apart from it", .key = "tied", .is_prose = true},
    };
    const struct experiment *experiment = search->experiment;
    *table = (struct table){.name = "winners", .title = "The best settings that the search found"};
    table_add_dimension_columns(table, experiment, outcome_axes(experiment));
    table_add_column(table,
                     (struct table_column){.heading = "Winner", .key = "winner", .is_prose = true});
    table_add_column(
        table, table_measure_column(table, experiment, search->objective.metric, SPREAD_DEVIATION));
    table_add_columns(table, after_measure, SPEEDUP_COUNT(after_measure));
    for (size_t i = 0; i < search->count; i++)
        add_winner(table, search, &search->items[i]);

    wording_baseline(&table->scratch, experiment, experiment->first_baseline,
                     (struct dimensions){0});
    table_note(table,
               "The best few were measured again, and only those samples count; %s is better. The "
               "gain is over %s. A finalist is listed, by where it differs, unless it is worse "
               "than the winner at the 5%% level, corrected for their number.",
               search->objective.prefers_higher ? "higher" : "lower", table_take(table));
}

void importance_table(const struct search_outcomes *search, struct table *table)
{
    static const struct table_column columns[] = {
        {.heading = "Parameter", .key = "parameter", .is_key = true},
        {.heading = "Share", .key = "share", .is_number = true},
        {.heading = "Winner's value", .key = "value"},
    };
    const struct experiment *experiment = search->experiment;
    *table = (struct table){.name = "influence", .title = "Which parameters mattered"};
    table_add_dimension_columns(table, experiment, outcome_axes(experiment));
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));
    for (const struct search_outcome *each = search->items; each < search->items + search->count;
         each++) {
        struct importance found[SPEEDUP_MAX_PARAMETERS];
        size_t count = 0;
        table->failed |=
            each->winner && !search_importances(search, each, settings_searched(experiment), found,
                                                &count, &table->failure);
        for (size_t i = 0; i < count; i++) {
            table_add_dimensions(table, experiment, each->winner, outcome_axes(experiment));
            table_add_text(table, schema_name(experiment->schema, found[i].parameter));
            buffer_format(&table->scratch, "%.0f%%", 100 * found[i].share);
            table_add_spelt(table, (struct estimate){found[i].share, NAN, NAN}, table_take(table));
            table_add_text(table, wording_value(experiment, each->winner, found[i].parameter));
        }
    }
    table_note(table, "A share is how much of the variation in rank, among the cases tried, that "
                      "parameter alone explains. What only several explain together is in none.");
}
