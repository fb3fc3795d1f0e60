/* The standard tables that sum up a sweep. */
#include "report/standard/standard.h"

#include "analysis/sweep.h"
#include "report/text/digits.h"

enum { MOST_TIES_LISTED = 40 };

static void add_ties(struct table *table, const struct experiment *experiment,
                     struct selection shapes, const struct summary *best, size_t candidates)
{
    const struct dimensions launch = experiment_launch_axes(experiment);
    size_t ties = 0;
    for (size_t i = 0; i < shapes.count; i++) {
        const struct summary *shape = shapes.items[i];
        if (shape == best || !summary_has_speed(shape) ||
            !contrast_is_tie(summary_speedup(shape, best), candidates) || ++ties > MOST_TIES_LISTED)
            continue;
        wording_separate(&table->scratch, ", ");
        for (size_t j = 0; j < launch.count; j++)
            buffer_format(&table->scratch, "%s%s", j ? " × " : "",
                          wording_value(experiment, shape, launch.items[j]));
    }
    if (ties > MOST_TIES_LISTED)
        buffer_format(&table->scratch, " and %zu more", ties - MOST_TIES_LISTED);
    table_add_text(table, ties ? table_take(table) : "none");
}

static void add_launch_row(struct table *table, const struct experiment *experiment,
                           struct selection shapes, struct dimensions shown)
{
    const struct summary *best = selection_fastest(shapes);
    size_t candidates = 0;
    double slowest = 0;
    for (size_t i = 0; i < shapes.count; i++) {
        if (!summary_has_speed(shapes.items[i]))
            continue;
        candidates++;
        slowest = fmax(slowest, summary_speedup(best, shapes.items[i]).value);
    }
    if (candidates < 2)
        return;
    table_add_dimensions(table, experiment, best, shown);
    table_add_measure(table, experiment, best,
                      measure_available(experiment, experiment->objective));
    table_add_number(table, slowest, QUANTITY_RATIO);
    table_mark_if_disturbed(table, measure_disturbed_flag(shapes, COLUMN_SECONDS));
    add_ties(table, experiment, shapes, best, candidates);
}

void launch_table(const struct experiment *experiment, struct table *table)
{
    const struct dimensions launch = experiment_launch_axes(experiment);
    const struct dimensions others = dimensions_without(experiment_axes(experiment), launch);
    const struct dimensions shown = dimensions_join(others, launch);
    *table = (struct table){.name = "launch", .title = "The fastest settings for each problem"};
    if (launch.count == 0 || experiment->config->search.node)
        return;
    const struct table_column columns[] = {
        table_measure_column(table, experiment,
                             measure_available(experiment, experiment->objective),
                             SPREAD_DEVIATION),
        {.heading = "Slowest / best", .key = "slowest_over_best", .is_number = true},
        {.heading = "Cannot be told apart from it", .key = "tied", .is_prose = true},
    };
    table_add_dimension_columns(table, experiment, shown);
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));
    const struct groups sweeps = table_group(table, experiment, experiment->cases, others);
    for (size_t i = 0; i < sweeps.count; i++)
        add_launch_row(table, experiment, sweeps.items[i], shown);
    table_note(table, "A setting is listed unless it is slower than the best at the 5%% level, "
                      "corrected for the number of settings.");
}

static const char *crossover_text(const struct experiment *experiment, struct crossover crossover,
                                  int axis)
{
    if (crossover.from)
        return wording_value(experiment, crossover.from, axis);
    return crossover.is_tested ? "never" : DIGITS_NONE;
}

/* `cases` are one implementation and thread count, over all sizes and launch shapes. */
static void add_crossover_row(struct table *table, const struct experiment *experiment,
                              struct selection cases, struct dimensions shown, int axis)
{
    const struct groups sizes = table_group(table, experiment, cases, dimensions_of(axis));
    for (cases.count = 0; cases.count < sizes.count; cases.count++)
        cases.items[cases.count] = selection_fastest(sizes.items[cases.count]);
    const struct crossover own =
        sweep_crossover(experiment, cases, axis, COLUMN_SPEEDUP_VS_OWN_SERIAL);
    const struct crossover best =
        sweep_crossover(experiment, cases, axis, COLUMN_SPEEDUP_VS_BEST_SERIAL);
    if (best.is_tested) {
        table_add_dimensions(table, experiment, cases.items[0], shown);
        table_add_text(table, crossover_text(experiment, own, axis));
        table_mark_if_disturbed(table, measure_disturbed_flag(cases, COLUMN_SPEEDUP_VS_OWN_SERIAL));
        table_add_text(table, crossover_text(experiment, best, axis));
        table_mark_if_disturbed(table,
                                measure_disturbed_flag(cases, COLUMN_SPEEDUP_VS_BEST_SERIAL));
    }
}

void crossover_table(const struct experiment *experiment, struct table *table)
{
    static const struct table_column columns[] = {
        {.heading = "Beats own serial from", .key = "beats_own_serial_from", .is_number = true},
        {.heading = "Beats best serial from", .key = "beats_best_serial_from", .is_number = true},
    };
    int axis = COLUMN_NONE;
    table->name = "crossover";
    table->failed |= !sweep_size_axis(experiment, &table->arena, &axis, &table->failure);
    if (axis == COLUMN_NONE)
        return;
    const struct dimensions launch = experiment_launch_axes(experiment);
    const struct dimensions shown = dimensions_without(
        experiment_axes(experiment), dimensions_join(launch, dimensions_of(axis)));
    const struct groups lines = table_group(table, experiment, experiment->cases, shown);
    buffer_format(&table->scratch, "The %s from which parallel beats serial",
                  schema_name(experiment->schema, axis));
    table->title = table_take(table);
    table_add_dimension_columns(table, experiment, shown);
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));
    for (size_t i = 0; i < lines.count; i++)
        if (!lines.items[i].items[0]->stored->backend->is_serial)
            add_crossover_row(table, experiment, lines.items[i], shown, axis);
    table_note(table,
               "From there on, the speedup's 95%% interval lies above 1 on every problem "
               "measured%s.",
               dimension_is_numeric(experiment->schema, axis) ? "" : ", in order of work per step");
    wording_definition(&table->notes, experiment, COLUMN_SPEEDUP_VS_OWN_SERIAL);
    wording_definition(&table->notes, experiment, COLUMN_SPEEDUP_VS_BEST_SERIAL);
    wording_best(&table->notes, experiment, launch);
}
