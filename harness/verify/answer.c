#include "verify/answer.h"

#include <math.h>

struct distance answer_distance(const struct answer *given, const struct answer *expected)
{
    if (given->kind != expected->kind || given->count != expected->count ||
        given->digest != expected->digest)
        return (struct distance){INFINITY, INFINITY, 0};

    /* Scaled, so that the squares neither overflow nor vanish. */
    double scale = 0;
    for (size_t i = 0; i < given->count; i++) {
        if (!isfinite(given->numbers[i]) || !isfinite(expected->numbers[i]))
            return (struct distance){NAN, NAN, i};
        scale = fmax(scale, fmax(fabs(given->numbers[i]), fabs(expected->numbers[i])));
    }
    if (scale == 0)
        return (struct distance){0};
    double difference = 0;
    double size = 0;
    double peak = 0;
    struct distance distance = {0};
    for (size_t i = 0; i < given->count; i++) {
        const double wanted = expected->numbers[i] / scale;
        const double gap = given->numbers[i] / scale - wanted;
        difference += gap * gap;
        size += wanted * wanted;
        peak = fmax(peak, fabs(wanted));
        if (fabs(gap) > distance.largest)
            distance = (struct distance){0, fabs(gap), i};
    }
    distance.norm = size > 0 ? sqrt(difference / size) : INFINITY;
    distance.largest = peak > 0 ? distance.largest / peak : INFINITY;
    return distance;
}
