/* Splits a request's cases among its charts: one for each value of the swept parameters that have
 * no place in the figure. */
#include "report/figure/builder.h"

#include "base/size.h"
#include "report/text/wording.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_VALUE_IN_NAME = 24, LONGEST_NAME = 200 };

struct split {
    const struct experiment *experiment;
    const struct figure_request *request;
    struct selection cases;
    struct dimensions by;
    struct dimensions varying; /* those of `by` that file names must show */
    struct selection examples; /* a case for each chart */
};

/* Returns the part of the implementations' names that a figure gives no place, or COLUMN_NONE. */
static int unplaced_implementation(const struct figure_request *request)
{
    struct dimensions placed = request->series;
    dimensions_add(&placed, request->x);
    dimensions_add(&placed, request->panels);
    const bool has_backend = dimensions_have(&placed, COLUMN_BACKEND);
    const bool has_variant = dimensions_have(&placed, COLUMN_VARIANT);
    if (!request->type->has_one_implementation || dimensions_have(&placed, COLUMN_IMPLEMENTATION) ||
        (has_backend && has_variant))
        return COLUMN_NONE;
    return has_backend ? COLUMN_VARIANT : has_variant ? COLUMN_BACKEND : COLUMN_IMPLEMENTATION;
}

static struct dimensions unplaced_axes(const struct experiment *experiment,
                                       const struct figure_request *request)
{
    struct dimensions placed = dimensions_join(request->series, request->pool);
    dimensions_add(&placed, COLUMN_IMPLEMENTATION);
    dimensions_add(&placed, request->x);
    dimensions_add(&placed, request->panels);
    if (request->x == COLUMN_PROCESSORS || dimensions_have(&experiment->sizes, request->x))
        placed = dimensions_join(placed, experiment->scaling);
    return dimensions_join(
        dimensions_join(request->splits, dimensions_of(unplaced_implementation(request))),
        dimensions_without(experiment_axes(experiment),
                           dimensions_join(placed, request->common.best)));
}

static void keep_those_with_a_place(struct split *split)
{
    size_t kept = 0;
    for (size_t i = 0; i < split->cases.count; i++)
        if (split->request->type->has_place(split->experiment, split->request,
                                            split->cases.items[i]))
            split->cases.items[kept++] = split->cases.items[i];
    split->cases.count = kept;
}

/* Whether a case is in the example's chart. A parameter that it does not use matches any value. */
static bool belongs(const struct split *split, const struct summary *summary,
                    const struct summary *example)
{
    const struct experiment *experiment = split->experiment;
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

/* A group whose cases are all in the chart of another gets none of its own. */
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

/* `example` may be NULL. */
static struct chart *add_chart(struct charts *charts, const struct split *split,
                               const struct summary *example, struct speedup_error *error)
{
    const struct experiment *experiment = split->experiment;
    const struct figure_request *request = split->request;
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
    struct chart *chart =
        buffer_check(&name, error)
            ? charts_new(charts, request->type, name.data, experiment->schema, request->y, error)
            : NULL;
    buffer_free(&name);
    if (!chart)
        return NULL;
    chart->experiment = experiment->name;
    chart->width = request->width;
    chart->is_bare = request->is_bare;
    chart->spread = request_spread(&request->common, experiment->schema, request->y);
    chart->y_scale = request->y_scale;
    /* Back ends differ by orders of magnitude, and are not read against each other in panels. */
    chart->shares_y = !request->has_own_scales && request->panels != COLUMN_IMPLEMENTATION &&
                      request->panels != COLUMN_BACKEND;
    return chart;
}

static bool build_chart(struct charts *charts, const struct split *split,
                        struct chart_builder *builder, const struct summary *example)
{
    builder->chart = add_chart(charts, split, example, builder->error);
    if (!builder->chart)
        return false;
    struct selection cases = {builder_array(builder, split->cases.count, sizeof *cases.items), 0};
    for (size_t i = 0; cases.items && i < split->cases.count; i++)
        if (belongs(split, split->cases.items[i], example))
            cases.items[cases.count++] = split->cases.items[i];
    if (split->request->type->build(builder, cases) && !builder->failed) {
        chart_fit(builder->chart);
        builder_add_caption(builder, cases, example, split->by);
    }
    return !builder->failed;
}

/* Adds a chart that says why there are none, or too many. */
static bool refuse(struct charts *charts, const struct split *split, size_t limit,
                   struct speedup_error *error)
{
    struct chart *chart = add_chart(charts, split, NULL, error);
    if (!chart)
        return false;
    if (split->cases.count > 0)
        chart->problem =
            arena_format(&charts->arena, error,
                         "it would be more than %zu figures; in the config's `figures`, "
                         "narrow it with `where` or `pool`",
                         limit);
    else
        chart->problem =
            chart->type->has_place ? chart->type->if_none_has_place : "no case matches it";
    return chart->problem != NULL;
}

/* What would have been no panel is no figure either, unless all are empty. */
static void drop_empty(struct charts *charts, size_t first)
{
    size_t kept = first;
    for (size_t i = first; i < charts->count; i++)
        if (!charts->items[i].problem || charts->items[i].curve_count > 0)
            charts->items[kept++] = charts->items[i];
    charts->count = kept > first ? kept : smaller(charts->count, first + 1);
}

bool charts_add(struct charts *charts, const struct experiment *experiment,
                struct figure_request request, size_t limit, struct palette *palette,
                const char *machine, struct speedup_error *error)
{
    limit = larger(limit, request.least_limit);
    const int available = measure_available(experiment, request.y);
    request.y_label = available == request.y ? request.y_label : NULL;
    request.y = available;
    for (size_t i = 0; i < request.more_count; i++)
        request.more_y[i] = measure_available(experiment, request.more_y[i]);
    if (request.panels == COLUMN_NONE)
        request.panels = unplaced_implementation(&request);
    struct chart_builder builder = {experiment, &request, palette, machine, .error = error};
    struct arena arena = {0};
    struct split split = {experiment, &request, .by = unplaced_axes(experiment, &request)};
    struct groups groups = {0};
    bool ok = request_select(&request.common, experiment, &arena, &split.cases, error);
    if (ok && request.type->has_place)
        keep_those_with_a_place(&split);
    ok = ok && experiment_group(experiment, &arena, split.cases, split.by, &groups, error);
    const bool is_far_too_many = groups.count > 4 * limit;
    ok = ok && (is_far_too_many || find_examples(&split, &arena, &groups, error));

    const bool is_refused = groups.count == 0 || is_far_too_many || split.examples.count > limit;
    if (ok && is_refused)
        ok = refuse(charts, &split, limit, error);
    const size_t first = charts->count;
    for (size_t i = 0; ok && !is_refused && i < split.examples.count; i++)
        ok = build_chart(charts, &split, &builder, split.examples.items[i]);
    if (ok && request.splits.count > 0)
        drop_empty(charts, first);
    arena_free(&arena);
    return ok;
}
