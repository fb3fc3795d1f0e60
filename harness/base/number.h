/* Strict conversions between numbers and text. The program never calls setlocale, so the decimal
 * point is always a full stop. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each is true only if the whole text is one finite decimal number, with no spaces around it. */
bool number_parse_integer(const char *text, int64_t *value);
bool number_parse_unsigned(const char *text, uint64_t *value);
bool number_parse_real(const char *text, double *value);

/* As number_parse_real, with a comma as the decimal point and no full stop allowed. */
bool number_parse_decimal_comma(const char *text, double *value);

/* Whether it is a number with zeros that may tell it from an equal one, as a version or a code:
 * 3.10 and 007 are, but 1.0 and 0.5 are not. */
bool number_is_padded(const char *text);

/* Returned by value, so `number_exact(x).text` can be an argument of printf. */
struct number_text {
    char text[40];
};

/* The shortest text that reads back as the same double. */
struct number_text number_exact(double value);

/* One text for all spellings of a number, as 1e3 and 1000. Any other text, and a padded number, is
 * returned as it is. */
const char *number_canonical(const char *text, struct number_text *scratch);

/* For people: "1.5 GiB", and "340 ms" or "2 h 05 min". */
struct number_text number_bytes(double bytes);
struct number_text number_duration(double seconds);

/* In ascending order. */
void number_sort(double *values, size_t count);

#endif
