#include "report/figure/builder.h"

#include "report/text/wording.h"

enum { MOST_CASES = 20000 };

bool builder_refuse(struct chart_builder *builder, const char *problem)
{
    builder->chart->problem = problem;
    return false;
}

bool builder_refuse_empty(struct chart_builder *builder, struct selection cases)
{
    for (size_t i = 0; i < cases.count; i++) {
        const struct summary *summary = cases.items[i];
        const struct summary *reference = measure_reference(summary, builder->chart->measure);
        const struct stored_case *stored =
            (summary_is_ok(summary) && reference ? reference : summary)->stored;
        if (stored->status == STATUS_OK)
            continue;
        struct buffer text = {0};
        buffer_format(&text, "%s: %s%s%s", stored->implementation, status_names[stored->status],
                      *stored->reason ? ": " : "", stored->reason);
        return builder_refuse(builder, builder_take(builder, &text));
    }
    return builder_refuse(builder, "no case has a value for it");
}

bool builder_check_size(struct chart_builder *builder, struct selection cases)
{
    return cases.count <= MOST_CASES ||
           builder_refuse(builder, "it would show more than 20000 cases; narrow it with `where`");
}

void *builder_array(struct chart_builder *builder, size_t count, size_t size)
{
    void *array = arena_array(builder->chart->arena, count, size, builder->error);
    builder->failed |= !array;
    return array;
}

const char *builder_take(struct chart_builder *builder, struct buffer *text)
{
    const char *copy = arena_take(builder->chart->arena, text, builder->error);
    builder->failed |= !copy;
    return copy ? copy : "";
}

struct groups builder_group(struct chart_builder *builder, struct selection cases,
                            struct dimensions by)
{
    struct groups groups;
    builder->failed |= !experiment_group(builder->experiment, builder->chart->arena, cases, by,
                                         &groups, builder->error);
    return builder->failed ? (struct groups){0} : groups;
}

const char *builder_describe(struct chart_builder *builder, const struct summary *summary,
                             struct dimensions by)
{
    struct buffer text = {0};
    wording_case(&text, builder->experiment, summary, by);
    return builder_take(builder, &text);
}

bool builder_add_panel(struct chart_builder *builder, const struct summary *example)
{
    if (builder->chart->panel_count == CHART_MAX_PANELS)
        return builder_refuse(builder, "it would have more than 9 panels; narrow it with `where`");
    chart_add_panel(builder->chart,
                    builder_describe(builder, example, dimensions_of(builder->request->panels)));
    return true;
}

/* A tuning parameter that the implementation chose is the category "auto" in a categorical type. */
const char *category_name(struct chart_builder *builder, const struct summary *summary,
                          int dimension)
{
    return builder->chart->type->is_categorical
               ? wording_value(builder->experiment, summary, dimension)
               : summary_cell(summary, dimension);
}

struct categories categories_find(struct chart_builder *builder, struct selection cases,
                                  int dimension, struct axis *axis)
{
    const struct groups groups = builder_group(builder, cases, dimensions_of(dimension));
    const char **names = builder_array(builder, groups.count, sizeof *names);
    size_t named = 0; /* the cases without a value sort last */
    for (size_t i = 0; names && i < groups.count; i++) {
        names[i] = "";
        for (size_t j = 0; j < groups.items[i].count && !*names[i]; j++)
            names[i] = category_name(builder, groups.items[i].items[j], dimension);
        named = *names[i] ? i + 1 : named;
    }
    *axis =
        axis_for_names(names, named, dimension_is_numeric(builder->experiment->schema, dimension));
    return (struct categories){dimensions_of(dimension), groups};
}

size_t category_place(struct chart_builder *builder, const struct categories *categories,
                      const struct summary *summary)
{
    size_t place = 0;
    while (place + 1 < categories->groups.count &&
           experiment_compare(builder->experiment, &categories->by,
                              categories->groups.items[place].items[0], summary) != 0)
        place++;
    return place;
}
