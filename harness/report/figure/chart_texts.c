/* A chart's axis labels, and the notes that let it be read without the report around it. */
#include "report/figure/chart.h"

#include "report/text/wording.h"

#include <ctype.h>
#include <math.h>

enum { MOST_POINTS_NAMED = 8 };

struct noting {
    const struct chart_source *source;
    struct arena *arena;
    struct buffer *notes;
};

/* "Opening: serial/paper (size 512 to 4096), cuda/paper." */
static bool note_cases(const struct noting *noting, const char *opening, struct selection cases,
                       bool with_extent, struct speedup_error *error)
{
    const struct experiment *experiment = noting->source->experiment;
    const struct figure_request *request = noting->source->request;
    struct dimensions shown = {0};
    dimensions_add(&shown, !column_is_own(request->panels) ? request->panels : COLUMN_NONE);
    dimensions_add(&shown, !column_is_own(request->x) ? request->x : COLUMN_NONE);
    struct groups groups;
    if (!experiment_group(experiment, noting->arena, cases, dimensions_of(COLUMN_IMPLEMENTATION),
                          &groups, error))
        return false;
    for (size_t i = 0; i < groups.count; i++) {
        const struct summary *first = groups.items[i].items[0];
        if (i == 0)
            buffer_format(noting->notes, "%s%c%s: ", noting->notes->length ? " " : "",
                          toupper((unsigned char)*opening), opening + 1);
        buffer_add(noting->notes, first->stored->implementation);
        if (with_extent && shown.count > 0 && *summary_cell(first, shown.items[0])) {
            buffer_add(noting->notes, " (");
            if (!wording_extent(noting->notes, experiment, groups.items[i], shown, error))
                return false;
            buffer_add_char(noting->notes, ')');
        }
        buffer_add(noting->notes, i + 1 < groups.count ? ", " : ".");
    }
    return true;
}

static bool note_flags(const struct noting *noting, struct selection cases,
                       const struct summary **room, struct speedup_error *error)
{
    for (int bit = 0; bit < FLAG_COUNT; bit++) {
        const unsigned flag = flag_rows[bit].is_noted ? 1U << bit : 0;
        struct selection flagged = {room, 0};
        for (size_t i = 0; flag && i < cases.count; i++) {
            const struct summary *summary = cases.items[i];
            const struct summary *reference =
                measure_reference(summary, noting->source->request->y);
            if (!summary_is_ok(summary))
                continue;
            if (summary->flags & flag)
                room[flagged.count++] = summary;
            if (reference && summary_is_ok(reference) && reference->flags & flag)
                room[flagged.count++] = reference;
        }
        if (!note_cases(noting,
                        flag == FLAG_CUT && !noting->source->experiment->lacks_full_steps
                            ? "cut by the budget and scaled from fewer steps"
                            : flag_rows[bit].phrase,
                        flagged, true, error))
            return false;
    }
    return true;
}

static bool note_missing(const struct noting *noting, struct selection cases,
                         const struct summary **room, struct speedup_error *error)
{
    for (int failed = 0; failed <= 1; failed++) {
        struct selection missing = {room, 0};
        for (size_t i = 0; i < cases.count; i++)
            if (!summary_is_ok(cases.items[i]) &&
                status_is_failure(cases.items[i]->stored->status) == failed)
                room[missing.count++] = cases.items[i];
        if (!note_cases(noting, failed ? "failed, so not drawn" : "skipped, in whole or in part",
                        missing, failed, error))
            return false;
    }
    return true;
}

static bool note_off_log_axis(const struct noting *noting, const struct chart *chart,
                              struct speedup_error *error)
{
    const struct experiment *experiment = noting->source->experiment;
    const struct figure_request *request = noting->source->request;
    const struct dimensions implementation = dimensions_of(COLUMN_IMPLEMENTATION);
    struct dimensions places = request->series;
    dimensions_add(&places, request->panels);
    dimensions_add(&places, request->x);
    struct groups points;
    if (!experiment_group(experiment, noting->arena, chart->off_log_axis,
                          dimensions_join(implementation, places), &points, error))
        return false;
    for (size_t i = 0; i < points.count && i < MOST_POINTS_NAMED; i++) {
        const struct summary *summary = points.items[i].items[0];
        buffer_add(noting->notes,
                   i == 0 ? " Not drawn, as a logarithmic axis has no place for 0 or less: "
                          : ", ");
        buffer_add(noting->notes, summary->stored->implementation);
        wording_aside(noting->notes, experiment, summary,
                      dimensions_without(places, implementation));
    }
    if (points.count > MOST_POINTS_NAMED)
        buffer_format(noting->notes, " and %zu more", points.count - MOST_POINTS_NAMED);
    buffer_add(noting->notes, points.count > 0 ? "." : "");
    return true;
}

static void note_spread(struct buffer *notes, const struct chart *chart, struct selection cases)
{
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    for (size_t i = 0; i < cases.count; i++) {
        const size_t count = cases.items[i]->seconds.count;
        fewest = count > 0 && count < fewest ? count : fewest;
        most = count > most ? count : most;
    }
    wording_separate(notes, " ");
    if (most == 1) {
        buffer_add(notes, "One repetition each.");
        return;
    }
    buffer_format(notes, "Means of %zu", fewest);
    if (most > fewest)
        buffer_format(notes, " to %zu", most);
    buffer_add(notes, " repetitions");
    if (chart->spread != SPREAD_NONE && chart->type != FIGURE_HEATMAP)
        buffer_format(notes, "; %s show %s",
                      chart->type == FIGURE_BARS ? "error bars" : "bands and error bars",
                      wording_spread(chart->spread));
    buffer_add_char(notes, '.');
}

