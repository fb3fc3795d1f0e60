/* Ranges in a sweep: `1..5`, `32..1024 +32` and `32..4096 x2`. */
#ifndef CONFIG_RANGE_H
#define CONFIG_RANGE_H

#include "base/number.h"

#include <speedup/workload.h>

struct range {
    double first, last, step;
    bool multiplies;
};

/* Whether the text has the form of a range; it may still be one that never ends. */
bool range_parse(const char *text, struct range *range);

/* Refuses a range that is empty or endless. The count may be far too large to list. */
bool range_count(const struct range *range, double *count, struct speedup_error *error);

/* Rounded so that 0.1..0.3 +0.1 ends at 0.3. */
struct number_text range_item(const struct range *range, size_t index);

#endif
