/* What a regex's first group took from a line, and whether that is all of a number. */
#ifndef RUNNER_OUTPUT_MATCH_H
#define RUNNER_OUTPUT_MATCH_H

#include "runner/output/decimal.h"

enum { LONGEST_MATCH = LONGEST_DECIMAL };

struct match {
    const char *line, *text; /* the line ends in a NUL, and holds the text */
    size_t length;
    bool has_prefix, has_suffix; /* the regex also matches text just before, and just after it */

    /* The regex spells out the character on that side, so its author takes it for a separator. */
    bool is_delimited_before, is_delimited_after;

    /* The line would match if the number in the group's place were ordinary: it is not finite, has
     * a sign or an exponent, or overflowed its field. The text is that number. */
    bool is_stand_in;
};

/* A match that is all of its line. */
static inline struct match match_of(const char *text)
{
    return (struct match){.line = text, .text = text, .length = strlen(text)};
}

static inline const char *match_end(const struct match *match)
{
    return match->text + match->length;
}

/* What a program prints in place of a number. */
enum number_fault {
    FAULT_NONE,
    FAULT_NOT_FINITE, /* nan, -inf, 1.#INF, 1e999 */
    FAULT_OVERFLOWED, /* Fortran's asterisks */
};

/* Of the match as a whole, but for blanks around it. */
enum number_fault match_fault(const struct match *match);

/* Whether any word of the match has a fault. */
bool match_holds_fault(const struct match *match);

/* What the match left behind of the numbers at its two ends. */
struct leftovers {
    bool sign;     /* a minus */
    bool decimals; /* the last ones, as 3.14 leaves of 3.14159 */
    bool digits;   /* any others: 3 leaves them of 31, 3.14, 3,14 and 3_141, and so does 14 */
    const char *exponent; /* or NULL */
    size_t exponent_length;
};

struct leftovers match_leftovers(const struct match *match);

/* Fails if the match left anything behind. `key` is for messages, here and below. */
bool match_require_complete(const struct match *match, const char *key, bool may_drop_decimals,
                            struct speedup_error *error);

/* The finite number that the match starts with, after any blanks. */
bool match_require_start(const struct match *match, const char *key, struct decimal *decimal,
                         struct speedup_error *error);

/* Fails unless what was read up to `end` leaves only blanks of the match. */
bool match_require_end(const struct match *match, const char *key, const char *end,
                       struct speedup_error *error);

#endif
