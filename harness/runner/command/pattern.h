/* A user's regex, whose first group takes a value from a line. */
#ifndef RUNNER_COMMAND_PATTERN_H
#define RUNNER_COMMAND_PATTERN_H

#include "runner/command/match.h"

#include <regex.h>
#include <speedup/workload.h>

struct compiled_regex {
    regex_t regex;
    regex_t sieve; /* tells whether `regex` matches anywhere, in one pass */
    bool has_regex, has_sieve;
};

/* A zeroed one is not compiled, and may be freed. */
struct pattern {
    const char *key, *text;        /* not copied; the key is for messages */
    size_t group_start, group_end; /* in the text, with the parentheses */
    struct compiled_regex value;
    struct compiled_regex stand_in; /* the same, with what the group would miss in its place */
};

/* Call pattern_free whatever the result. */
typedef bool pattern_compiler(struct pattern *pattern, const char *key, const char *text,
                              struct speedup_error *error);
pattern_compiler pattern_compile;
pattern_compiler pattern_compile_marker; /* needs no group, and serves only pattern_matches */
void pattern_free(struct pattern *pattern);

bool pattern_matches(const struct pattern *pattern, const char *line);

/* Whether the line matches with something in the group, which may exceed LONGEST_MATCH. */
bool pattern_find(const struct pattern *pattern, const char *line, struct match *match);

/* Whether it would match, but that a number in the group's place is not finite, has a sign or an
 * exponent, or overflowed its field. */
bool pattern_find_stand_in(const struct pattern *pattern, const char *line, struct match *match);

#endif
