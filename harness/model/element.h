/* The types that the numbers in an array can have. */
#ifndef MODEL_ELEMENT_H
#define MODEL_ELEMENT_H

#include "base/number.h"

#include <string.h>

enum element_type {
    ELEMENT_DOUBLE,
    ELEMENT_FLOAT,
    ELEMENT_INT,
    ELEMENT_INT64,
    ELEMENT_UINT32,
    ELEMENT_UINT8,
    ELEMENT_TYPE_COUNT,
};

extern const char *const element_names[ELEMENT_TYPE_COUNT + 1]; /* in configs; ends in NULL */

struct element_row {
    const char *c_name;
    size_t size;
    bool is_real;
    int64_t minimum, maximum; /* of the whole numbers that it holds without gaps */
    double tolerance;         /* relative; what summing in another order may cost */
};

extern const struct element_row element_rows[ELEMENT_TYPE_COUNT];

/* One number, whose bytes are the first of the union. */
union element {
    double f64;
    float f32;
    int32_t i32;
    int64_t i64;
    uint32_t u32;
    uint8_t u8;
    uint64_t bits; /* those beyond its size are 0 */
};

/* One that does not fit wraps around, or for reals is rounded. */
static inline union element element_of_integer(enum element_type type, int64_t value)
{
    union element element = {.bits = 0};
    if (type == ELEMENT_DOUBLE)
        element.f64 = (double)value;
    else if (type == ELEMENT_FLOAT)
        element.f32 = (float)value;
    else if (type == ELEMENT_INT64)
        element.i64 = value;
    else if (type == ELEMENT_UINT8)
        element.u8 = (uint8_t)value;
    else
        element.u32 = (uint32_t)value;
    return element;
}

/* Only for the two real types. */
static inline union element element_of_real(enum element_type type, double value)
{
    union element element = {.bits = 0};
    if (type == ELEMENT_DOUBLE)
        element.f64 = value;
    else
        element.f32 = (float)value;
    return element;
}

static inline void element_store(enum element_type type, void *array, size_t index,
                                 union element element)
{
    if (type == ELEMENT_DOUBLE || type == ELEMENT_INT64)
        memcpy((uint64_t *)array + index, &element, sizeof(uint64_t));
    else if (type == ELEMENT_UINT8)
        ((uint8_t *)array)[index] = element.u8;
    else
        memcpy((uint32_t *)array + index, &element, sizeof(uint32_t));
}

union element element_load(enum element_type type, const void *array, size_t index);

/* Converts so many to doubles. */
void elements_widen(enum element_type type, const void *restrict array, size_t count,
                    double *restrict numbers);

/* With all the digits that tell it from its neighbours. */
struct number_text element_format(enum element_type type, union element element);

#endif
