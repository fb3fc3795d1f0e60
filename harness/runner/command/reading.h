/* What a config says to read from a program's output: its `time`, `check` and `metrics`. */
#ifndef RUNNER_COMMAND_READING_H
#define RUNNER_COMMAND_READING_H

#include "config/config.h"
#include "model/schema.h"
#include "runner/command/placeholder.h"

enum { MOST_CHECKS = 8, MOST_READINGS = 1 + SPEEDUP_MAX_COLUMNS };

enum reading_kind { READING_TIME, READING_CHECK, READING_METRIC };
enum source_kind { SOURCE_STDOUT, SOURCE_STDERR, SOURCE_FILE };

/* Which of several matches counts. A config names all but the last, which requires them to agree.
 */
enum take { TAKE_FIRST, TAKE_LAST, TAKE_SUM, TAKE_MEAN, TAKE_MIN, TAKE_MAX, TAKE_ALL, TAKE_SAME };

struct reading {
    enum reading_kind kind;
    enum take take;
    const struct node *node;
    const char *key;                  /* for messages; a metric's name */
    const struct node *regex, *after; /* may be NULL; without a regex all the source is a check */
    const char *file;
    const char *unit; /* of a time or a metric; may be NULL */
    enum source_kind source;
    enum speedup_better better;

    const struct node *equals; /* NULL: what the baseline gives */
    double tolerance, absolute;
    bool is_numeric;  /* a check that has a tolerance of either kind, or computes */
    bool drops_group; /* its regex has a second group, which could take a number */
    bool has_take;    /* in the config */

    int column, companion; /* among the outputs, or -1; see columns.h */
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

/* Whether it is a check of any length: all of its source, or all of its matches. */
static inline bool reading_is_whole(const struct reading *reading)
{
    return reading_is_compared(reading) && (!reading->regex || reading->take == TAKE_ALL);
}

static inline bool reading_is_total(const struct reading *reading)
{
    return reading->take == TAKE_SUM || reading->take == TAKE_MEAN;
}

#endif
