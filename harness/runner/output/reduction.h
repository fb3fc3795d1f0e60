/* Reduces all the matches of an extractor to what its `take` asks for, in constant memory. */
#ifndef RUNNER_OUTPUT_REDUCTION_H
#define RUNNER_OUTPUT_REDUCTION_H

#include "config/extractor.h"
#include "runner/output/value.h"

enum { EXCERPT_CONTEXT = 512, SHOWN_VALUES_SIZE = 160 };

/* A match with its surroundings, which can be copied. */
struct excerpt {
    char line[EXCERPT_CONTEXT + LONGEST_MATCH + EXCERPT_CONTEXT + 1];
    size_t offset;      /* of the match */
    struct match match; /* but for its pointers */
    uint64_t number;    /* among the matches, from 1; 0 if there is none */
};

struct match excerpt_match(const struct excerpt *excerpt);

struct reduction {
    const struct extractor *extractor;
    const char *expected; /* `equals`, with its values; or NULL */
    int list;             /* for `take: all` without `equals`: a file that gets the matches; or 0 */
    bool has_failed;      /* the matches together give no value */
    bool has_bad_match;   /* one cannot be read, or is not as expected */
    bool has_doubt, has_long_number;
    uint64_t count;
    struct speedup_error failure;

    /* The match that counts, or that stands for all. A bad one takes its place, so that
     * reduction_result can say what is wrong with it. */
    struct excerpt chosen;
    struct excerpt stand_in;
    char first_unit[PRINTED_UNIT_SIZE];
    double extreme; /* for min and max */

    /* Without `take`. */
    uint64_t first_digest, different;
    char shown[SHOWN_VALUES_SIZE];

    /* For sum and mean. Of a metric or a check, the total's `seconds` holds the number. */
    long double sum, sum_of_last_digits;
    struct duration total;

    struct buffer unwritten; /* for the list */
};

/* Returns whether later matches can matter. */
bool reduction_add(struct reduction *reduction, const struct match *match);

void reduction_finish(struct reduction *reduction);

/* A match as it was read. The extractor's kind says which of the last three is set. */
struct printed_value {
    const char *line;
    double number;
    struct duration duration;
    struct printed_quantity quantity;
    struct check check;
};

/* What a finished reduction gives, if it has failed or has any match. Texts are in `arena`. */
bool reduction_result(const struct reduction *reduction, struct arena *arena,
                      struct printed_value *value, struct speedup_error *error);

#endif
