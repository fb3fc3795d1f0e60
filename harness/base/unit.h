/* Units as programs print them, such as MB/s, Gbit/sec, GFLOPS, ns/op and "M cells per second". */
#ifndef BASE_UNIT_H
#define BASE_UNIT_H

#include <stdbool.h>

enum { UNIT_WORD_SIZE = 32 };

struct printed_unit {
    double multiplier; /* of a prefix that stands alone, as in 1.2M or 1.2 million; else 1 */
    char top[UNIT_WORD_SIZE], bottom[UNIT_WORD_SIZE]; /* around a slash; either may be "" */
};

/* Reads the words after a number, which need not be a unit. Returns where they end. */
const char *unit_scan(const char *text, struct printed_unit *unit);

/* Whether it is certainly a unit, and not just the next word. */
bool unit_is_known(const struct printed_unit *unit);

enum unit_relation {
    UNIT_CONVERTIBLE,
    UNIT_INCOMPATIBLE,
    UNIT_ABSENT, /* what was printed is no unit */
};

/* Sets *factor to how many of `wanted` make one `printed`; to 1 unless they are convertible. */
enum unit_relation unit_convert(const struct printed_unit *printed,
                                const struct printed_unit *wanted, double *factor);

/* How many of the unit `to` make one `from`, by their whole names; NaN if that is not known. A
 * number without a unit is taken to be in the other, unless that is only a multiplier. */
double unit_factor(const char *from, const char *to);

#endif
