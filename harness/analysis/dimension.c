#include "analysis/dimension.h"

#include "config/node.h"
#include "model/cell.h"

#include <fnmatch.h>

bool schema_has_dimension(const struct schema *schema, int column)
{
    const struct column *about = schema_column(schema, column);
    return about && (!column_is_own(column) || about->role == ROLE_IDENTITY);
}

int dimension_find(const struct schema *schema, const char *name)
{
    const int column = schema_find(schema, name);
    return schema_has_dimension(schema, column) ? column : COLUMN_NONE;
}

bool dimension_is_tuning(const struct schema *schema, int dimension)
{
    const struct column *column = schema_column(schema, dimension);
    return column && column->role == ROLE_TUNING;
}

bool dimension_is_numeric(const struct schema *schema, int dimension)
{
    const struct column *column = schema_column(schema, dimension);
    return column && column_is_numeric(column);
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
    if (dimension != COLUMN_NONE && !dimensions_have(set, dimension))
        set->items[set->count++] = dimension;
}

struct dimensions dimensions_of(int dimension)
{
    return (struct dimensions){{dimension}, dimension != COLUMN_NONE};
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

/* The label exists only in comparisons, which a config cannot ask for. */
bool dimension_is_axis(const struct schema *schema, int column)
{
    return schema_has_dimension(schema, column) && column != COLUMN_LABEL;
}

bool dimension_is_grouping(const struct schema *schema, int column)
{
    return dimension_is_axis(schema, column) && !column_is_output(column);
}

bool cell_matches(const struct node *patterns, const char *cell)
{
    for (size_t i = 0; i < node_length(patterns); i++) {
        const char *pattern = node_item(patterns, i)->text;
        if (value_is_spelt(cell, pattern) || fnmatch(pattern, cell, 0) == 0)
            return true;
    }
    return false;
}
