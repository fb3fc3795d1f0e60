#include "config/arithmetic.h"

#include "base/number.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tgmath.h>

/* The relative error of one rounding; the same on all machines whose long double holds 64 bits. */
#define ROUNDING (LDBL_MANT_DIG >= 64 ? 0x1p-64L : 0x1p-53L)

/* The C library's powers and logarithms are good to a few roundings. */
#define LIBRARY_ROUNDINGS 4

/* With more error than this, a number's nearest whole one is not known. */
#define MOST_ERROR 0.25L

#define FAIL_DIVISION(error) SPEEDUP_FAIL(error, "it divides by zero")
#define FAIL_DOMAIN(error) SPEEDUP_FAIL(error, "it takes a root or logarithm that does not exist")
#define FAIL_DIGITS(error) \
    SPEEDUP_FAIL(error, "a number in it is too large for its last digits to be known")

/* A rounded result, which is whole if it lies within its error of a whole number. `inherited` is
 * the error before it was rounded. */
static struct number with_error(long double value, long double inherited)
{
    const long double error = inherited + fabs(value) * ROUNDING;
    const long double nearest = rint(value);
    if (error < MOST_ERROR && fabs(value - nearest) <= error)
        return number_of_integer((int64_t)nearest);
    return (struct number){NUMBER_REAL, 0, value, error};
}

/* Stores a result. Where whole numbers gave it, it is one too. */
static bool store(struct number *result, long double value, long double inherited, bool is_whole,
                  struct speedup_error *error)
{
    *result = with_error(value, inherited);
    if (is_whole && result->kind == NUMBER_REAL)
        result->kind = NUMBER_HUGE;
    return isfinite((double)value) || SPEEDUP_FAIL(error, "it is too large for a number");
}

static bool store_integer(struct number *result, int64_t integer)
{
    *result = number_of_integer(integer);
    return true;
}

static bool are_integers(const struct number *a, const struct number *b)
{
    return a->kind == NUMBER_INTEGER && b->kind == NUMBER_INTEGER;
}

static bool are_whole(const struct number *a, const struct number *b)
{
    return a->kind != NUMBER_REAL && b->kind != NUMBER_REAL;
}

struct number number_of_double(double real)
{
    return with_error(real, fabs(real) * DBL_EPSILON);
}

bool number_parse(const char *text, struct number *number)
{
    const char *digits = text + (*text == '-' || *text == '+');
    char *end = NULL;
    const long double value = strtold(text, &end);
    if (!(isdigit((unsigned char)*digits) || *digits == '.') || *end || !isfinite((double)value))
        return false;
    if (value >= -0x1p63L && value < 0x1p63L && value == rint(value))
        *number = number_of_integer((int64_t)value);
    else
        *number = (struct number){strpbrk(digits, "xX") || !strpbrk(digits, ".eE") ? NUMBER_HUGE
                                                                                   : NUMBER_REAL,
                                  0, value, fabs(value) * ROUNDING};
    return true;
}

double number_to_double(const struct number *number)
{
    /* A decimal counts as short if few numbers would come that near to one by chance. */
    enum { SPARE_DIGITS = 3 };
    const double error = (double)(number->error + fabs(number->value) * DBL_EPSILON / 8);
    if (!isnormal(error))
        return (double)number->value;
    const int exponent = (int)ceil(log10(error)) + SPARE_DIGITS;
    const long double unit = exp10l(exponent);
    const long double units = rint(number->value / unit);
    if (fabs(units * unit - number->value) > error)
        return (double)number->value;
    struct number_text decimal;
    (void)snprintf(decimal.text, sizeof decimal.text, "%llde%d", (long long)units, exponent);
    return strtod(decimal.text, NULL);
}

bool number_compare(const struct number *a, const struct number *b, int *order,
                    struct speedup_error *error)
{
    if (are_integers(a, b)) {
        *order = (a->integer > b->integer) - (a->integer < b->integer);
        return true;
    }
    const long double difference = a->value - b->value;
    *order = (difference > a->error + b->error) - (-difference > a->error + b->error);
    return *order != 0 || (a->kind != NUMBER_HUGE && b->kind != NUMBER_HUGE) || FAIL_DIGITS(error);
}

