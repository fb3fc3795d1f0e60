#include "base/number.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_digits(const char *text)
{
    return *text && text[strspn(text, "0123456789")] == '\0';
}

bool number_parse_integer(const char *text, int64_t *value)
{
    if (!is_digits(text + (*text == '-' || *text == '+')))
        return false;
    errno = 0;
    *value = strtoll(text, NULL, 10);
    return errno == 0;
}

bool number_parse_unsigned(const char *text, uint64_t *value)
{
    if (!is_digits(text + (*text == '+')))
        return false;
    errno = 0;
    *value = strtoull(text, NULL, 10);
    return errno == 0;
}

/* Reads plain decimals of up to 15 digits, the bulk of any table, several times faster than strtod.
 * Both operands of the division are exact, so the result is rounded correctly. */
static bool parse_short_decimal(const char *text, double *value)
{
    const char *next = text + (*text == '-');
    uint64_t mantissa = 0;
    uint64_t scale = 1;
    int digits = 0;
    bool in_fraction = false;
    for (; *next; next++) {
        if (*next == '.' && !in_fraction) {
            in_fraction = true;
            continue;
        }
        if (!isdigit((unsigned char)*next) || ++digits > DBL_DIG)
            return false;
        mantissa = mantissa * 10 + (uint64_t)(*next - '0');
        scale *= in_fraction ? 10 : 1;
    }
    *value = (*text == '-' ? -1.0 : 1.0) * ((double)mantissa / (double)scale);
    return digits > 0;
}

bool number_parse_real(const char *text, double *value)
{
    if (parse_short_decimal(text, value))
        return true;
    /* strtod alone would also take spaces, hexadecimal, "nan" and "inf". */
    if (!*text || text[strspn(text, "0123456789+-.eE")] != '\0')
        return false;
    char *end = NULL;
    *value = strtod(text, &end);
    return *end == '\0' && isfinite(*value);
}

bool number_parse_decimal_comma(const char *text, double *value)
{
    char copy[128];
    const size_t length = strlen(text);
    if (length >= sizeof copy || strchr(text, '.'))
        return false;
    memcpy(copy, text, length + 1);
    char *comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    return number_parse_real(copy, value);
}

bool number_is_padded(const char *text)
{
    const size_t whole = strspn(text, "0123456789");
    if (whole == 0 || strlen(text) >= sizeof(struct number_text) ||
        (text[whole] != '\0' && (text[whole] != '.' || !is_digits(text + whole + 1))))
        return false;
    const char *decimals = text + whole + (text[whole] == '.');
    return (whole > 1 && text[0] == '0') ||
           (decimals[strspn(decimals, "0")] != '\0' && text[strlen(text) - 1] == '0');
}

struct number_text number_exact(double value)
{
    struct number_text result;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(result.text, sizeof result.text, "%.*g", digits, value);
        if (strtod(result.text, NULL) == value)
            break;
    }
    return result;
}

struct number_text number_bytes(double bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 999.5 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1024;
    struct number_text result;
    (void)snprintf(result.text, sizeof result.text, "%.3g %s", bytes, units[unit]);
    return result;
}

struct number_text number_duration(double seconds)
{
    struct number_text result;
    const size_t size = sizeof result.text;
    const double whole = round(seconds);
    const double minutes = round(seconds / 60);
    if (seconds < 0.9995e-6)
        (void)snprintf(result.text, size, "%.3g ns", seconds * 1e9);
    else if (seconds < 0.9995e-3)
        (void)snprintf(result.text, size, "%.3g µs", seconds * 1e6);
    else if (seconds < 0.9995)
        (void)snprintf(result.text, size, "%.3g ms", seconds * 1e3);
    else if (whole < 60)
        (void)snprintf(result.text, size, "%.3g s", seconds);
    else if (whole < 3600)
        (void)snprintf(result.text, size, "%.0f min %02.0f s", floor(whole / 60), fmod(whole, 60));
    else
        (void)snprintf(result.text, size, "%.6g h %02.0f min", floor(minutes / 60),
                       fmod(minutes, 60));
    return result;
}

static int compare_reals(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

void number_sort(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_reals);
}

const char *number_canonical(const char *text, struct number_text *scratch)
{
    double real = 0;
    if (!number_parse_real(text, &real) || number_is_padded(text) || fabs(real) >= 0x1p53)
        return text;
    *scratch = number_exact(real);
    return scratch->text;
}
