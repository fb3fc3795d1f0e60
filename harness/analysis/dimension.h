/* A dimension is anything that cases can be told apart by: a column of samples.csv, or a part of
 * the implementation's name. Every table and figure is cases grouped by some dimensions. */
#ifndef ANALYSIS_DIMENSION_H
#define ANALYSIS_DIMENSION_H

#include "model/columns.h"

enum {
    DIMENSION_NONE = -1,
    DIMENSION_IMPLEMENTATION,
    DIMENSION_BACKEND,
    DIMENSION_VARIANT,
    DIMENSION_SEED,
    DIMENSION_LABEL, /* the folder, in a comparison */
    DIMENSION_PROCESSORS,
    DIMENSION_FIRST_PARAMETER,
    DIMENSION_FIRST_OUTPUT = DIMENSION_FIRST_PARAMETER + SPEEDUP_MAX_PARAMETERS,
    DIMENSION_COUNT = DIMENSION_FIRST_OUTPUT + SPEEDUP_MAX_COLUMNS,
};

/* NULL if the workload has no such column. */
const char *dimension_name(const struct columns *columns, int dimension);

/* NULL unless it is a parameter or an output. */
const struct column *dimension_column(const struct columns *columns, int dimension);

int dimension_find(const struct columns *columns, const char *name);
bool dimension_is_tuning(const struct columns *columns, int dimension);
bool dimension_is_numeric(const struct columns *columns, int dimension);

/* An ordered set. A zeroed one is empty. */
struct dimensions {
    int items[DIMENSION_COUNT];
    size_t count;
};

bool dimensions_have(const struct dimensions *set, int dimension);

/* DIMENSION_NONE is ignored. */
void dimensions_add(struct dimensions *set, int dimension);

struct dimensions dimensions_of(int dimension);
struct dimensions dimensions_join(struct dimensions first, struct dimensions second);
struct dimensions dimensions_without(struct dimensions set, struct dimensions removed);
struct dimensions dimensions_among(struct dimensions set, struct dimensions kept);

#endif
