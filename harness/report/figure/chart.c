/* Splits a request's cases among its charts. */
#include "report/figure/chart.h"

#include "report/text/wording.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LONGEST_VALUE_IN_NAME = 24, LONGEST_NAME = 200 };

struct split {
    const struct chart_source *source;
    struct selection cases;
    struct dimensions by;
    struct dimensions varying; /* those of `by` that file names must show */
    struct selection examples; /* a case for each chart */
};

/* A heat map has no curves for implementations. This is what it still needs to keep them apart. */
static int unplaced_implementation(const struct figure_request *request)
{
    struct dimensions placed = request->series;
    dimensions_add(&placed, request->x);
    dimensions_add(&placed, request->panels);
    const bool has_backend = dimensions_have(&placed, COLUMN_BACKEND);
    const bool has_variant = dimensions_have(&placed, COLUMN_VARIANT);
    if (request->type != FIGURE_HEATMAP || dimensions_have(&placed, COLUMN_IMPLEMENTATION) ||
        (has_backend && has_variant))
        return COLUMN_NONE;
    return has_backend ? COLUMN_VARIANT : has_variant ? COLUMN_BACKEND : COLUMN_IMPLEMENTATION;
}

static struct dimensions unplaced_axes(const struct chart_source *source)
{
    const struct figure_request *request = source->request;
    struct dimensions placed = dimensions_join(request->series, request->pool);
    dimensions_add(&placed, COLUMN_IMPLEMENTATION);
    dimensions_add(&placed, request->x);
    dimensions_add(&placed, request->panels);
    if (request->x == COLUMN_PROCESSORS || dimensions_have(&source->experiment->sizes, request->x))
        placed = dimensions_join(placed, source->experiment->scaling);
    return dimensions_join(dimensions_of(unplaced_implementation(request)),
                           dimensions_without(experiment_axes(source->experiment),
                                              dimensions_join(placed, request->common.best)));
}

/* A case that has no use for a heat map's columns or rows has no cell. */
static void keep_those_with_cells(struct split *split)
{
    const struct figure_request *request = split->source->request;
    const struct experiment *experiment = split->source->experiment;
    size_t kept = 0;
    for (size_t i = 0; i < split->cases.count; i++)
        if (*wording_value(experiment, split->cases.items[i], request->x) &&
            *wording_value(experiment, split->cases.items[i], request->series.items[0]))
            split->cases.items[kept++] = split->cases.items[i];
    split->cases.count = kept;
}

/* A case is also drawn in every chart whose parameters mean nothing to it. */
static bool belongs(const struct split *split, const struct summary *summary,
                    const struct summary *example)
{
    const struct experiment *experiment = split->source->experiment;
    for (size_t i = 0; i < split->by.count; i++) {
        const int dimension = split->by.items[i];
        if (summary_uses(summary, experiment->schema, dimension) &&
            strcmp(wording_value(experiment, summary, dimension),
                   wording_value(experiment, example, dimension)) != 0)
            return false;
    }
    return true;
}

static const struct summary *most_specific(const struct split *split, struct selection group)
{
    const struct summary *example = group.items[0];
    for (size_t i = 1; i < group.count; i++)
        if (!belongs(split, group.items[i], example))
            example = group.items[i];
    return example;
}

static bool find_examples(struct split *split, struct arena *arena, const struct groups *groups,
                          struct speedup_error *error)
{
    const struct summary **all = arena_array(arena, 2 * groups->count, sizeof *all, error);
    if (!all)
        return false;
    for (size_t i = 0; i < groups->count; i++)
        all[i] = most_specific(split, groups->items[i]);

    split->examples.items = all + groups->count;
    for (size_t i = 0; i < groups->count; i++) {
        bool is_drawn_elsewhere = false;
        for (size_t j = 0; j < groups->count; j++)
            is_drawn_elsewhere = is_drawn_elsewhere || (j != i && belongs(split, all[i], all[j]));
        if (!is_drawn_elsewhere)
            split->examples.items[split->examples.count++] = all[i];
    }
    for (size_t i = 0; i < split->by.count; i++)
        for (size_t j = 1; j < split->examples.count; j++)
            if (strcmp(summary_cell(split->examples.items[0], split->by.items[i]),
                       summary_cell(split->examples.items[j], split->by.items[i])) != 0)
                dimensions_add(&split->varying, split->by.items[i]);
    return true;
}