bool number_add(struct number *a, const struct number *b, struct speedup_error *error)
{
    int64_t sum = 0;
    if (are_integers(a, b) && !__builtin_add_overflow(a->integer, b->integer, &sum))
        return store_integer(a, sum);
    return store(a, a->value + b->value, a->error + b->error, are_whole(a, b), error);
}

bool number_subtract(struct number *a, const struct number *b, struct speedup_error *error)
{
    int64_t difference = 0;
    if (are_integers(a, b) && !__builtin_sub_overflow(a->integer, b->integer, &difference))
        return store_integer(a, difference);
    return store(a, a->value - b->value, a->error + b->error, are_whole(a, b), error);
}

bool number_multiply(struct number *a, const struct number *b, struct speedup_error *error)
{
    int64_t product = 0;
    if (are_integers(a, b) && !__builtin_mul_overflow(a->integer, b->integer, &product))
        return store_integer(a, product);
    return store(a, a->value * b->value, fabs(a->value) * b->error + fabs(b->value) * a->error,
                 are_whole(a, b), error);
}

/* Whether C's own division of them is defined. */
static bool can_divide(const struct number *a, const struct number *b)
{
    return are_integers(a, b) && b->integer != 0 && (a->integer != INT64_MIN || b->integer != -1);
}

bool number_divide(struct number *a, const struct number *b, struct speedup_error *error)
{
    if (can_divide(a, b) && a->integer % b->integer == 0)
        return store_integer(a, a->integer / b->integer);
    if (fabs(b->value) <= b->error)
        return FAIL_DIVISION(error);
    const long double quotient = a->value / b->value;
    return store(a, quotient, (a->error + fabs(quotient) * b->error) / fabs(b->value), false,
                 error);
}

bool number_floor_divide(struct number *a, const struct number *b, struct speedup_error *error)
{
    if (!can_divide(a, b))
        return number_divide(a, b, error) && number_floor(a, error);
    const bool is_rounded_up = a->integer % b->integer != 0 && (a->integer < 0) != (b->integer < 0);
    return store_integer(a, a->integer / b->integer - is_rounded_up);
}

bool number_modulo(struct number *a, const struct number *b, struct speedup_error *error)
{
    if (can_divide(a, b)) {
        const int64_t rest = a->integer % b->integer;
        return store_integer(a, rest != 0 && (rest < 0) != (b->integer < 0) ? rest + b->integer
                                                                            : rest);
    }
    struct number multiple = *a;
    if (!number_floor_divide(&multiple, b, error) || !number_multiply(&multiple, b, error) ||
        !number_subtract(a, &multiple, error))
        return false;
    return a->error < MOST_ERROR || FAIL_DIGITS(error);
}

/* By squaring; false if it overflows. */
static bool integer_power(int64_t base, int64_t exponent, int64_t *power)
{
    for (*power = 1; exponent > 0; exponent /= 2)
        if ((exponent % 2 && __builtin_mul_overflow(*power, base, power)) ||
            (exponent > 1 && __builtin_mul_overflow(base, base, &base)))
            return false;
    return true;
}

bool number_power(struct number *a, const struct number *b, struct speedup_error *error)
{
    int64_t exact = 0;
    if (are_integers(a, b) && b->integer >= 0 && integer_power(a->integer, b->integer, &exact))
        return store_integer(a, exact);
    if (a->value == 0)
        return a->kind != NUMBER_INTEGER ? FAIL_DIGITS(error)
                                         : b->value > 0 || FAIL_DIVISION(error);
    if (a->value < 0 && b->kind != NUMBER_INTEGER)
        return FAIL_DOMAIN(error);
    /* pow is several times slower, and an inexact exponent would undo its precision. */
    const long double logarithm = log2(fabs(a->value));
    const bool is_exact = b->kind == NUMBER_INTEGER;
    const long double power = is_exact ? pow(a->value, b->value) : exp2(b->value * logarithm);
    const long double roundings =
        LIBRARY_ROUNDINGS * (is_exact ? 1 : 1 + fabs(b->value * logarithm));
    const long double relative =
        fabs(b->value * a->error / a->value) + fabs(logarithm) * b->error + roundings * ROUNDING;
    return store(a, power, fabs(power) * relative, are_whole(a, b) && b->value >= 0, error);
}