static bool is_outside(const struct axis *axis, double value)
{
    return value < axis->minimum || value > axis->maximum;
}

static bool has_point_outside(const struct chart *chart)
{
    for (const struct curve *curve = chart->curves; curve < chart->curves + chart->curve_count;
         curve++)
        for (size_t i = 0; !curve->beyond && i < curve->count; i++)
            if (is_outside(&chart->x, curve->points[i].x) ||
                is_outside(&chart->panels[curve->panel].y, curve->points[i].y.value))
                return true;
    return false;
}

static bool has_cell_below_colours(const struct chart *chart)
{
    for (const struct heat_cell *cell = chart->cells; cell < chart->cells + chart->cell_count;
         cell++)
        if (cell->y.value <= 0 && chart->panels[cell->panel].y.is_log)
            return true;
    return false;
}

void chart_note_marks(const struct chart *chart, struct buffer *notes)
{
    bool has_arrows = false;
    bool has_break = false;
    for (const struct curve *curve = chart->curves; curve < chart->curves + chart->curve_count;
         curve++) {
        has_arrows = has_arrows || (curve->has_cut_bound && !curve->is_level);
        has_break = has_break || curve->beyond != 0;
    }
    if (has_arrows)
        buffer_add(notes, " An arrow stands for an error bar that goes on beyond the axis.");
    if (has_break)
        buffer_add(notes, " Lines beyond the break in the axis are not to scale.");
    if (has_point_outside(chart))
        buffer_add(notes, " Points beyond 1e100 or below 1e-100 lie outside the frame.");
    if (has_cell_below_colours(chart))
        buffer_add(notes, " Cells of 0 or less have the lowest colour of the logarithmic scale.");
    if (chart_has_cell(chart, SIZE_MAX, CELL_BEST))
        buffer_add(notes, " A frame marks the best mean for a problem.");
    if (chart_has_cell(chart, SIZE_MAX, CELL_FAILED))
        buffer_add(notes, " A cross marks a case that failed.");
    if (chart_has_cell(chart, SIZE_MAX, CELL_SKIPPED))
        buffer_add(notes, " Grey cells were skipped.");
}

/* The definitions of S and efficiency name the start themselves. */
static void note_ideal(struct buffer *notes, const struct chart *chart,
                       const struct experiment *shown)
{
    bool is_drawn = false;
    for (size_t i = 0; i < chart->curve_count; i++)
        is_drawn = is_drawn || isfinite(chart->curves[i].serial_value);
    if (!is_drawn || chart->measure == COLUMN_SPEEDUP_VS_OWN_SERIAL ||
        chart->measure == COLUMN_EFFICIENCY)
        return;
    buffer_add(notes, " Ideal scaling starts from ");
    wording_own_serial(notes, shown);
    buffer_add_char(notes, '.');
}

static bool add_notes(const struct noting *noting, const struct chart *chart,
                      struct selection cases, struct speedup_error *error)
{
    const struct experiment *experiment = noting->source->experiment;
    const struct figure_request *request = noting->source->request;
    struct buffer *notes = noting->notes;
    wording_settings(notes, experiment);
    if (request->common.note)
        buffer_format(notes, " %s", request->common.note);
    note_spread(notes, chart, cases);
    chart_note_marks(chart, notes);
    if (request->pool.count > 0 && !column_is_output(request->x)) {
        buffer_add(notes,
                   column_quantity(schema_column(experiment->schema, request->y)) == QUANTITY_RATIO
                       ? " Geometric mean over "
                       : " Averaged over ");
        if (!wording_extent(notes, experiment, cases, request->pool, error))
            return false;
        buffer_add_char(notes, '.');
    }
    struct experiment shown = *experiment;
    shown.cases = cases;
    wording_definition(notes, &shown, request->y);
    note_ideal(notes, chart, &shown);
    if (experiment->lacks_full_steps)
        buffer_add(notes, " " WORDING_NO_FULL_STEPS);
    wording_best(notes, experiment, request->common.best);
    const struct summary **room = arena_array(noting->arena, 2 * cases.count, sizeof *room, error);
    if (!room || !note_flags(noting, cases, room, error) ||
        !note_missing(noting, cases, room, error) || !note_off_log_axis(noting, chart, error))
        return false;
    if (*noting->source->label)
        buffer_format(notes, "\nMeasured on %s.", noting->source->label);
    return true;
}

bool chart_add_texts(struct chart *chart, struct arena *arena, const struct chart_source *source,
                     struct selection cases, struct speedup_error *error)
{
    const struct figure_request *request = source->request;
    struct buffer text = {0};
    if (request->x_label)
        buffer_add(&text, request->x_label);
    else
        wording_heading(&text, schema_name(source->experiment->schema, request->x));
    chart->x_label = arena_take(arena, &text, error);

    if (request->y_label)
        buffer_add(&text, request->y_label);
    else
        wording_measure(&text, source->experiment, request->y);
    chart->y_label = arena_take(arena, &text, error);

    if (chart->type == FIGURE_HEATMAP)
        wording_heading(&text, schema_name(source->experiment->schema, request->series.items[0]));
    chart->rows_label = arena_take(arena, &text, error);

    const bool ok = add_notes(&(struct noting){source, arena, &text}, chart, cases, error);
    chart->notes = arena_take(arena, &text, error);
    return ok && chart->x_label && chart->y_label && chart->rows_label && chart->notes;
}
