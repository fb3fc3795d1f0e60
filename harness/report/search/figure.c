/* The figure of a search: the best value so far against the number of cases tried. */
#include "report/search/search.h"

enum { MOST_FIGURES = 12, MOST_TICKS = 10 };

/* A staircase, with a corner at each end of a step. */
static bool add_curve(struct chart *chart, const struct search_outcomes *search,
                      struct selection tried, struct palette *palette, struct speedup_error *error)
{
    struct point *points = arena_array(chart->arena, 2 * tried.count, sizeof *points, error);
    if (!points)
        return false;
    size_t count = 0;
    const struct summary *best = NULL;
    struct estimate value = {0};
    for (size_t i = 0; i < tried.count; i++) {
        const bool is_better = search_cost(search, tried.items[i]) < search_cost(search, best);
        if (best && (is_better || i + 1 == tried.count))
            points[count++] = (struct point){(double)i + 1, NULL, value};
        if (!is_better)
            continue;
        best = tried.items[i];
        value = measure_of(best, chart->measure, SPREAD_NONE);
        points[count++] = (struct point){(double)i + 1, NULL, value};
    }
    return !best ||
           chart_add_curve(chart, palette, best->stored->implementation, points, count, error);
}

static bool fit_x(struct chart *chart, struct speedup_error *error)
{
    double *ticks = arena_array(chart->arena, MOST_TICKS + 2, sizeof *ticks, error);
    if (!ticks)
        return false;
    double last = 2;
    for (const struct curve *each = chart->curves; each < chart->curves + chart->curve_count;
         each++)
        last = fmax(last, each->points[each->count - 1].x);
    int stride = 1;
    for (int place = 0; stride * MOST_TICKS < last; place++)
        stride = place % 3 == 1 ? stride / 2 * 5 : stride * 2;
    size_t count = 1;
    for (; ticks[count - 1] < last; count++)
        ticks[count] = ticks[count - 1] + stride;
    chart->x = axis_for_values(ticks, count, false);
    return true;
}

static bool add_texts(struct chart *chart, const struct experiment *experiment,
                      const struct summary *example, const char *label, struct speedup_error *error)
{
    struct buffer text = {0};
    wording_measure(&text, experiment, chart->measure);
    chart->y_label = arena_take(chart->arena, &text, error);
    buffer_add(&text, experiment->problem_axes.count > 0 ? "The best so far: " : "The best so far");
    wording_case(&text, experiment, example, experiment->problem_axes);
    chart->title = arena_take(chart->arena, &text, error);
    buffer_add(&text, "Each case has one sample here, so the best is partly luck.");
    if (*label)
        buffer_format(&text, " Measured on %s.", label);
    chart->notes = arena_take(chart->arena, &text, error);
    return chart->y_label && chart->title && chart->notes;
}

static bool add_chart(struct charts *charts, struct document *document,
                      const struct search_outcomes *search, size_t number,
                      struct speedup_error *error)
{
    const struct experiment *experiment = search->experiment;
    const struct searched_problem *problem = &search->problems[number];
    const char *name = search->problem_count == 1
                           ? "search"
                           : arena_format(&charts->arena, error, "search-%zu", number + 1);
    struct chart *chart = name ? charts_new(charts, &lines_figure, name, experiment->schema,
                                            search->objective.metric, error)
                               : NULL;
    if (!chart)
        return false;
    chart->experiment = experiment->name;
    chart->x_label = "Cases tried";
    chart->width = experiment->config->figure_width;
    chart->is_bare = experiment->config->bare;
    chart_add_panel(chart, "");
    bool ok =
        add_texts(chart, experiment, problem->items->finalists.items[0], document->label, error);
    for (size_t i = 0; ok && i < problem->count; i++)
        ok = add_curve(chart, search, problem->items[i].tried, &document->palette, error);
    if (!ok)
        return false;
    if (chart->curve_count == 0) {
        chart->problem = "no case has worked";
        return true;
    }
    chart_fit(chart);
    return fit_x(chart, error);
}

bool search_figures(struct document *document, const struct search_outcomes *search,
                    const char *folder, struct speedup_error *error)
{
    struct charts charts = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < search->problem_count && i < MOST_FIGURES; i++)
        ok = add_chart(&charts, document, search, i, error);
    ok = ok && document_charts(document, &charts, folder, "figures/", error);
    if (ok && search->problem_count > MOST_FIGURES)
        document_say(document, "  Only the searches of the first %d problems are drawn",
                     MOST_FIGURES);
    charts_free(&charts);
    return ok;
}
