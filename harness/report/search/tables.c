#include "report/search/tables.h"

#include "analysis/influence.h"
#include "report/search/settings.h"
#include "report/text/wording.h"

#include <math.h>

static struct dimensions contest_axes(const struct experiment *experiment)
{
    return dimensions_join(experiment->problem_axes, dimensions_of(COLUMN_IMPLEMENTATION));
}

static void add_ties(struct table *table, const struct contests *contests,
                     const struct contest *contest)
{
    for (size_t i = 0; i < contest->finalists.count; i++) {
        if (!contest_is_tied(contests, contest, contest->finalists.items[i]))
            continue;
        wording_separate(&table->scratch, "; ");
        settings_describe(&table->scratch, contests->experiment, contest->finalists.items[i],
                          contest->winner);
    }
    table_add_text(table, table->scratch.length > 0 ? table_take(table) : "none");
}

static void add_tally(struct table *table, struct selection tried)
{
    size_t counts[STATUS_COUNT] = {0};
    for (size_t i = 0; i < tried.count; i++)
        counts[tried.items[i]->stored->status]++;
    buffer_format(&table->scratch, "%zu", tried.count);
    for (int status = STATUS_OK + 1; status < STATUS_COUNT; status++)
        if (counts[status] > 0)
            buffer_format(&table->scratch, ", %zu %s", counts[status], status_names[status]);
    table_add_text(table, table_take(table));
}

static void add_winner(struct table *table, const struct contests *contests,
                       const struct contest *contest)
{
    const struct experiment *experiment = contests->experiment;
    const struct summary *winner = contest->winner;
    const struct summary *shown = winner ? winner : contest->finalists.items[0];
    table_add_dimensions(table, experiment, shown, contest_axes(experiment));
    if (winner)
        settings_describe(&table->scratch, experiment, winner, NULL);
    table_add_text(table, winner ? table_take(table) : "none");
    table_add_measure(table, experiment, shown, contests_measure(contests));
    table_add_estimate(table,
                       winner ? contests_gain(contests, winner) : (struct estimate){NAN, NAN, NAN},
                       QUANTITY_RATIO, 0);
    add_tally(table, contest->tried);
    if (winner)
        add_ties(table, contests, contest);
    else
        table_add_text(table, "");
}

bool winners_table(const struct contests *contests, struct table *table,
                   struct speedup_error *error)
{
    static const struct table_column after_measure[] = {
        {.heading = "Gain", .key = "gain", .is_number = true, .spread = SPREAD_INTERVAL},
        {.heading = "Tried", .key = "tried"},
        {.heading = "Cannot be told apart from it", .key = "tied", .is_prose = true},
    };
    (void)error;
    const struct experiment *experiment = contests->experiment;
    *table = (struct table){.name = "winners", .title = "The best settings that the search found"};
    table_add_dimension_columns(table, experiment, contest_axes(experiment));
    table_add_column(table,
                     (struct table_column){.heading = "Winner", .key = "winner", .is_prose = true});
    table_add_column(table, table_measure_column(table, experiment, contests_measure(contests),
                                                 SPREAD_DEVIATION));
    table_add_columns(table, after_measure, SPEEDUP_COUNT(after_measure));
    for (size_t i = 0; i < contests->count; i++)
        add_winner(table, contests, &contests->items[i]);

    wording_baseline(&table->scratch, experiment, experiment->first_baseline,
                     (struct dimensions){0});
    table_note(table,
               "The best few were measured again, and only those samples count; %s is better. The "
               "gain is over %s. A finalist is listed, by where it differs, unless it is worse "
               "than the winner at the 5%% level, corrected for their number.",
               contests->objective.prefers_higher ? "higher" : "lower", table_take(table));
    return true;
}

bool influence_table(const struct contests *contests, struct table *table,
                     struct speedup_error *error)
{
    static const struct table_column columns[] = {
        {.heading = "Parameter", .key = "parameter", .is_key = true},
        {.heading = "Share", .key = "share", .is_number = true},
        {.heading = "Winner's value", .key = "value"},
    };
    const struct experiment *experiment = contests->experiment;
    *table = (struct table){.name = "influence", .title = "Which parameters mattered"};
    table_add_dimension_columns(table, experiment, contest_axes(experiment));
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));
    for (const struct contest *each = contests->items; each < contests->items + contests->count;
         each++) {
        struct influences influences;
        if (!influences_find(contests, each, settings_searched(experiment), &influences, error))
            return false;
        for (size_t i = 0; each->winner && i < influences.count; i++) {
            const struct influence *influence = &influences.items[i];
            table_add_dimensions(table, experiment, each->winner, contest_axes(experiment));
            table_add_text(table, schema_name(experiment->schema, influence->dimension));
            buffer_format(&table->scratch, "%.0f%%", 100 * influence->share);
            table_add_spelt(table, (struct estimate){influence->share, NAN, NAN},
                            table_take(table));
            table_add_text(table, wording_value(experiment, each->winner, influence->dimension));
        }
    }
    table_note(table, "A share is how much of the variation in rank, among the cases tried, that "
                      "parameter alone explains. What only several explain together is in none.");
    return true;
}
