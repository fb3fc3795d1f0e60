/* A chart's title and axis labels, and the notes that let it be read without the report. */
#include "report/figure/builder.h"

#include "base/size.h"
#include "report/text/wording.h"

#include <ctype.h>
#include <math.h>

enum { MOST_POINTS_NAMED = 8 };

static void note_extent(struct chart_builder *builder, struct buffer *notes, const char *before,
                        struct selection cases, struct dimensions shown, char after)
{
    buffer_add(notes, before);
    builder->failed |= !wording_extent(notes, builder->experiment, cases, shown, builder->error);
    buffer_add_char(notes, after);
}

/* "Opening: serial/paper (size 512 to 4096), cuda/paper." */
static void note_cases(struct chart_builder *builder, struct buffer *notes, const char *opening,
                       struct selection cases, bool with_extent)
{
    const struct figure_request *request = builder->request;
    struct dimensions shown = {0};
    dimensions_add(&shown, column_is_own(request->panels) ? COLUMN_NONE : request->panels);
    dimensions_add(&shown, column_is_own(request->x) ? COLUMN_NONE : request->x);
    const struct groups groups =
        builder_group(builder, cases, dimensions_of(COLUMN_IMPLEMENTATION));
    for (size_t i = 0; i < groups.count; i++) {
        const struct summary *first = groups.items[i].items[0];
        if (i == 0)
            buffer_format(notes, " %c%s: ", toupper((unsigned char)*opening), opening + 1);
        buffer_add(notes, first->stored->implementation);
        if (with_extent && shown.count > 0 && *summary_cell(first, shown.items[0]))
            note_extent(builder, notes, " (", groups.items[i], shown, ')');
        buffer_add(notes, i + 1 < groups.count ? ", " : ".");
    }
}

/* `room` is scratch for twice the cases, as the case that a ratio is taken against counts too. */
static void note_flags(struct chart_builder *builder, struct buffer *notes, struct selection cases,
                       const struct summary **room)
{
    for (int bit = 0; bit < FLAG_COUNT; bit++) {
        const unsigned flag = flag_rows[bit].is_noted ? 1U << bit : 0;
        struct selection flagged = {room, 0};
        for (size_t i = 0; flag && i < cases.count; i++) {
            const struct summary *summary = cases.items[i];
            const struct summary *reference = measure_reference(summary, builder->request->y);
            if (!summary_is_ok(summary))
                continue;
            if (summary->flags & flag)
                room[flagged.count++] = summary;
            if (reference && summary_is_ok(reference) && reference->flags & flag)
                room[flagged.count++] = reference;
        }
        const bool is_scaled = flag == FLAG_CUT && !builder->experiment->lacks_full_steps;
        note_cases(builder, notes,
                   is_scaled ? "cut by the budget and scaled from fewer steps"
                             : flag_rows[bit].phrase,
                   flagged, true);
    }
}

static void note_missing(struct chart_builder *builder, struct buffer *notes,
                         struct selection cases, const struct summary **room)
{
    for (int failed = 0; failed <= 1; failed++) {
        struct selection missing = {room, 0};
        for (size_t i = 0; i < cases.count; i++)
            if (!summary_is_ok(cases.items[i]) &&
                status_is_failure(cases.items[i]->stored->status) == failed)
                room[missing.count++] = cases.items[i];
        note_cases(builder, notes, failed ? "failed, so not drawn" : "skipped, in whole or in part",
                   missing, failed);
    }
}

static void note_off_log_axis(struct chart_builder *builder, struct buffer *notes)
{
    const struct dimensions implementation = dimensions_of(COLUMN_IMPLEMENTATION);
    struct dimensions places = builder->request->series;
    dimensions_add(&places, builder->request->panels);
    dimensions_add(&places, builder->request->x);
    const struct groups points = builder_group(builder, builder->chart->off_log_axis,
                                               dimensions_join(implementation, places));
    for (size_t i = 0; i < points.count && i < MOST_POINTS_NAMED; i++) {
        const struct summary *summary = points.items[i].items[0];
        buffer_add(notes, i == 0 ? " Not drawn, as a logarithmic axis has no place for 0 or less: "
                                 : ", ");
        buffer_add(notes, summary->stored->implementation);
        wording_aside(notes, builder->experiment, summary,
                      dimensions_without(places, implementation));
    }
    if (points.count > MOST_POINTS_NAMED)
        buffer_format(notes, " and %zu more", points.count - MOST_POINTS_NAMED);
    buffer_add(notes, points.count > 0 ? "." : "");
}

static void note_spread(struct buffer *notes, const struct chart *chart, struct selection cases)
{
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    for (size_t i = 0; i < cases.count; i++) {
        const size_t count = cases.items[i]->seconds.count;
        fewest = count > 0 ? smaller(count, fewest) : fewest;
        most = larger(count, most);
    }
    if (most == 1) {
        buffer_add(notes, " One repetition each.");
        return;
    }
    buffer_format(notes, " Means of %zu", fewest);
    if (most > fewest)
        buffer_format(notes, " to %zu", most);
    buffer_add(notes, " repetitions");
    if (chart->spread != SPREAD_NONE && chart->type->spread_marks)
        buffer_format(notes, "; %s show %s", chart->type->spread_marks,
                      wording_spread(chart->spread));
    buffer_add_char(notes, '.');
}

