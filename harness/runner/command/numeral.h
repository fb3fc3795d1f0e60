/* Numbers as programs print them, and whether a match took the whole of one. */
#ifndef RUNNER_COMMAND_NUMERAL_H
#define RUNNER_COMMAND_NUMERAL_H

#include "base/buffer.h"
#include "runner/command/match.h"

/* A decimal number, such as -1.50e3 or Fortran's 1.5D+03. */
struct numeral {
    const char *start, *digits_end, *end; /* the exponent lies between the last two */
    int exponent;
    int last_place;         /* the power of ten that its last digit counts */
    int last_nonzero_place; /* likewise; far beyond any double if all digits are 0 */
};

/* Whether a number of at most LONGEST_MATCH bytes starts at `text`. */
bool numeral_scan(const char *text, struct numeral *numeral);

/* The double nearest to the number times ten to the `power`. It may be infinite. */
double numeral_value(const struct numeral *numeral, int power);

/* To the 15 digits that a double always holds, so that 0.1 + 0.2 gives 0.3. */
double numeral_round(double value);

/* Where the unit of "12.3 ± 0.4 ms" starts, from the end of the first number. */
const char *numeral_skip_uncertainty(const char *end);

/* Numbers that share a double can still differ, as integers beyond 2^53 do. If this one may have
 * lost digits in becoming `value`, adds the one spelling that all equal numbers have. */
bool numeral_add_exact(const struct numeral *numeral, double value, struct buffer *text);

/* What a program prints in place of a number. */
enum numeral_fault {
    NUMERAL_SOUND,
    NUMERAL_NOT_FINITE, /* nan, -inf, 1.#INF, 1e999 */
    NUMERAL_OVERFLOWED, /* Fortran's asterisks */
};

/* Of the match as a whole, but for blanks around it. */
enum numeral_fault numeral_fault_of(const struct match *match);

/* Whether any word of the match is such a one. */
bool numeral_holds_fault(const struct match *match);

/* What the match left behind of the numbers at its two ends. */
struct leftovers {
    bool sign;     /* a minus */
    bool decimals; /* the last ones, as 3.14 leaves of 3.14159 */
    bool digits;   /* any others: 3 leaves them of 31, 3.14, 3,14 and 3_141, and so does 14 */
    const char *exponent; /* or NULL */
    size_t exponent_length;
};

struct leftovers numeral_leftovers(const struct match *match);

/* Fails if it left anything behind. `key` is for messages, here and below. */
bool numeral_require_whole(const struct match *match, const char *key, bool may_drop_decimals,
                           struct speedup_error *error);

/* The finite number that the match starts with, after any blanks. */
bool numeral_require_start(const struct match *match, const char *key, struct numeral *numeral,
                           struct speedup_error *error);

/* Fails unless what was read up to `end` leaves only blanks of the match. */
bool numeral_require_end(const struct match *match, const char *key, const char *end,
                         struct speedup_error *error);

#endif
