/* A user's regex, whose first group takes a value from a line. */
#ifndef RUNNER_OUTPUT_PATTERN_H
#define RUNNER_OUTPUT_PATTERN_H

#include "runner/output/match.h"

#include <regex.h>
#include <speedup/workload.h>

struct compiled_regex {
    regex_t regex;
    regex_t prefilter; /* tells whether `regex` matches anywhere, in one pass */
    bool has_regex, has_prefilter;
};

/* A zeroed one is not compiled, and may be freed. */
struct pattern {
    const char *key, *text;        /* not copied; the key is for messages */
    size_t group_start, group_end; /* in the text, with the parentheses */
    bool is_bare;                  /* it is one group, and spells no word */
    char required[32];             /* text that is in every line which matches; may be "" */
    struct compiled_regex value;
    struct compiled_regex stand_in; /* the same, with nan, 1e5 and such in the group's place */
};

/* Call pattern_free whatever the result. */
typedef bool pattern_compiler(struct pattern *pattern, const char *key, const char *text,
                              struct speedup_error *error);
pattern_compiler pattern_compile;
pattern_compiler pattern_compile_marker; /* needs no group, and serves only pattern_matches */
void pattern_free(struct pattern *pattern);

bool pattern_matches(const struct pattern *pattern, const char *line);

/* An iterator over the matches in one line. */
struct pattern_search {
    const struct pattern *pattern;
    const char *line;
    size_t length;

    /* The next of each kind, and where to look for the one after it. */
    struct pattern_lookahead {
        struct match match;
        size_t offset;
        bool is_pending, is_exhausted;
    } value, stand_in;
};

static inline struct pattern_search pattern_search_of(const struct pattern *pattern,
                                                      const char *line, size_t length)
{
    return (struct pattern_search){pattern, line, .length = length};
}

/* The next match with something in the group, which may exceed LONGEST_MATCH; or a stand-in for
 * one. If it `prefers_value`, that is only where the line has no match. */
bool pattern_next(struct pattern_search *search, bool prefers_value, struct match *match);

#endif
