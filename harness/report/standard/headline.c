/* The table under the answers in index.html: how far each implementation got in each experiment. */
#include "report/standard/standard.h"

#include "report/text/digits.h"

static void add_columns(struct table *table)
{
    static const struct table_column columns[] = {
        {.heading = "Experiment"},
        {.heading = "Implementation"},
        {.heading = "Highest speedup",
         .is_number = true,
         .is_marked = true,
         .spread = SPREAD_INTERVAL},
        {.heading = "Over"},
        {.heading = "Reached at"},
        {.heading = "Over best serial", .is_number = true},
        {.heading = "Time", .is_number = true},
        {.heading = "Throughput", .is_number = true},
    };
    *table = (struct table){.name = "headline", .title = "Headline results"};
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));
    table_note(table, "Each row is the case with an implementation's highest speedup. The tables "
                      "below have the others.");
}

/* A failure is shown only where no case has a speedup, and a skip not at all. */
static const struct summary *find_highest(struct selection cases)
{
    const struct summary *best = NULL;
    double highest = 0;
    for (size_t i = 0; i < cases.count; i++) {
        const double speedup = measure_value(cases.items[i], COLUMN_SPEEDUP);
        if (speedup > highest || (!best && status_is_failure(cases.items[i]->stored->status))) {
            best = cases.items[i];
            highest = fmax(highest, speedup);
        }
    }
    return best;
}

static void add_row(struct table *table, const struct experiment *experiment,
                    const struct summary *best)
{
    const struct summary *ran = summary_is_ok(best) ? best : NULL;
    const struct estimate rate = measure_of(best, COLUMN_THROUGHPUT, SPREAD_NONE);
    table_add_format(table, "%s", experiment->name);
    table_add_format(table, "%s", best->stored->implementation);
    table_add_measure(table, experiment, best, COLUMN_SPEEDUP);
    wording_baseline(&table->scratch, experiment, best->baseline, (struct dimensions){0});
    table_add_text(table, table_take(table));
    wording_case(&table->scratch, experiment, best,
                 dimensions_join(experiment->problem_axes, experiment->tuning_axes));
    table_add_text(table, table_take(table));
    table_add_measure(table, experiment, ran, COLUMN_SPEEDUP_VS_BEST_SERIAL);
    if (ran && ran->full_steps < 0)
        table_add_format(table, "%s per %s",
                         digits_of(measure_of(ran, COLUMN_SECONDS_PER_STEP, SPREAD_NONE),
                                   QUANTITY_TIME, SPREAD_NONE)
                             .text,
                         wording_step(experiment));
    else
        table_add_measure(table, experiment, ran, COLUMN_SECONDS);
    buffer_add(&table->scratch, digits_of(rate, QUANTITY_RATE, SPREAD_NONE).text);
    if (isfinite(rate.value))
        buffer_format(&table->scratch, " %s/s", experiment->schema->work_unit);
    table_add_text(table, table_take(table));
}

bool headline_select(const struct experiment *experiment, struct arena *arena,
                     struct selection *highest, struct speedup_error *error)
{
    struct groups groups;
    *highest = (struct selection){0};
    bool ok = experiment_group(experiment, arena, experiment->cases,
                               dimensions_of(COLUMN_IMPLEMENTATION), &groups, error);
    for (size_t i = 0; ok && i < groups.count; i++) {
        const struct summary *best = find_highest(groups.items[i]);
        if (best && (best->baseline != best || !summary_is_ok(best)))
            ok = ARENA_APPEND(arena, highest->items, highest->count, best, error);
    }
    return ok;
}

void headline_add(const struct experiment *experiment, struct table *table)
{
    if (table->column_count == 0)
        add_columns(table);
    struct arena arena = {0}; /* not the table's, which outlives the experiment */
    struct selection highest;
    table->failed |= !headline_select(experiment, &arena, &highest, &table->failure);
    for (size_t i = 0; !table->failed && i < highest.count; i++)
        add_row(table, experiment, highest.items[i]);
    arena_free(&arena);
}
