/* The columns that a workload adds to results: its parameters and its outputs. */
#ifndef MODEL_COLUMNS_H
#define MODEL_COLUMNS_H

#include <speedup/workload.h>

enum column_role {
    COLUMN_PROBLEM,
    COLUMN_TUNING,
    COLUMN_RESULT,
    COLUMN_FACT,
    COLUMN_UNIT, /* in which a metric was printed */
    COLUMN_ROLE_COUNT
};

struct column {
    const char *name;
    enum column_role role;
    enum speedup_type type;
    const char *unit; /* "" if none */
    double tolerance; /* relative, for a result */
    double absolute;  /* what is allowed on top of that */
    enum speedup_better better;
    bool is_spelling; /* it repeats the column before it with every digit; not stored */
    bool is_appended; /* a parameter that CSV files have last, so that no older column moves */
};

/* A command's check or metric may have a companion: a column of text whose name ends in one of
 * these. It holds all the digits of a number, the digest of a whole file, or a printed unit. */
#define CHECK_EXACT "_exact"
#define CHECK_DIGEST "_digest"
#define METRIC_PRINTED_UNIT "_unit"

struct columns {
    struct column parameters[SPEEDUP_MAX_PARAMETERS]; /* roles: problem and tuning */
    size_t parameter_count;
    struct column outputs[SPEEDUP_MAX_COLUMNS]; /* the other roles */
    size_t output_count;
    const char *step_name; /* "generation"; "" if the workload has no steps */
    const char *work_unit; /* "cell updates"; "" if it counts no work */
    bool has_energy;       /* so the harness's columns of energy exist */
    bool has_builds;       /* so the samples name their builds */
};

extern const char *const type_names[SPEEDUP_PATH + 1];

/* The tuning parameter that the harness adds after a workload's own. */
extern const struct speedup_parameter threads_parameter;

/* For parameters that come without a role: a command's, and those of results without columns.csv.
 */
bool parameter_is_always_tuning(const char *name);

/* Whether the name is reserved for a column of the harness. */
bool column_name_is_taken(const char *name);

static inline bool column_is_numeric(const struct column *column)
{
    return column->type == SPEEDUP_INTEGER || column->type == SPEEDUP_REAL;
}

static inline bool column_is_metric(const struct column *column)
{
    return column->role == COLUMN_FACT && column->type == SPEEDUP_REAL;
}

/* As stated, else by its unit; SPEEDUP_BY_UNIT if that does not tell. */
enum speedup_better column_better(const struct column *column);

extern const char *const better_names[SPEEDUP_LOWER + 1]; /* the first is "" */
bool better_parse(const char *name, enum speedup_better *better, struct speedup_error *error);

bool columns_have(const struct columns *columns, const char *name);

/* Adds to the parameters or the outputs, by role. Refuses a name that is there already. */
bool columns_add(struct columns *columns, const struct column *column, struct speedup_error *error);

/* The position of the column with this name among `count`, or -1. */
int column_find(const char *name, const struct column *columns, size_t count);

/* The position of the companion of an output, or -1. */
int columns_find_companion(const struct columns *columns, size_t output, const char *ending);

/* Declares a column of the harness whose name is not reserved. It is written as NAME, or as
 * speedup.NAME where the workload has a NAME of its own. */
#define YIELDING(name) "speedup." name

/* What one of the harness's columns is called beside these; NULL if both its names are taken. */
const char *columns_own_name(const struct columns *columns, const char *own);
const char *column_plain_name(const char *own);

/* The same for a column that exists only with `energy`; NULL without. */
static inline const char *columns_energy_name(const struct columns *columns, const char *own)
{
    return columns->has_energy ? columns_own_name(columns, own) : NULL;
}

#endif
