/* The standard tables that show cases one by one. */
#include "report/standard/standard.h"

#include "analysis/scaling.h"
#include "report/table/pivot.h"
#include "report/text/wording.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_PROBLEMS_ACROSS = 10 };

static void add_remarks(struct table *table, const struct summary *summary)
{
    if (summary_is_ok(summary))
        wording_flags(&table->scratch, summary->flags);
    else
        buffer_add(&table->scratch, summary->stored->reason);
    table_add_text(table, table_take(table));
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
    table_add_column(table, (struct table_column){.heading = "Steps", .is_number = true});
    for (size_t i = 0; i < count; i++) {
        const enum spread spread = measures[i] == COLUMN_SPEEDUP ? SPREAD_INTERVAL : SPREAD_NONE;
        struct table_column column = table_measure_column(table, experiment, measures[i],
                                                          i == 0 ? SPREAD_DEVIATION : spread);
        column.is_marked = false;
        table_add_column(table, column);
        if (measures[i] != COLUMN_KARP_FLATT) /* which starts where efficiency does */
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
        if (summary->steps < summary->full_steps)
            table_add_format(table, "%" PRId64 " of %" PRId64, summary->steps, summary->full_steps);
        else if (summary_is_ok(summary))
            table_add_format(table, "%" PRId64, summary->steps);
        else
            table_add_text(table, "");
        for (size_t i = 0; i < count; i++)
            table_add_measure(table, experiment, i == 0 || summary_is_ok(summary) ? summary : NULL,
                              measures[i]);
        add_remarks(table, summary);
    }
    if (experiment->lacks_full_steps)
        table_note(table, WORDING_NO_FULL_STEPS);
    else if (flags & FLAG_CUT)
        table_note(table, "The time of a case that was cut is scaled to all its steps.");
}

/* Problems go across where they fit, since an implementation's name is the wider heading. */
static bool overview(const struct experiment *experiment, struct table_request *request,
                     struct table *table, struct speedup_error *error)
{
    const struct dimensions *axes = &experiment->problem_axes;
    const struct dimensions last =
        dimensions_of(axes->count ? axes->items[axes->count - 1] : COLUMN_NONE);
    struct groups values;
    if (!experiment_group(experiment, &table->arena, experiment->cases, last, &values, error))
        return false;
    if (axes->count > 0)
        request->common.best = experiment_launch_axes(experiment);
    if (values.count <= MOST_PROBLEMS_ACROSS)
        request->columns = last;
    table->repeats_summary = true;
    return pivot_build(experiment, request, table, error);
}

bool speedup_table(const struct experiment *experiment, struct table *table,
                   struct speedup_error *error)
{
    struct table_request request = {.common = {.name = "speedup", .title = "Speedup"}};
    const bool has_speedup = measure_is_known(experiment, COLUMN_SPEEDUP);
    if (experiment->problem_axes.count == 0 || !has_speedup)
        request.values[request.value_count++] = (struct table_value){true, COLUMN_SECONDS};
    if (has_speedup)
        request.values[request.value_count++] = (struct table_value){true, COLUMN_SPEEDUP};
    else
        request.common.title = "Time, as the baseline gives no speedup";
    return overview(experiment, &request, table, error);
}

/* The same experiment with only some of its cases. */
static bool narrow(const struct experiment *experiment, bool (*keeps)(const struct summary *),
                   struct arena *arena, struct experiment *part, struct speedup_error *error)
{
    *part = *experiment;
    part->cases.count = 0;
    part->cases.items =
        arena_array(arena, experiment->cases.count, sizeof *part->cases.items, error);
    for (size_t i = 0; part->cases.items && i < experiment->cases.count; i++)
        if (keeps(experiment->cases.items[i]))
            part->cases.items[part->cases.count++] = experiment->cases.items[i];
    return part->cases.items != NULL;
}

static bool is_parallel(const struct summary *summary)
{
    return !summary->stored->backend->is_serial;
}

bool efficiency_table(const struct experiment *experiment, struct table *table,
                      struct speedup_error *error)
{
    struct table_request request = {.common = {.name = "efficiency", .title = "Efficiency"},
                                    .values = {{true, COLUMN_EFFICIENCY}},
                                    .value_count = 1};
    struct experiment parallel;
    table->name = request.common.name;
    return narrow(experiment, is_parallel, &table->arena, &parallel, error) &&
           (!measure_is_known(&parallel, COLUMN_EFFICIENCY) ||
            overview(&parallel, &request, table, error));
}

bool weak_table(const struct experiment *experiment, struct table *table,
                struct speedup_error *error)
{
    struct table_request request = {.common = {.name = "weak", .title = "Weak scaling"},
                                    .values = {{false, COLUMN_PROCESSORS}},
                                    .value_count = 1};
    static const int measures[] = {COLUMN_SECONDS, COLUMN_EFFICIENCY, COLUMN_SPEEDUP};
    table->name = request.common.name;
    if (!experiment->config->is_weak)
        return true;
    for (size_t i = 0;
         i < experiment->sizes.count && i + 1 + SPEEDUP_COUNT(measures) < REQUEST_MAX_VALUES; i++)
        request.values[request.value_count++] =
            (struct table_value){false, experiment->sizes.items[i]};
    for (size_t i = 0; i < SPEEDUP_COUNT(measures); i++)
        request.values[request.value_count++] = (struct table_value){true, measures[i]};
    table->repeats_summary = true;
    return pivot_build(experiment, &request, table, error);
}

static bool has_transfers(const struct summary *summary)
{
    return summary->stored->backend->device &&
           isfinite(measure_of(summary, COLUMN_SPEEDUP_WITH_TRANSFERS, SPREAD_NONE).value);
}

bool transfers_table(const struct experiment *experiment, struct table *table,
                     struct speedup_error *error)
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
    struct experiment gpu;
    if (!narrow(experiment, has_transfers, &table->arena, &gpu, error))
        return false;
    gpu.tuning_axes = request.common.best;
    table->repeats_summary = true;
    return pivot_build(&gpu, &request, table, error);
}

bool amdahl_table(const struct experiment *experiment, struct table *table,
                  struct speedup_error *error)
{
    const struct dimensions axes =
        dimensions_join(dimensions_without(experiment_axes(experiment), experiment->scaling),
                        experiment->setting_axes);
    struct experiment fitted;
    struct groups fits;
    *table = (struct table){
        .name = "amdahl", .title = "Amdahl's law, fitted to each problem", .repeats_summary = true};
    if (!narrow(experiment, scaling_is_fitted, &table->arena, &fitted, error) ||
        !experiment_group(experiment, &table->arena, fitted.cases, axes, &fits, error))
        return false;

    table_add_dimension_columns(table, experiment, axes);
    const char *fitted_heading =
        experiment->scaling.count > 1 ? "Processors fitted" : "Threads fitted";
    table_add_column(table,
                     (struct table_column){.heading = fitted_heading, .key = "threads_fitted"});
    table_add_column(table, (struct table_column){.heading = "Serial fraction",
                                                  .key = "amdahl_serial_fraction",
                                                  .is_number = true});
    table_add_column(table, (struct table_column){.heading = "Speedup limit",
                                                  .key = "speedup_limit",
                                                  .is_number = true});
    const size_t rows = table_plan_rows(table, fits.count);
    for (size_t i = 0; i < rows; i++) {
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
    return true;
}
