/* Units of time, by the names that programs print. */
#ifndef BASE_TIME_UNIT_H
#define BASE_TIME_UNIT_H

#include <stdbool.h>

struct time_unit {
    int seconds, power;      /* it is seconds * 10^power */
    const char *names;       /* in any case; a ~ stands for nothing, a space or a hyphen */
    const char *short_names; /* which may also be the label of the next value */
};

/* From the largest down. */
enum { DAY, HOUR, MINUTE, SECOND };
extern const struct time_unit time_units[];

/* The unit after a number that ends at *end, which is then moved past it; or NULL. A short name
 * counts if it is attached, or if no number comes after it. */
const struct time_unit *time_unit_scan(const char **end);

/* The same for a short name alone, whatever comes after it. */
const struct time_unit *time_unit_scan_short(const char **end);

const struct time_unit *time_unit_named(const char *name);

/* The seconds in ten to the `place` of it. */
double time_unit_seconds(const struct time_unit *unit, int place);

/* Also a space that does not break, as typographers put before a unit and between digits. */
const char *skip_printed_blanks(const char *text);

#endif
