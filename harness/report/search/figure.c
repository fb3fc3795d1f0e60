#include "report/search/figure.h"

#include "report/text/wording.h"

#include <math.h>

enum { MOST_FIGURES = 12, MOST_TICKS = 10 };

/* A staircase, with a corner at each end of a step. */
static bool add_curve(struct chart *chart, struct arena *arena, const struct contests *contests,
                      struct selection tried, struct palette *palette, struct speedup_error *error)
{
    struct point *points = arena_array(arena, 2 * tried.count, sizeof *points, error);
    if (!points)
        return false;
    size_t count = 0;
    const struct summary *best = NULL;
    for (size_t i = 0; i < tried.count; i++) {
        const bool is_better =
            contests_cost(contests, tried.items[i]) < contests_cost(contests, best);
        if (best && (is_better || i + 1 == tried.count))
            points[count++] =
                (struct point){(double)i + 1, NULL, measure_of(best, chart->measure, SPREAD_NONE)};
        if (!is_better)
            continue;
        best = tried.items[i];
        points[count++] =
            (struct point){(double)i + 1, NULL, measure_of(best, chart->measure, SPREAD_NONE)};
    }
    return !best ||
           chart_add_curve(chart, palette, best->stored->implementation, points, count, error);
}

static bool fit_x(struct chart *chart, struct arena *arena, struct speedup_error *error)
{
    double *ticks = arena_array(arena, MOST_TICKS + 2, sizeof *ticks, error);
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

static bool add_texts(struct chart *chart, struct arena *arena, const struct experiment *experiment,
                      const struct summary *example, const char *label, struct speedup_error *error)
{
    struct buffer text = {0};
    wording_measure(&text, experiment, chart->measure);
    chart->y_label = arena_take(arena, &text, error);
    buffer_add(&text, experiment->problem_axes.count > 0 ? "The best so far: " : "The best so far");
    struct buffer problem = {0};
    wording_case(&problem, experiment, example, experiment->problem_axes);
    const char *name = arena_take(arena, &problem, error);
    buffer_add(&text, name ? name : "");
    chart->title = arena_take(arena, &text, error);
    buffer_add(&text, "Each case has one sample here, so the best is partly luck.");
    if (*label)
        buffer_format(&text, " Measured on %s.", label);
    chart->notes = arena_take(arena, &text, error);
    return name && chart->y_label && chart->title && chart->notes;
}

/* Moves *next past the contests of its problem. */
static bool add_chart(struct charts *charts, struct document *document,
                      const struct contests *contests, const struct contest **next,
                      struct speedup_error *error)
{
    struct arena *arena = &charts->arena;
    const struct experiment *experiment = contests->experiment;
    const struct contest *first = *next;
    const struct contest *end = contests->items + contests->count;
    while (*next < end && (*next)->problem == first->problem)
        ++*next;
    const char *name = end[-1].problem == 0
                           ? "search"
                           : arena_format(arena, error, "search-%zu", first->problem + 1);
    struct chart *chart = name ? charts_new(charts, &lines_figure, name, experiment->schema,
                                            contests_measure(contests), error)
                               : NULL;
    if (!chart)
        return false;
    chart->experiment = experiment->name;
    chart->x_label = "Cases tried";
    chart->width = experiment->config->figure_width;
    chart->is_bare = experiment->config->bare;
    chart_add_panel(chart, "");
    bool ok =
        add_texts(chart, arena, experiment, first->finalists.items[0], document->label, error);
    for (const struct contest *each = first; ok && each < *next; each++)
        ok = add_curve(chart, arena, contests, each->tried, &document->palette, error);
    if (!ok)
        return false;
    if (chart->curve_count == 0) {
        chart->problem = "no case has worked";
        return true;
    }
    chart_fit(chart);
    return fit_x(chart, arena, error);
}

bool search_figures(struct document *document, const struct contests *contests, const char *folder,
                    struct speedup_error *error)
{
    struct charts charts = {0};
    const struct contest *next = contests->items;
    const struct contest *end = next + contests->count;
    bool ok = true;
    while (ok && next < end && charts.count < MOST_FIGURES)
        ok = add_chart(&charts, document, contests, &next, error);
    ok = ok && document_charts(document, &charts, folder, "figures/", error);
    if (ok && next < end)
        document_say(document, "  Only the searches of the first %d problems are drawn",
                     MOST_FIGURES);
    charts_free(&charts);
    return ok;
}
