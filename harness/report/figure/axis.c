#include "report/figure/axis.h"

#include <math.h>

enum { WIDE_RANGE = 20 };

static const double LOG_MARGIN = 1.25;
static const double X_MARGIN = 0.04;
static const double NARROWEST_COLOURS = 0.02; /* of the values: less would colour only noise */

/* Limits the end of an axis, so that its margins and the ratio of its ends stay finite. */
static double drawable(double value)
{
    return value == 0 ? 0 : copysign(fmin(fmax(fabs(value), 1e-100), 1e100), value);
}

bool axis_suits_log(double least, double most)
{
    return least > 0 && most >= WIDE_RANGE * least;
}

struct axis axis_for_measure(double least, double most, bool is_log, enum quantity quantity)
{
    least = drawable(least);
    most = drawable(most);
    struct axis axis = {.is_log = is_log, .quantity = quantity};
    if (is_log) {
        const double margin = fmax(pow(most / least, 0.03), LOG_MARGIN);
        axis.minimum = least / margin;
        axis.maximum = most * margin;
    } else {
        axis.minimum = 1.06 * fmin(least, 0);
        axis.maximum = most > 0 || least < 0 ? 1.06 * fmax(most, 0) : 1;
    }
    return axis;
}

struct axis axis_for_colours(double least, double most, bool is_log, enum quantity quantity)
{
    least = drawable(least);
    most = drawable(most);
    const double wanted = least == 0 && most == 0 ? 1 : NARROWEST_COLOURS * fabs(most);
    const double margin = fmax(wanted - (most - least), 0) / 2;
    return (struct axis){.is_log = is_log,
                         .minimum = least - margin,
                         .maximum = most + margin,
                         .quantity = quantity};
}

struct axis axis_for_values(const double *values, size_t count, bool is_log)
{
    const double least = drawable(values[0]);
    const double most = drawable(values[count - 1]);
    struct axis axis = {
        .is_log = is_log, .quantity = QUANTITY_RATE, .values = values, .count = count};
    if (is_log) {
        const double margin = most > least ? pow(most / least, X_MARGIN) : 2;
        axis.minimum = least / margin;
        axis.maximum = most * margin;
    } else {
        const double margin = most > least ? X_MARGIN * (most - least) : fmax(fabs(most) / 2, 0.5);
        axis.minimum = least - margin;
        axis.maximum = most + margin;
    }
    return axis;
}

struct axis axis_for_names(const char *const *names, size_t count, bool has_numbers)
{
    return (struct axis){.minimum = -0.5,
                         .maximum = (double)count - 0.5,
                         .names = names,
                         .count = count,
                         .has_numbers = has_numbers};
}

double axis_position(const struct axis *axis, double value)
{
    return axis->is_log ? log(value / axis->minimum) / log(axis->maximum / axis->minimum)
                        : (value - axis->minimum) / (axis->maximum - axis->minimum);
}

double axis_value(const struct axis *axis, double position)
{
    return axis->is_log ? axis->minimum * pow(axis->maximum / axis->minimum, position)
                        : axis->minimum + position * (axis->maximum - axis->minimum);
}