static bool require_bits(const struct number *a, const struct number *b,
                         struct speedup_error *error)
{
    return are_integers(a, b) ||
           SPEEDUP_FAIL(error, "an operation on bits takes whole numbers of up to 64 bits");
}

static bool shift(struct number *a, const struct number *b, number_operation *operation,
                  struct speedup_error *error)
{
    struct number factor = number_of_integer(2);
    return require_bits(a, b, error) &&
           (b->integer >= 0 || SPEEDUP_FAIL(error, "it shifts by a negative number")) &&
           number_power(&factor, b, error) && operation(a, &factor, error);
}

bool number_shift_left(struct number *a, const struct number *b, struct speedup_error *error)
{
    return shift(a, b, number_multiply, error);
}

bool number_shift_right(struct number *a, const struct number *b, struct speedup_error *error)
{
    return shift(a, b, number_floor_divide, error);
}

bool number_bit_and(struct number *a, const struct number *b, struct speedup_error *error)
{
    return require_bits(a, b, error) && store_integer(a, a->integer & b->integer);
}

bool number_bit_or(struct number *a, const struct number *b, struct speedup_error *error)
{
    return require_bits(a, b, error) && store_integer(a, a->integer | b->integer);
}

bool number_bit_xor(struct number *a, const struct number *b, struct speedup_error *error)
{
    return require_bits(a, b, error) && store_integer(a, a->integer ^ b->integer);
}

bool number_bit_not(struct number *a, struct speedup_error *error)
{
    return require_bits(a, a, error) && store_integer(a, ~a->integer);
}

bool number_negate(struct number *a, struct speedup_error *error)
{
    const struct number number = *a;
    return store_integer(a, 0) && number_subtract(a, &number, error);
}

bool number_floor(struct number *a, struct speedup_error *error)
{
    if (a->kind == NUMBER_INTEGER)
        return true;
    return a->error < MOST_ERROR ? store_integer(a, (int64_t)floor(a->value)) : FAIL_DIGITS(error);
}

bool number_ceil(struct number *a, struct speedup_error *error)
{
    return number_negate(a, error) && number_floor(a, error) && number_negate(a, error);
}

/* Halves go away from zero. */
bool number_round(struct number *a, struct speedup_error *error)
{
    const struct number half = {NUMBER_REAL, .value = a->value < 0 ? -0.5L : 0.5L};
    return a->kind == NUMBER_INTEGER ||
           (number_add(a, &half, error) && (half.value < 0 ? number_ceil : number_floor)(a, error));
}

bool number_abs(struct number *a, struct speedup_error *error)
{
    return a->value >= 0 || number_negate(a, error);
}

bool number_sqrt(struct number *a, struct speedup_error *error)
{
    if (a->value < 0)
        return FAIL_DOMAIN(error);
    const long double root = sqrt(a->value);
    return store(a, root, root > 0 ? a->error / (2 * root) : sqrt(a->error), false, error);
}

bool number_log2(struct number *a, struct speedup_error *error)
{
    if (a->value <= 0)
        return FAIL_DOMAIN(error);
    const bool is_irrational = a->kind == NUMBER_INTEGER && (a->integer & (a->integer - 1)) != 0;
    const long double logarithm = log2(a->value);
    const long double inherited =
        a->error / a->value / M_LN2 + fabs(logarithm) * LIBRARY_ROUNDINGS * ROUNDING;
    /* That of 2^60 + 1 is too near to 60 to be told from it. */
    return store(a, logarithm, inherited, false, error) &&
           (!is_irrational || a->kind != NUMBER_INTEGER || FAIL_DIGITS(error));
}
