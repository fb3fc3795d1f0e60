/* Turns the text that a check found into an answer. */
#ifndef RUNNER_COMMAND_CHECK_H
#define RUNNER_COMMAND_CHECK_H

#include "base/arena.h"
#include "runner/command/match.h"
#include "runner/repetition.h"

struct check {
    struct answer answer;
    struct speedup_value cell;
    const char *doubt; /* why an equal answer would prove nothing, or NULL */
};

/* For answers that must be the same text. What the check points to is in `arena`. */
bool check_read_text(const struct match *match, const char *key, struct arena *arena,
                     struct check *check, struct speedup_error *error);

/* For answers that must agree to a relative tolerance. */
bool check_read_number(const struct match *match, const char *key, double tolerance,
                       struct arena *arena, struct check *check, struct speedup_error *error);

#endif
