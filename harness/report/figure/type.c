#include "report/figure/type.h"

#include "base/name.h"

static const struct figure_type *const types[] = {&lines_figure, &bars_figure, &heatmap_figure,
                                                  &losses_figure};

bool figure_type_require(const char *name, const struct figure_type **type,
                         struct speedup_error *error)
{
    const char *names[SPEEDUP_COUNT(types)];
    for (size_t i = 0; i < SPEEDUP_COUNT(types); i++)
        names[i] = types[i]->name;
    size_t position = 0;
    const bool ok = name_require("type", name, names, SPEEDUP_COUNT(types), &position, error);
    *type = types[position];
    return ok;
}