/* Says where the ideal line starts, unless the definition of the measure has said so. */
static void note_ideal(struct buffer *notes, const struct chart *chart,
                       const struct experiment *shown)
{
    bool is_drawn = false;
    for (size_t i = 0; i < chart->curve_count; i++)
        is_drawn |= isfinite(chart->curves[i].guides.serial_value) != 0;
    if (!is_drawn || schema_column(shown->schema, chart->measure)->is_over_own_serial)
        return;
    buffer_add(notes, " Ideal scaling starts from ");
    wording_own_serial(notes, shown);
    buffer_add_char(notes, '.');
}

static void note_measure(struct chart_builder *builder, struct buffer *notes,
                         struct selection cases)
{
    const struct experiment *experiment = builder->experiment;
    const struct figure_request *request = builder->request;
    const struct chart *chart = builder->chart;
    note_spread(notes, chart, cases);
    chart_note_marks(chart, notes);
    const char *mean =
        chart->quantity == QUANTITY_RATIO ? " Geometric mean over " : " Averaged over ";
    if (request->pool.count > 0 && !column_is_output(request->x))
        note_extent(builder, notes, mean, cases, request->pool, '.');
    struct experiment shown = *experiment;
    shown.cases = cases;
    for (size_t i = 0; i <= request->more_count; i++)
        wording_definition(notes, &shown, request_measure(request, i));
    note_ideal(notes, chart, &shown);
    if (experiment->has_sittings && chart->quantity != QUANTITY_RATIO)
        buffer_add(notes,
                   " Some cases were added later, when the machine may have had another speed.");
    if (experiment->lacks_full_steps)
        buffer_add(notes, " " WORDING_NO_FULL_STEPS);
    wording_best(notes, experiment, request->common.best);
    const struct summary **room = builder_array(builder, 2 * cases.count, sizeof *room);
    if (!room)
        return;
    note_flags(builder, notes, cases, room);
    note_missing(builder, notes, cases, room);
    note_off_log_axis(builder, notes);
}

static void add_notes(struct chart_builder *builder, struct buffer *notes, struct selection cases)
{
    const struct figure_request *request = builder->request;
    wording_settings(notes, builder->experiment);
    if (request->common.note)
        buffer_format(notes, " %s", request->common.note);
    if (request->type->own_measure) {
        chart_note_marks(builder->chart, notes);
        wording_best(notes, builder->experiment, request->common.best);
    } else {
        note_measure(builder, notes, cases);
    }
    if (*builder->machine)
        buffer_format(notes, "\nMeasured on %s.", builder->machine);
}

/* "Copy, Add and Triad" */
static void name_measures(const struct chart_builder *builder, struct buffer *text)
{
    const struct figure_request *request = builder->request;
    if (request->type->own_measure)
        buffer_add(text, request->type->own_measure);
    else if (request->more_count == 0)
        wording_measure(text, builder->experiment, request->y);
    for (size_t i = 0; request->more_count > 0 && i <= request->more_count; i++) {
        buffer_add(text, i == 0 ? "" : i < request->more_count ? ", " : " and ");
        wording_measure_name(text, builder->experiment, request_measure(request, i));
    }
}

/* Several measures are named in the legend, so their axis has only what they share. */
static void name_y_axis(const struct chart_builder *builder, struct buffer *text)
{
    static const char *const quantities[] = {
        [QUANTITY_PLAIN] = "Value", [QUANTITY_TIME] = "Time",     [QUANTITY_RATIO] = "Ratio",
        [QUANTITY_RATE] = "Rate",   [QUANTITY_ENERGY] = "Energy", [QUANTITY_POWER] = "Power",
        [QUANTITY_BYTES] = "Size"};
    const enum quantity quantity = builder->chart->quantity;
    const char *unit = schema_column(builder->experiment->schema, builder->request->y)->unit;
    if (builder->request->more_count == 0)
        name_measures(builder, text);
    else
        buffer_add(text, quantity == QUANTITY_PLAIN && *unit ? unit : quantities[quantity]);
}

void builder_add_caption(struct chart_builder *builder, struct selection cases,
                         const struct summary *example, struct dimensions fixed)
{
    const struct experiment *experiment = builder->experiment;
    const struct figure_request *request = builder->request;
    struct chart *chart = builder->chart;
    const char *x = schema_name(experiment->schema, request->x);
    const char *rows =
        chart->type->has_rows ? schema_name(experiment->schema, request->series.items[0]) : "";
    const char *values = builder_describe(builder, example, fixed);

    struct buffer text = {0};
    if (request->common.title) {
        buffer_add(&text, request->common.title);
    } else {
        name_measures(builder, &text);
        buffer_format(&text, " by %s%s%s", x, *rows ? " and " : "", rows);
    }
    buffer_format(&text, "%s%s", *values ? ": " : "", values);
    chart->title = builder_take(builder, &text);
    wording_heading(&text, x);
    chart->x_label = builder_take(builder, &text);
    name_y_axis(builder, &text);
    chart->y_label = builder_take(builder, &text);
    wording_heading(&text, rows);
    chart->rows_label = builder_take(builder, &text);
    add_notes(builder, &text, cases);
    chart->notes = builder_take(builder, &text);
    chart->x_label = request->x_label ? request->x_label : chart->x_label;
    chart->y_label = request->y_label ? request->y_label : chart->y_label;
}
