/* Arithmetic that gives what pencil and paper give. Whole numbers are exact. Any other number
 * carries a bound on its rounding error, and becomes whole as soon as it is that near to a whole
 * one: 64 ^ (1/3) is 4, and 0.29 * 100 is 29. */
#ifndef CONFIG_ARITHMETIC_H
#define CONFIG_ARITHMETIC_H

#include <speedup/workload.h>

enum number_kind {
    NUMBER_INTEGER,
    NUMBER_REAL,
    NUMBER_HUGE, /* a whole number beyond 64 bits, whose last digits are lost */
};

struct number {
    enum number_kind kind;
    int64_t integer;
    long double value, error; /* also of an integer */
};

static inline struct number number_of_integer(int64_t integer)
{
    return (struct number){NUMBER_INTEGER, integer, (long double)integer, 0};
}

/* Of a number that was rounded to a double. */
struct number number_of_double(double real);

/* False unless the whole text is a decimal or hexadecimal number. */
bool number_parse(const char *text, struct number *number);

/* The short decimal that lies within its error if there is one, else the nearest double. */
double number_to_double(const struct number *number);

/* Sets *order to -1, 0 or 1. Numbers that are within their errors of each other are equal. */
bool number_compare(const struct number *a, const struct number *b, int *order,
                    struct speedup_error *error);

/* Each leaves its result in *a. */
typedef bool number_operation(struct number *a, const struct number *b,
                              struct speedup_error *error);
typedef bool number_function(struct number *a, struct speedup_error *error);

number_operation number_add, number_subtract, number_multiply, number_divide, number_floor_divide,
    number_modulo, number_power, number_shift_left, number_shift_right, number_bit_and,
    number_bit_or, number_bit_xor;
number_function number_negate, number_bit_not, number_floor, number_ceil, number_round, number_abs,
    number_sqrt, number_log2;

#endif
