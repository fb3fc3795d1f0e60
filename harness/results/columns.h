/* The columns that a workload contributes to samples.csv, as described in columns.csv. */
#ifndef RESULTS_COLUMNS_H
#define RESULTS_COLUMNS_H

#include "base/arena.h"
#include "base/buffer.h"

enum column_role { COLUMN_PROBLEM, COLUMN_TUNING, COLUMN_RESULT, COLUMN_FACT, COLUMN_ROLE_COUNT };

struct column {
    const char *name;
    enum column_role role;
    enum speedup_type type;
    const char *unit; /* "" if none */
    double tolerance; /* relative, for a result */
};

struct columns {
    struct column parameters[SPEEDUP_MAX_PARAMETERS]; /* roles: problem and tuning */
    size_t parameter_count;
    struct column outputs[SPEEDUP_MAX_COLUMNS]; /* roles: result and fact */
    size_t output_count;
    const char *step_name; /* "generation"; "" if the workload has no steps */
    const char *work_unit; /* "cell updates"; "" if it counts no work */
};

extern const char *const type_names[SPEEDUP_PATH + 1];

/* Whether samples.csv, summary.csv or compare.csv has a column of this name for every workload. */
bool column_name_is_taken(const char *name);

static inline bool column_is_numeric(const struct column *column)
{
    return column->type == SPEEDUP_INTEGER || column->type == SPEEDUP_REAL;
}

/* Adds to the parameters or the outputs, by role. Refuses a name that is there already. */
bool columns_add(struct columns *columns, const struct column *column, struct speedup_error *error);

/* The position of the column with this name among `count`, or -1. */
int column_find(const char *name, const struct column *columns, size_t count);

void columns_format(const struct columns *columns, struct buffer *text);
bool columns_read(struct arena *arena, const char *path, struct columns *columns,
                  struct speedup_error *error);

#endif
