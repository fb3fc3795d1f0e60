/* The standard tables that show cases one by one. */
#include "report/standard/standard.h"

#include "analysis/scaling.h"

#include <inttypes.h>

enum { MOST_PROBLEMS_ACROSS = 10, MOST_CHOICES = 10 };

struct groups table_group(struct table *table, const struct experiment *experiment,
                          struct selection cases, struct dimensions by)
{
    struct groups groups;
    table->failed |=
        !experiment_group(experiment, &table->arena, cases, by, &groups, &table->failure);
    return table->failed ? (struct groups){0} : groups;
}

void table_add_measures(struct table *table, const struct experiment *experiment,
                        const struct summary *summary, const int *measures, size_t count)
{
    for (size_t i = 0; i < count; i++)
        table_add_measure(table, experiment, i == 0 || summary_is_ok(summary) ? summary : NULL,
                          measures[i]);
}

void summary_table(const struct experiment *experiment, struct table *table)
{
    static const int candidates[] = {COLUMN_SPEEDUP, COLUMN_SPEEDUP_VS_BEST_SERIAL,
                                     COLUMN_EFFICIENCY, COLUMN_KARP_FLATT, COLUMN_THROUGHPUT};
    int measures[SPEEDUP_COUNT(candidates) + 1] = {measure_available(experiment, COLUMN_SECONDS)};
    size_t count = 1;
    for (size_t i = 0; i < SPEEDUP_COUNT(candidates); i++)
        if (measure_is_known(experiment, candidates[i]))
            measures[count++] = candidates[i];

    const struct dimensions axes = experiment_axes(experiment);
    *table = (struct table){.name = "summary", .title = "Every case", .repeats_summary = true};
    table_add_dimension_columns(table, experiment, axes);
    table_add_column(table, (struct table_column){.heading = "Samples", .is_number = true});
    const bool has_steps = experiment_has_steps(experiment);
    if (has_steps)
        table_add_column(table, (struct table_column){.heading = "Steps", .is_number = true});
    for (size_t i = 0; i < count; i++) {
        const enum spread spread = measures[i] == COLUMN_SPEEDUP ? SPREAD_INTERVAL : SPREAD_NONE;
        struct table_column column = table_measure_column(table, experiment, measures[i],
                                                          i == 0 ? SPREAD_DEVIATION : spread);
        column.is_marked = false;
        table_add_column(table, column);
        if (measures[i] != COLUMN_KARP_FLATT) /* efficiency's definition covers it */
            wording_definition(&table->notes, experiment, measures[i]);
    }
    table_add_column(table, (struct table_column){.heading = "Remarks", .is_prose = true});

    unsigned flags = 0;
    const size_t rows = table_plan_rows(table, experiment->cases.count);
    for (size_t row = 0; row < rows; row++) {
        const struct summary *summary = experiment->cases.items[row];
        flags |= summary->flags;
        table_add_dimensions(table, experiment, summary, axes);
        table_add_format(table, "%zu", summary->stored->sample_count);
        if (has_steps && summary->steps < summary->full_steps)
            table_add_format(table, "%" PRId64 " of %" PRId64, summary->steps, summary->full_steps);
        else if (has_steps)
            table_add_text(table, summary_cell(summary, COLUMN_STEPS));
        table_add_measures(table, experiment, summary, measures, count);
        if (summary_is_ok(summary))
            wording_flags(&table->scratch, summary_row_flags(summary));
        table_add_text(table, summary_is_ok(summary) ? table_take(table) : summary->stored->reason);
    }
    if (experiment->lacks_full_steps)
        table_note(table, WORDING_NO_FULL_STEPS);
    else if (flags & FLAG_CUT)
        table_note(table, "The time of a case that was cut is scaled to all its steps.");
}

