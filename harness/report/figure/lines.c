/* `type: lines`: points joined by lines. Along the processors, a speedup or an efficiency also gets
 * the line of ideal scaling and Amdahl's fit. */
#include "report/figure/curves.h"

#include "analysis/scaling.h"

#include <math.h>

/* A curve gets the ideal line and the fit if all its cases scale from one start, and their
 * processors are in proportion to x. */
static void add_guides(struct chart_builder *builder, const struct column *measure,
                       struct curve *curve)
{
    const struct summary *example = NULL;
    double per_x = NAN;
    for (size_t i = 0; i < curve->cases.count; i++) {
        const struct summary *summary = curve->cases.items[i];
        const double ratio = summary->stored->processors / curves_x_of(builder, summary);
        if (!isnormal(ratio))
            continue;
        if (example && (ratio != per_x || summary->own_serial != example->own_serial))
            return;
        example = summary;
        per_x = ratio;
    }
    if (!example || !example->own_serial || !backend_scales_on_cpus(example->stored->backend))
        return;
    const struct summary *start = example->own_serial;
    const double at_start =
        summary_speedup(start, measure_reference(example, builder->chart->measure)).value;
    const double processors = scaling_start_processors(example);
    curve->guides = (struct scaling_guides){
        .serial_value = example->is_weak              ? at_start / summary_shares(start)
                        : measure->is_over_own_serial ? 1
                                                      : at_start / processors,
        .serial_fraction = example->serial_fraction,
        .start_processors = processors,
        .processors_per_x = per_x,
        .is_per_processor = measure->ideal == IDEAL_ONE,
    };
}

static bool build(struct chart_builder *builder, struct selection cases)
{
    if (!curves_build(builder, cases))
        return false;
    const struct chart *chart = builder->chart;
    const struct figure_request *request = builder->request;
    const struct column *measure = schema_column(builder->experiment->schema, request->y);
    const bool shows_scaling =
        measure->ideal != IDEAL_UNKNOWN && !chart->x.names && !request->omits_baseline &&
        request->more_count + request->pool.count + request->common.best.count == 0 &&
        (request->x == COLUMN_PROCESSORS ||
         dimensions_have(&builder->experiment->scaling, request->x));
    for (struct curve *curve = chart->curves; shows_scaling && curve < curves_end(chart); curve++)
        add_guides(builder, measure, curve);
    return true;
}

/* One point for each implementation is easier to read as bars, if the axis can start at 0. */
static void fit(struct chart *chart)
{
    if (chart->names_implementations && chart->series_count == 0 && !curves_want_log_y(chart)) {
        chart->type = &bars_figure;
        chart_fit(chart);
    } else {
        curves_fit(chart);
    }
}

const struct figure_type lines_figure = {
    .name = "lines",
    .frame = "frame",
    .spread_marks = "bands and error bars",
    .marks = MARK_LINE | MARK_POINT,
    .build = build,
    .fit = fit,
    .note_marks = curves_note_marks,
    .list_legend = curves_list_legend,
    .write_data = curves_write_data,
    .plot = curves_plot,
};
