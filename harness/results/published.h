/* published.csv: figures that others measured on other hardware. They are shown beside a run's
 * own, and never enter a statistic. */
#ifndef RESULTS_PUBLISHED_H
#define RESULTS_PUBLISHED_H

#include "base/arena.h"
#include "model/schema.h"

enum { PUBLISHED_MAX_ROWS = 1000 };

struct published_row {
    const char *source, *hardware, *note;
    const char *implementation;
    const char *parameters[SPEEDUP_MAX_PARAMETERS]; /* one per parameter column; "" for any */
    const char *measure;
    double value, deviation; /* the latter may be NaN */
    size_t line;
};

struct published {
    struct published_row *rows;
    size_t count;
};

/* It `is_stored` if it is the copy in a result folder, which an earlier release may have made. */
bool published_read(struct arena *arena, const char *path, bool is_stored,
                    const struct schema *schema, struct published *published,
                    struct speedup_error *error);

#endif
