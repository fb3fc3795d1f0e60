#include "report/figure/chart.h"

#include <math.h>
#include <string.h>

struct chart *charts_new(struct charts *charts, const struct figure_type *type, const char *name,
                         const struct schema *schema, int measure, struct speedup_error *error)
{
    struct arena *arena = &charts->arena;
    if (hash_table_has(&charts->names, name))
        name = arena_format(arena, error, "%s-%zu", name, charts->count + 1);
    name = name ? hash_table_intern(&charts->names, name, error) : NULL;
    const struct chart chart = {
        .type = type,
        .arena = arena,
        .name = name,
        .x_label = "",
        .measure = measure,
        .quantity = column_quantity(schema_column(schema, measure)),
    };
    const bool ok = name && ARENA_APPEND(arena, charts->items, charts->count, chart, error);
    return ok ? &charts->items[charts->count - 1] : NULL;
}

void charts_free(struct charts *charts)
{
    arena_free(&charts->arena);
    hash_table_free(&charts->names);
}

void chart_add_panel(struct chart *chart, const char *title)
{
    chart->panels[chart->panel_count++].title = title;
}

bool chart_add_curve(struct chart *chart, struct palette *palette, const char *implementation,
                     struct point *points, size_t count, struct speedup_error *error)
{
    struct curve curve = {.panel = chart->panel_count - 1,
                          .implementation = implementation,
                          .series = "",
                          .points = points,
                          .count = count,
                          .guides = {.serial_value = NAN, .serial_fraction = NAN}};
    return palette_style(palette, implementation, &curve.style.number, error) &&
           (count == 0 ||
            ARENA_APPEND(chart->arena, chart->curves, chart->curve_count, curve, error));
}
