#include "schedule/answer.h"

#include <math.h>

double answer_distance(const struct answer *given, const struct answer *expected)
{
    if (given->kind != expected->kind || given->count != expected->count ||
        given->digest != expected->digest)
        return INFINITY;

    /* Scaled, so that the squares neither overflow nor vanish. */
    double scale = 0;
    for (size_t i = 0; i < given->count; i++) {
        if (!isfinite(given->numbers[i]) || !isfinite(expected->numbers[i]))
            return NAN;
        scale = fmax(scale, fmax(fabs(given->numbers[i]), fabs(expected->numbers[i])));
    }
    if (scale == 0)
        return 0;
    double difference = 0;
    double size = 0;
    for (size_t i = 0; i < given->count; i++) {
        const double wanted = expected->numbers[i] / scale;
        const double gap = given->numbers[i] / scale - wanted;
        difference += gap * gap;
        size += wanted * wanted;
    }
    return size > 0 ? sqrt(difference / size) : INFINITY;
}
