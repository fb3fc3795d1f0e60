/* Turns the text that a check found into an answer. */
#ifndef RUNNER_COMMAND_CHECK_H
#define RUNNER_COMMAND_CHECK_H

#include "base/arena.h"
#include "runner/command/match.h"
#include "runner/repetition.h"

struct check {
    struct answer_part part;   /* without its name and allowance */
    struct speedup_value cell; /* unset for NaN and infinity */
    const char *exact;         /* of a number: a spelling that only equal ones share */
    const char *doubt;         /* why an equal answer would prove nothing, or NULL */
};

/* For answers that must be the same text. What the check points to is in `arena`. */
bool check_read_text(const struct match *match, const char *key, struct arena *arena,
                     struct check *check, struct speedup_error *error);

/* For answers that must agree to a tolerance. */
bool check_read_number(const struct match *match, const char *key, struct arena *arena,
                       struct check *check, struct speedup_error *error);

/* Whether the check is as `expected`. A text is also equal to the same number, spelt otherwise. */
bool check_equals(const struct check *check, const char *expected, double tolerance,
                  double absolute, struct arena *arena, bool *is_equal,
                  struct speedup_error *error);

#endif
