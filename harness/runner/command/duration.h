/* A time as programs print it: 0.02, 20.0 ms, 1m2.500s, 1 minute 2.5 seconds. */
#ifndef RUNNER_COMMAND_DURATION_H
#define RUNNER_COMMAND_DURATION_H

#include "runner/command/match.h"

#include <speedup/workload.h>

struct duration {
    double seconds;
    double last_digit;         /* the seconds that its last digit counts */
    double last_nonzero_digit; /* likewise; may be infinite */
    bool has_unit;
    bool may_be_minutes; /* a detached "min" ends it, which was not taken for a unit */
    bool has_other_unit; /* than the one that it was read in */
};

/* Reads the time that the match is, or is a number of. Without a unit, it is in seconds. `key` is
 * for messages. */
bool duration_read(const struct match *match, const char *key, struct duration *duration,
                   struct speedup_error *error);

/* Reads the match as a number of this unit, whichever follows it. */
bool duration_read_in(const struct match *match, const char *key, const char *unit_name,
                      struct duration *duration, struct speedup_error *error);

/* Whether duration_read_in knows the unit. */
bool duration_require_unit(const char *name, struct speedup_error *error);

/* The length of a unit of time that starts here, directly after a number; else 0. */
size_t duration_unit_length(const char *text);

#endif