static void add_name_part(struct buffer *name, const char *text)
{
    const size_t length = strlen(text);
    buffer_add_char(name, '-');
    /* The end of a path says more than its start. */
    for (text += length > LONGEST_VALUE_IN_NAME ? length - LONGEST_VALUE_IN_NAME : 0; *text; text++)
        buffer_add_bytes(name, isalnum((unsigned char)*text) || *text == '.' ? text : "_", 1);
}

static struct chart *add_chart(struct charts *charts, const struct split *split,
                               const struct summary *example, struct speedup_error *error)
{
    const struct experiment *experiment = split->source->experiment;
    const struct figure_request *request = split->source->request;
    struct buffer name = {0};
    buffer_add(&name, request->common.name);
    for (size_t i = 0; example && i < split->varying.count && name.length < LONGEST_NAME - 50;
         i++) {
        const char *value = wording_value(experiment, example, split->varying.items[i]);
        if (*value) {
            add_name_part(&name, schema_name(experiment->schema, split->varying.items[i]));
            add_name_part(&name, value);
        }
    }
    size_t same = 0;
    if (hash_table_find(&charts->names, name.data, name.length, &same))
        buffer_format(&name, "-%zu", charts->count + 1);
    const char *kept =
        buffer_check(&name, error) ? hash_table_intern(&charts->names, name.data, error) : NULL;
    buffer_free(&name);

    struct chart *items =
        kept ? arena_grow(&charts->arena, charts->items, charts->count, sizeof *items, error)
             : NULL;
    if (!items)
        return NULL;
    charts->items = items;
    items[charts->count] = (struct chart){
        .name = kept,
        .experiment = experiment->name,
        .width = request->width > 0 ? request->width : experiment->config->figure_width,
        .is_bare = request->has_bare ? request->is_bare : experiment->config->bare,
        .type = request->type,
        .measure = request->y,
        .quantity = column_quantity(schema_column(experiment->schema, request->y)),
        .spread = request_spread(&request->common, experiment->schema, request->y),
        /* Backends differ by orders of magnitude, and are not read against each other in panels. */
        .shares_y = !request->has_own_scales && request->panels != COLUMN_IMPLEMENTATION &&
                    request->panels != COLUMN_BACKEND,
    };
    return &items[charts->count++];
}

static bool add_title(struct chart *chart, struct arena *arena, const struct split *split,
                      const struct summary *example, struct speedup_error *error)
{
    const struct experiment *experiment = split->source->experiment;
    const struct figure_request *request = split->source->request;
    struct buffer title = {0};
    if (request->common.title) {
        buffer_add(&title, request->common.title);
    } else {
        wording_measure(&title, experiment, request->y);
        buffer_format(&title, " by %s", schema_name(experiment->schema, request->x));
        if (request->type == FIGURE_HEATMAP)
            buffer_format(&title, " and %s",
                          schema_name(experiment->schema, request->series.items[0]));
    }
    const size_t length = title.length;
    buffer_add(&title, ": ");
    wording_case(&title, experiment, example, split->by);
    if (title.length == length + strlen(": "))
        buffer_truncate(&title, length);
    chart->title = arena_take(arena, &title, error);
    return chart->title != NULL;
}

static bool build_chart(struct charts *charts, const struct split *split,
                        const struct summary *example, struct speedup_error *error)
{
    struct arena *arena = &charts->arena;
    struct selection cases = {arena_array(arena, split->cases.count, sizeof *cases.items, error),
                              0};
    struct chart *chart = cases.items ? add_chart(charts, split, example, error) : NULL;
    if (!chart)
        return false;
    for (size_t i = 0; i < split->cases.count; i++)
        if (belongs(split, split->cases.items[i], example))
            cases.items[cases.count++] = split->cases.items[i];
    const struct chart_source *source = split->source;
    const bool ok = chart->type == FIGURE_HEATMAP
                        ? chart_add_cells(chart, arena, source, cases, error)
                        : chart_add_curves(chart, arena, source, cases, error) &&
                              (chart->problem || chart_add_axes(chart, arena, source, error));
    if (!ok || !add_title(chart, arena, split, example, error))
        return false;
    if (chart->problem)
        return true;
    chart_choose_looks(chart);
    return chart_add_texts(chart, arena, source, cases, error);
}

