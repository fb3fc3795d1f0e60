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

static inline struct number quantity_of_integer(int64_t integer)
{
    return (struct number){NUMBER_INTEGER, integer, (long double)integer, 0};
}

/* Of a number that was rounded to a double. */
struct number quantity_of_double(double real);

/* False unless the whole text is a decimal or hexadecimal number. */
bool quantity_parse(const char *text, struct number *quantity);

/* The short decimal that lies within its error if there is one, else the nearest double. */
double quantity_to_double(const struct number *quantity);

/* Sets *order to -1, 0 or 1. Numbers that are within their errors of each other are equal. */
bool quantity_compare(const struct number *a, const struct number *b, int *order,
                      struct speedup_error *error);

/* Each leaves its result in *a. Those of one number ignore `b`. */
typedef bool quantity_operation(struct number *a, const struct number *b,
                                struct speedup_error *error);

quantity_operation quantity_add, quantity_subtract, quantity_multiply, quantity_divide,
    quantity_floor_divide, quantity_modulo, quantity_power, quantity_shift_left,
    quantity_shift_right, quantity_bit_and, quantity_bit_or, quantity_bit_xor;
quantity_operation quantity_negate, quantity_bit_not, quantity_floor, quantity_ceil, quantity_round,
    quantity_abs, quantity_sqrt, quantity_log2;

#endif
