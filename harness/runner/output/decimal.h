/* Decimal numbers as programs print them, such as -1.50e3 or Fortran's 1.5D+03. */
#ifndef RUNNER_OUTPUT_DECIMAL_H
#define RUNNER_OUTPUT_DECIMAL_H

#include "base/buffer.h"

#include <string.h>

#define DIGITS "0123456789"

enum { LONGEST_DECIMAL = 4096 };

static inline bool is_one_of(char character, const char *set)
{
    return character != '\0' && strchr(set, character);
}

struct decimal {
    const char *start, *digits_end, *end; /* the exponent lies between the last two */
    int exponent;
    int last_place;         /* the power of ten that its last digit counts */
    int last_nonzero_place; /* likewise; far beyond any double if all digits are 0 */
};

/* Whether a number of at most LONGEST_DECIMAL bytes starts at `text`. */
bool decimal_scan(const char *text, struct decimal *decimal);

/* Of "e-3" or "D+03"; 0 if no exponent starts here. */
size_t decimal_exponent_length(const char *text);

/* The double nearest to the number times ten to the `power`. It may be infinite. */
double decimal_value(const struct decimal *decimal, int power);

/* To the 15 digits that a double always holds, so that 0.1 + 0.2 gives 0.3. */
double decimal_round(double value);

/* Where the unit of "12.3 ± 0.4 ms" starts, from the end of the first number. */
const char *decimal_skip_uncertainty(const char *end);

/* Numbers that share a double can still differ, as integers beyond 2^53 do. If this one may have
 * lost digits in becoming `value`, adds the one spelling that all equal numbers have. */
bool decimal_add_exact(const struct decimal *decimal, double value, struct buffer *text);

#endif
