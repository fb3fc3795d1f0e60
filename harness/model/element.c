#include "model/element.h"

#include <inttypes.h>
#include <stdio.h>

const char *const element_names[] = {"double", "float", "int", "int64", "uint32", "uint8", NULL};

const struct element_row element_rows[] = {
    [ELEMENT_DOUBLE] = {"double", 8, true, -(1LL << 53), 1LL << 53, 1e-10},
    [ELEMENT_FLOAT] = {"float", 4, true, -(1 << 24), 1 << 24, 1e-4},
    [ELEMENT_INT] = {"int", 4, false, INT32_MIN, INT32_MAX, 0},
    [ELEMENT_INT64] = {"long", 8, false, INT64_MIN, INT64_MAX, 0},
    [ELEMENT_UINT32] = {"unsigned", 4, false, 0, UINT32_MAX, 0},
    [ELEMENT_UINT8] = {"unsigned char", 1, false, 0, UINT8_MAX, 0},
};

union element element_load(enum element_type type, const void *array, size_t index)
{
    union element element = {.bits = 0};
    const size_t size = element_rows[type].size;
    memcpy(&element, (const char *)array + index * size, size);
    return element;
}

/* A loop for each type, so that each is vectorised. */
#define WIDEN(type)                                    \
    for (size_t i = 0; i < count; i++)                 \
        numbers[i] = (double)((const type *)array)[i]; \
    return

void elements_widen(enum element_type type, const void *restrict array, size_t count,
                    double *restrict numbers)
{
    switch (type) {
    case ELEMENT_FLOAT:
        WIDEN(float);
    case ELEMENT_INT:
        WIDEN(int32_t);
    case ELEMENT_INT64:
        WIDEN(int64_t);
    case ELEMENT_UINT32:
        WIDEN(uint32_t);
    case ELEMENT_UINT8:
        WIDEN(uint8_t);
    default:
        WIDEN(double);
    }
}

struct number_text element_format(enum element_type type, union element element)
{
    struct number_text number;
    double value = 0;
    elements_widen(type, &element, 1, &value);
    if (type == ELEMENT_INT64)
        (void)snprintf(number.text, sizeof number.text, "%" PRId64, element.i64);
    else
        (void)snprintf(number.text, sizeof number.text, "%.*g", type == ELEMENT_FLOAT ? 9 : 17,
                       value);
    return number;
}