void metrics_table(const struct experiment *experiment, struct table *table)
{
    *table = (struct table){.name = "metrics", .title = "Metrics", .repeats_summary = true};
    int metrics[MAX_METRICS];
    const size_t count = measure_list_metrics(experiment, metrics);
    const struct dimensions axes = experiment_axes(experiment);
    table_add_dimension_columns(table, experiment, axes);
    for (size_t i = 0; i < count; i++) {
        struct table_column column =
            table_measure_column(table, experiment, metrics[i], SPREAD_INTERVAL);
        column.is_marked = false; /* the flags are about the time */
        table_add_column(table, column);
    }
    const size_t rows = table_plan_rows(table, count > 0 ? experiment->cases.count : 0);
    for (size_t row = 0; row < rows; row++) {
        table_add_dimensions(table, experiment, experiment->cases.items[row], axes);
        for (size_t i = 0; i < count; i++)
            table_add_measure(table, experiment, experiment->cases.items[row], metrics[i]);
    }
}

static void add_value(struct table_request *request, bool is_measure, int column)
{
    request->values[request->value_count++] = (struct table_value){is_measure, column};
}

static void build_pivot(const struct experiment *experiment, const struct table_request *request,
                        struct table *table)
{
    table->repeats_summary = true;
    table->failed |= !pivot_build(experiment, request, table, &table->failure);
}

/* Problems go across where they fit, since an implementation's name is the wider heading. Of the
 * settings that are not `shown`, they take the best. */
static void build_overview(const struct experiment *experiment, struct table_request *request,
                           struct dimensions shown, struct table *table)
{
    const struct dimensions *axes = &experiment->problem_axes;
    const struct dimensions last =
        dimensions_of(axes->count ? axes->items[axes->count - 1] : COLUMN_NONE);
    if (axes->count > 0)
        request->common.best = dimensions_without(experiment_launch_axes(experiment), shown);
    if (table_group(table, experiment, experiment->cases, last).count <= MOST_PROBLEMS_ACROSS)
        request->columns = last;
    build_pivot(experiment, request, table);
}

void speedup_table(const struct experiment *experiment, struct table *table)
{
    struct table_request request = {.common = {.name = "speedup", .title = "Speedup"}};
    const bool has_speedup = measure_is_known(experiment, COLUMN_SPEEDUP);
    if (experiment->problem_axes.count == 0 || !has_speedup)
        add_value(&request, true, COLUMN_SECONDS);
    if (request.value_count > 0 && experiment->objective != COLUMN_SECONDS)
        add_value(&request, true, experiment->objective);
    if (has_speedup)
        add_value(&request, true, COLUMN_SPEEDUP);
    else
        request.common.title = "Time, as the baseline gives no speedup";
    build_overview(experiment, &request, (struct dimensions){0}, table);
}

void time_table(const struct experiment *experiment, struct table *table)
{
    enum { MOST_WITH_DEVIATIONS = 24 };
    struct table_request request = {
        .common = {.name = "time",
                   .title = "Time",
                   .spread = SPREAD_NONE,
                   .has_spread = experiment->cases.count > MOST_WITH_DEVIATIONS}};
    add_value(&request, true, COLUMN_SECONDS);
    table->name = request.common.name;
    struct dimensions choices;
    table->failed |= !experiment_choice_axes(experiment, MOST_CHOICES, &choices, &table->failure);
    if (experiment->problem_axes.count > 0 && measure_is_known(experiment, COLUMN_SPEEDUP))
        build_overview(experiment, &request, choices, table);
}

/* The same experiment with only some of its cases. */
static struct experiment narrow(const struct experiment *experiment,
                                bool (*keeps)(const struct summary *), struct table *table)
{
    struct experiment part = *experiment;
    part.cases = (struct selection){
        arena_array(&table->arena, part.cases.count, sizeof *part.cases.items, &table->failure), 0};
    table->failed |= !part.cases.items;
    for (size_t i = 0; part.cases.items && i < experiment->cases.count; i++)
        if (keeps(experiment->cases.items[i]))
            part.cases.items[part.cases.count++] = experiment->cases.items[i];
    return part;
}

static bool is_parallel(const struct summary *summary)
{
    return !summary->stored->backend->is_serial;
}

