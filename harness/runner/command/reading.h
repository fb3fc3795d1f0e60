/* What a config says to read from a program's output: its `time`, `check` and `metrics`. */
#ifndef RUNNER_COMMAND_READING_H
#define RUNNER_COMMAND_READING_H

#include "config/config.h"
#include "model/columns.h"
#include "runner/command/placeholder.h"

enum { MOST_CHECKS = 8, MOST_READINGS = 1 + SPEEDUP_MAX_COLUMNS };

enum reading_kind { READING_TIME, READING_CHECK, READING_METRIC };
enum source_kind { SOURCE_STDOUT, SOURCE_STDERR, SOURCE_FILE };

struct reading {
    enum reading_kind kind;
    const struct node *node;
    const char *key;                  /* for messages; a metric's name */
    const struct node *regex, *after; /* may be NULL; without a regex all the source is a check */
    enum source_kind source;
    const char *file;
    const char *unit; /* of a time or a metric; may be NULL */
    enum speedup_better better;

    const struct node *equals; /* NULL: what the baseline gives */
    bool is_numeric;           /* a check that has a tolerance of either kind */
    double tolerance, absolute;

    int column, exact_column; /* among the outputs, or -1 */
};

/* The time, if there is one, then the checks, then the metrics. */
struct readings {
    struct reading items[MOST_READINGS];
    size_t count;
};

/* An implementation's own entry for a key, else the config's, else NULL. */
const struct node *setting_find(const struct config *config, const struct node *implementation,
                                const char *key);

/* Marks the placeholders that they name. Their columns are left for result_columns_assign. */
bool readings_read(struct config *config, const struct node *implementation,
                   struct placeholders *placeholders, struct readings *readings,
                   struct speedup_error *error);

static inline bool reading_is_compared(const struct reading *reading)
{
    return reading->kind == READING_CHECK && !reading->equals;
}

#endif