static bool refuse(struct charts *charts, const struct split *split, const char *problem,
                   struct speedup_error *error)
{
    struct chart *chart = problem ? add_chart(charts, split, NULL, error) : NULL;
    if (chart)
        chart->problem = problem;
    return chart != NULL;
}

bool charts_add(struct charts *charts, const struct chart_source *asked, size_t limit,
                struct speedup_error *error)
{
    struct figure_request request = *asked->request;
    if (request.panels == COLUMN_NONE)
        request.panels = unplaced_implementation(&request);
    const struct chart_source source = {asked->experiment, &request, asked->palette, asked->label};
    struct arena arena = {0};
    struct split split = {.source = &source, .by = unplaced_axes(&source)};
    struct groups groups = {0};
    bool ok = request_select(&request.common, source.experiment, &arena, &split.cases, error);
    if (ok && request.type == FIGURE_HEATMAP)
        keep_those_with_cells(&split);
    ok = ok && experiment_group(source.experiment, &arena, split.cases, split.by, &groups, error);
    const bool is_far_too_many = groups.count > 4 * limit;
    ok = ok && (is_far_too_many || find_examples(&split, &arena, &groups, error));

    if (ok && groups.count == 0) {
        ok = refuse(charts, &split,
                    request.type == FIGURE_HEATMAP
                        ? "no case matches it and uses both its x and its series"
                        : "no case matches it",
                    error);
    } else if (ok && (is_far_too_many || split.examples.count > limit)) {
        ok = refuse(charts, &split,
                    arena_format(&charts->arena, error,
                                 "it would be more than %zu figures; in the config's `figures`, "
                                 "narrow it with `where` or `pool`",
                                 limit),
                    error);
    } else {
        for (size_t i = 0; ok && i < split.examples.count; i++)
            ok = build_chart(charts, &split, split.examples.items[i], error);
    }
    arena_free(&arena);
    return ok;
}

const struct figure_type lines_figure = {FIGURE_LINES}, bars_figure = {FIGURE_BARS};

struct chart *charts_new(struct charts *charts, const struct figure_type *type, const char *name,
                         const struct schema *schema, int measure, struct speedup_error *error)
{
    struct arena *arena = &charts->arena;
    charts->items = arena_grow(arena, charts->items, charts->count, sizeof *charts->items, error);
    struct panel *panels = arena_array(arena, CHART_MAX_PANELS, sizeof *panels, error);
    if (!charts->items || !panels)
        return NULL;
    charts->items[charts->count] =
        (struct chart){.name = name,
                       .arena = arena,
                       .type = type->kind,
                       .has_categories = type->kind == FIGURE_BARS,
                       .bar_width = 0.6,
                       .x_label = "",
                       .measure = measure,
                       .quantity = column_quantity(schema_column(schema, measure)),
                       .panels = panels};
    return &charts->items[charts->count++];
}

void chart_add_panel(struct chart *chart, const char *title)
{
    chart->panels[chart->panel_count++].title = title;
}

bool chart_add_curve(struct chart *chart, struct palette *palette, const char *implementation,
                     struct point *points, size_t count, struct speedup_error *error)
{
    struct stored_case example = {.implementation = implementation};
    struct curve curve = {.panel = chart->panel_count - 1,
                          .implementation = implementation,
                          .detail = "",
                          .points = points,
                          .count = count,
                          .serial_value = NAN,
                          .serial_fraction = NAN};
    chart->curves =
        arena_grow(chart->arena, chart->curves, chart->curve_count, sizeof curve, error);
    if (!chart->curves || !implementation_backend(implementation, &example.backend, error) ||
        !palette_style(palette, &example, &curve.look.style, error))
        return false;
    if (count > 0)
        chart->curves[chart->curve_count++] = curve;
    return true;
}

void chart_fit(struct chart *chart)
{
    chart_fit_y(chart, NULL);
    chart_choose_looks(chart);
}

void charts_free(struct charts *charts)
{
    arena_free(&charts->arena);
    hash_table_free(&charts->names);
}