void efficiency_table(const struct experiment *experiment, struct table *table)
{
    struct table_request request = {.common = {.name = "efficiency", .title = "Efficiency"}};
    add_value(&request, true, COLUMN_EFFICIENCY);
    const struct experiment parallel = narrow(experiment, is_parallel, table);
    table->name = request.common.name;
    if (measure_is_known(&parallel, COLUMN_EFFICIENCY))
        build_overview(&parallel, &request, (struct dimensions){0}, table);
}

void weak_table(const struct experiment *experiment, struct table *table)
{
    static const int measures[] = {COLUMN_SECONDS, COLUMN_EFFICIENCY, COLUMN_SPEEDUP};
    struct table_request request = {.common = {.name = "weak", .title = "Weak scaling"}};
    add_value(&request, false, COLUMN_PROCESSORS);
    for (size_t i = 0; i < experiment->sizes.count; i++)
        if (request.value_count + SPEEDUP_COUNT(measures) < MOST_TABLE_VALUES)
            add_value(&request, false, experiment->sizes.items[i]);
    for (size_t i = 0; i < SPEEDUP_COUNT(measures); i++)
        add_value(&request, true, measures[i]);
    table->name = request.common.name;
    if (experiment->config->is_weak)
        build_pivot(experiment, &request, table);
}

static bool has_transfers(const struct summary *summary)
{
    return summary->stored->backend->device &&
           isfinite(measure_value(summary, COLUMN_SPEEDUP_WITH_TRANSFERS));
}

void transfers_table(const struct experiment *experiment, struct table *table)
{
    const struct table_request request = {
        .common = {.name = "transfers",
                   .title = "The GPU's speedup with transfers counted",
                   .best = experiment_launch_axes(experiment)},
        .rows = dimensions_of(COLUMN_IMPLEMENTATION),
        .values = {{true, COLUMN_SECONDS},
                   {true, COLUMN_SETUP_SECONDS},
                   {true, COLUMN_SPEEDUP},
                   {true, COLUMN_SPEEDUP_WITH_TRANSFERS}},
        .value_count = 4,
    };
    struct experiment gpu = narrow(experiment, has_transfers, table);
    gpu.tuning_axes = request.common.best;
    build_pivot(&gpu, &request, table);
}

void amdahl_table(const struct experiment *experiment, struct table *table)
{
    const struct table_column columns[] = {
        {.heading = experiment->scaling.count > 1 ? "Processors fitted" : "Threads fitted",
         .key = "threads_fitted"},
        {.heading = "Serial fraction", .key = "amdahl_serial_fraction", .is_number = true},
        {.heading = "Speedup limit", .key = "speedup_limit", .is_number = true},
    };
    const struct dimensions axes =
        dimensions_join(dimensions_without(experiment_axes(experiment), experiment->scaling),
                        experiment->setting_axes);
    *table = (struct table){
        .name = "amdahl", .title = "Amdahl's law, fitted to each problem", .repeats_summary = true};
    const struct experiment fitted = narrow(experiment, scaling_is_fitted, table);
    const struct groups fits = table_group(table, experiment, fitted.cases, axes);
    table_add_dimension_columns(table, experiment, axes);
    table_add_columns(table, columns, SPEEDUP_COUNT(columns));
    const size_t rows = table_plan_rows(table, fits.count);
    for (size_t i = 0; fits.items && i < rows; i++) {
        const struct selection *points = &fits.items[i];
        const double fraction = points->items[0]->serial_fraction;
        table_add_dimensions(table, experiment, points->items[0], axes);
        for (size_t j = 0; j < points->count; j++)
            buffer_format(&table->scratch, "%s%d", j ? " " : "",
                          points->items[j]->stored->processors);
        table_add_text(table, table_take(table));
        table_add_number(table, fraction, QUANTITY_PLAIN);
        table_add_number(table, 1 / fraction, QUANTITY_RATIO);
    }
    wording_definition(&table->notes, &fitted, COLUMN_AMDAHL_SERIAL_FRACTION);
    table_note(table, "It is a least-squares fit, within 0 to 1, and takes in every overhead. The "
                      "limit, over one processor, is its inverse.");
    if (measure_disturbed_flag(experiment->cases, COLUMN_SECONDS))
        table_note(table, "Disturbed cases, and those whose start is disturbed, are left out.");
}
