/* Reduces all the matches of a reading to what its `take` asks for, in constant memory. */
#ifndef RUNNER_COMMAND_TALLY_H
#define RUNNER_COMMAND_TALLY_H

#include "runner/command/duration.h"
#include "runner/command/quantity.h"
#include "runner/command/reading.h"

enum { EXCERPT_CONTEXT = 512, SHOWN_VALUES_SIZE = 160 };

/* A match with its surroundings, which can be copied. */
struct excerpt {
    char line[EXCERPT_CONTEXT + LONGEST_MATCH + EXCERPT_CONTEXT + 1];
    size_t offset;      /* of the match */
    struct match match; /* but for its pointers */
    uint64_t number;    /* among the matches, from 1; 0 if there is none */
};

struct match excerpt_match(const struct excerpt *excerpt);

/* Set the first four fields, and zero the rest. */
struct match_tally {
    const struct reading *reading;
    const char *unit;     /* of a time or a metric, or NULL */
    const char *expected; /* of a check with `equals` */
    int list;             /* for a reading_is_whole: the file to which the matches are written */

    uint64_t count;

    /* The match that counts, or that stands for all. One that cannot be read, or is not as
     * expected, takes its place, and so fails again when the caller reads it. */
    struct excerpt chosen;
    struct duration total; /* for sum and mean; of other readings, `seconds` alone holds it */
    bool is_spoilt;        /* `chosen` is such a one */
    bool has_failed;       /* the matches as a whole give no value */
    struct speedup_error failure;

    /* Its own. */
    bool has_doubt, has_long_number;
    struct excerpt stand_in;
    uint64_t first_digest;
    char first_unit[PRINTED_UNIT_SIZE];
    char shown[SHOWN_VALUES_SIZE];
    uint64_t different;
    double extreme;
    long double sum, sum_of_last_digits;
    struct buffer unwritten;
};

/* Returns whether later matches can matter. */
bool tally_add(struct match_tally *tally, const struct match *match);

void tally_finish(struct match_tally *tally);

#endif
