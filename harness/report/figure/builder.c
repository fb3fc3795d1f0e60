#include "report/figure/builder.h"

#include "report/text/wording.h"

enum { MOST_CASES = 20000 };

bool builder_refuse(const struct chart_builder *builder, const char *problem)
{
    builder->chart->problem = problem;
    return false;
}

bool builder_refuse_empty(const struct chart_builder *builder, struct selection cases)
{
    for (size_t i = 0; i < cases.count; i++) {
        const struct summary *summary = cases.items[i];
        const struct summary *reference = measure_reference(summary, builder->chart->measure);
        const struct stored_case *stored =
            (summary_is_ok(summary) && reference ? reference : summary)->stored;
        if (stored->status != STATUS_OK)
            return builder_refuse(builder,
                                  arena_format(builder->chart->arena, builder->error, "%s: %s%s%s",
                                               stored->implementation, status_names[stored->status],
                                               *stored->reason ? ": " : "", stored->reason));
    }
    return builder_refuse(builder, "no case has a value for it");
}

bool builder_check_size(const struct chart_builder *builder, struct selection cases)
{
    return cases.count <= MOST_CASES ||
           builder_refuse(builder, "it would show more than 20000 cases; narrow it with `where`");
}

bool builder_group(const struct chart_builder *builder, struct selection cases,
                   struct dimensions by, struct groups *groups)
{
    return experiment_group(builder->experiment, builder->chart->arena, cases, by, groups,
                            builder->error);
}

const char *builder_describe(const struct chart_builder *builder, const struct summary *summary,
                             struct dimensions by)
{
    struct buffer text = {0};
    wording_case(&text, builder->experiment, summary, by);
    return arena_take(builder->chart->arena, &text, builder->error);
}

bool builder_add_panel(const struct chart_builder *builder, const struct summary *example)
{
    if (builder->chart->panel_count == CHART_MAX_PANELS)
        return builder_refuse(builder, "it would have more than 9 panels; narrow it with `where`");
    const char *title = builder_describe(builder, example, dimensions_of(builder->request->panels));
    chart_add_panel(builder->chart, title);
    return title != NULL;
}

/* A tuning parameter that the implementation chose is the category "auto" in a categorical type. */
const char *category_name(const struct chart_builder *builder, const struct summary *summary,
                          int dimension)
{
    return builder->chart->type->is_categorical
               ? wording_value(builder->experiment, summary, dimension)
               : summary_cell(summary, dimension);
}

bool categories_find(const struct chart_builder *builder, struct selection cases, int dimension,
                     struct categories *categories, struct axis *axis)
{
    const struct groups *groups = &categories->groups;
    categories->by = dimensions_of(dimension);
    if (!builder_group(builder, cases, categories->by, &categories->groups))
        return false;
    const char **names =
        arena_array(builder->chart->arena, groups->count, sizeof *names, builder->error);
    if (!names)
        return false;
    size_t named = 0; /* the cases without a value sort last */
    for (size_t i = 0; i < groups->count; i++) {
        names[i] = "";
        for (size_t j = 0; j < groups->items[i].count && !*names[i]; j++)
            names[i] = category_name(builder, groups->items[i].items[j], dimension);
        named = *names[i] ? i + 1 : named;
    }
    *axis =
        axis_for_names(names, named, dimension_is_numeric(builder->experiment->schema, dimension));
    return true;
}

size_t category_place(const struct chart_builder *builder, const struct categories *categories,
                      const struct summary *summary)
{
    size_t place = 0;
    while (place + 1 < categories->groups.count &&
           experiment_compare(builder->experiment, &categories->by,
                              categories->groups.items[place].items[0], summary) != 0)
        place++;
    return place;
}
