/* Reads a match as a time, a metric or a check. Each `key` is the value's name in messages. */
#ifndef RUNNER_OUTPUT_VALUE_H
#define RUNNER_OUTPUT_VALUE_H

#include "base/arena.h"
#include "runner/output/match.h"
#include "runner/repetition.h"

/* duration.c: a time as programs print it: 0.02, 20.0 ms, 1m2.500s, 1 minute 2.5 seconds. */
struct duration {
    double seconds;
    double last_digit;         /* the seconds that its last digit counts */
    double last_nonzero_digit; /* likewise; may be infinite */
    bool has_unit;             /* printed, or given */
    bool is_compound;          /* of several units */
};

/* Reads the time that the match is, or is one number of. A time that is printed without a unit is
 * in `unit_name`, or if that is NULL in seconds. */
bool duration_read(const struct match *match, const char *key, const char *unit_name,
                   struct duration *duration, struct speedup_error *error);

/* reported_time.c: sets the seconds, their resolution and FLAG_EXCEEDS_WALL_TIME in a measurement
 * that has its wall time. On failure its `cause` is set. */
bool reported_time_record(const struct duration *duration, struct measurement *measurement);

/* Why a time is likely to have exceeded the wall time. */
const char *reported_time_likely_cause(const struct measurement *measurement,
                                       const struct duration *duration, int threads,
                                       bool has_other_matches);

enum { PRINTED_UNIT_SIZE = 80 };

/* quantity.c: a metric as programs print it: a number, and perhaps its unit. */
struct printed_quantity {
    double value;
    char unit[PRINTED_UNIT_SIZE]; /* the words after the number */
    bool has_unit;                /* those words are a known unit */
    bool is_converted;            /* to the unit that was asked for; else it is as printed */
};

/* Converts it to `unit`, unless that is NULL. */
bool quantity_read(const struct match *match, const char *key, const char *unit,
                   struct printed_quantity *quantity, struct speedup_error *error);

/* For two values that were not converted: fails if the words after them are different units. */
bool quantity_require_like(const char *key, const char *printed, const char *earlier,
                           struct speedup_error *error);

/* check.c: one part of a program's answer. */
struct check {
    struct answer_part part;   /* without its name and tolerances */
    struct speedup_value cell; /* unset for NaN and infinity */
    const char *exact;         /* of a number: a spelling that only equal ones share */
    const char *doubt;         /* why an equal answer would prove nothing, or NULL */
};

/* As a text, and as a number. What the check points to is in `arena`. */
bool check_read_text(const struct match *match, const char *key, struct arena *arena,
                     struct check *check, struct speedup_error *error);
bool check_read_number(const struct match *match, const char *key, struct arena *arena,
                       struct check *check, struct speedup_error *error);

/* Whether the check is as `expected`. A text is also equal to the same number, spelt otherwise. */
bool check_equals(const struct check *check, const char *expected, double tolerance,
                  double absolute, struct arena *arena, bool *is_equal,
                  struct speedup_error *error);

/* check_file.c: reads all of the file `source` as one check, in bounded memory. Its numbers go to
 * the end of the file `spool`, and the rest into a digest; with a NUL in it, it is no text, and all
 * its bytes count. The cell holds the root mean square of the numbers, or NaN. */
bool check_read_file(int source, int spool, struct check *check, struct speedup_error *error);

#endif
