#include "analysis/dimension.h"

#include <string.h>

const struct column *dimension_column(const struct columns *columns, int dimension)
{
    const int parameter = dimension - DIMENSION_FIRST_PARAMETER;
    const int output = dimension - DIMENSION_FIRST_OUTPUT;
    if (parameter >= 0 && parameter < (int)columns->parameter_count)
        return &columns->parameters[parameter];
    return output >= 0 && output < (int)columns->output_count ? &columns->outputs[output] : NULL;
}

const char *dimension_name(const struct columns *columns, int dimension)
{
    static const char *const names[DIMENSION_FIRST_PARAMETER] = {
        "implementation", "backend", "variant", "seed", "label", "processors"};
    if (dimension >= 0 && dimension < DIMENSION_FIRST_PARAMETER)
        return names[dimension];
    const struct column *column = dimension_column(columns, dimension);
    return column ? column->name : NULL;
}

int dimension_find(const struct columns *columns, const char *name)
{
    /* Backwards, so that a workload's own `variant` or `backend` wins. */
    int dimension = DIMENSION_COUNT - 1;
    for (; dimension > DIMENSION_NONE; dimension--) {
        const char *candidate = dimension_name(columns, dimension);
        if (candidate && strcmp(candidate, name) == 0)
            break;
    }
    return dimension;
}

bool dimension_is_tuning(const struct columns *columns, int dimension)
{
    const struct column *column = dimension_column(columns, dimension);
    return column && column->role == COLUMN_TUNING;
}

bool dimension_is_numeric(const struct columns *columns, int dimension)
{
    const struct column *column = dimension_column(columns, dimension);
    return column ? column_is_numeric(column) : dimension == DIMENSION_PROCESSORS;
}

bool dimensions_have(const struct dimensions *set, int dimension)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i] == dimension)
            return true;
    return false;
}

void dimensions_add(struct dimensions *set, int dimension)
{
    if (dimension != DIMENSION_NONE && !dimensions_have(set, dimension))
        set->items[set->count++] = dimension;
}

struct dimensions dimensions_of(int dimension)
{
    struct dimensions set = {0};
    dimensions_add(&set, dimension);
    return set;
}

struct dimensions dimensions_join(struct dimensions first, struct dimensions second)
{
    for (size_t i = 0; i < second.count; i++)
        dimensions_add(&first, second.items[i]);
    return first;
}

struct dimensions dimensions_without(struct dimensions set, struct dimensions removed)
{
    struct dimensions rest = {0};
    for (size_t i = 0; i < set.count; i++)
        if (!dimensions_have(&removed, set.items[i]))
            dimensions_add(&rest, set.items[i]);
    return rest;
}

struct dimensions dimensions_among(struct dimensions set, struct dimensions kept)
{
    return dimensions_without(set, dimensions_without(set, kept));
}
