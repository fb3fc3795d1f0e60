/* A time as programs print it: 0.02, 20.0 ms, 1m2.500s, 1 minute 2.5 seconds, 1-02:03:04. */
#ifndef RUNNER_COMMAND_DURATION_H
#define RUNNER_COMMAND_DURATION_H

#include "runner/command/match.h"

#include <speedup/workload.h>

struct duration {
    double seconds;
    double last_digit;         /* the seconds that its last digit counts */
    double last_nonzero_digit; /* likewise; may be infinite */
    bool has_unit;             /* printed, or given */
    bool is_compound;          /* of several units */
};

/* Reads the time that the match is, or is a number of. One that is printed without a unit is in
 * `unit_name`, or if that is NULL in seconds. `key` is for messages. */
bool duration_read(const struct match *match, const char *key, const char *unit_name,
                   struct duration *duration, struct speedup_error *error);

#endif
