/* A dimension is anything that cases can be told apart by: a column of samples.csv, or a part of
 * the implementation's name. Every table and figure is cases grouped by some dimensions. */
#ifndef ANALYSIS_DIMENSION_H
#define ANALYSIS_DIMENSION_H

#include "model/schema.h"

enum {
    MAX_DIMENSIONS =
        SPEEDUP_MAX_COLUMNS + SPEEDUP_MAX_PARAMETERS + COLUMN_EXPERIMENT - COLUMN_IMPLEMENTATION
};

column_test schema_has_dimension;
/* COLUMN_NONE unless a dimension has this name. */
int dimension_find(const struct schema *schema, const char *name);
bool dimension_is_tuning(const struct schema *schema, int dimension);
bool dimension_is_numeric(const struct schema *schema, int dimension);

/* Whether it is the implementation's name, or a part of it. */
static inline bool dimension_is_implementation(int dimension)
{
    return dimension >= COLUMN_IMPLEMENTATION && dimension <= COLUMN_VARIANT;
}

/* An ordered set. A zeroed one is empty. */
struct dimensions {
    int items[MAX_DIMENSIONS];
    size_t count;
};

bool dimensions_have(const struct dimensions *set, int dimension);

/* COLUMN_NONE is ignored. */
void dimensions_add(struct dimensions *set, int dimension);

struct dimensions dimensions_of(int dimension);
struct dimensions dimensions_join(struct dimensions first, struct dimensions second);
struct dimensions dimensions_without(struct dimensions set, struct dimensions removed);
struct dimensions dimensions_among(struct dimensions set, struct dimensions kept);

/* What a config may put along an axis; and what it may group or pick cases by, which no result is.
 */
bool dimension_is_axis(const struct schema *schema, int column);
bool dimension_is_grouping(const struct schema *schema, int column);

/* Whether a cell is one of the values or shell patterns in a list. */
struct node;
bool cell_matches(const struct node *patterns, const char *cell);

#endif
