#include "report/figure/axis.h"

#include "report/text/digits.h"
#include "report/text/wording.h"

#include <math.h>

enum { WIDE_RANGE = 20, WANTED_TICKS = 6, MOST_DECADES_LABELLED = 9 };

static const double LOG_MARGIN = 1.25;
static const double X_MARGIN = 0.04;

/* An axis ends where its margins and the ratio of its ends are sure to be finite. */
static double drawable(double value)
{
    return value == 0 ? 0 : copysign(fmin(fmax(fabs(value), 1e-100), 1e100), value);
}

bool axis_suits_log(double least, double most)
{
    return least > 0 && most >= WIDE_RANGE * least;
}

static void add_tick(struct axis *axis, double at, const struct unit *unit)
{
    const double slack = 1e-9 * fabs(at);
    if (axis->tick_count == AXIS_MAX_TICKS || at < axis->minimum - slack ||
        at > axis->maximum + slack)
        return;
    struct tick *tick = &axis->ticks[axis->tick_count++];
    *tick = (struct tick){.at = at};
    if (unit)
        (void)snprintf(tick->text, sizeof tick->text, "%.12g%s%s", at / unit->size,
                       *unit->symbol && at != 0 ? " " : "", at != 0 ? unit->symbol : "");
}

static double round_step(double span)
{
    const double rough = span / WANTED_TICKS;
    const double power = pow(10, floor(log10(rough)));
    static const double factors[] = {1, 2, 2.5, 5};
    for (size_t i = 0; i < SPEEDUP_COUNT(factors); i++)
        if (factors[i] * power >= rough)
            return factors[i] * power;
    return 10 * power;
}

static void add_even_ticks(struct axis *axis, enum quantity quantity)
{
    const double step = round_step(axis->maximum - axis->minimum);
    const double first = floor(axis->minimum / step);
    const struct unit unit = digits_unit(axis->maximum, quantity);
    for (int i = 0; i <= WANTED_TICKS + 2; i++)
        add_tick(axis, (first + i) * step, &unit);
}

static void add_log_ticks(struct axis *axis, enum quantity quantity)
{
    const double decades = log10(axis->maximum / axis->minimum);
    if (decades < 1) {
        add_even_ticks(axis, quantity);
        return;
    }
    const int stride = (int)ceil(decades / MOST_DECADES_LABELLED);
    for (int power = (int)floor(log10(axis->minimum)); power <= log10(axis->maximum); power++) {
        for (int digit = 1; digit <= (stride == 1 ? 9 : 1); digit++) {
            const double at = digit * pow(10, power);
            const struct unit unit = digits_unit(at, quantity);
            const bool is_labelled =
                digit == 1 ? power % stride == 0 : decades < 2.5 && (digit == 2 || digit == 5);
            add_tick(axis, at, is_labelled ? &unit : NULL);
        }
    }
}

void axis_for_measure(struct axis *axis, double least, double most, bool is_log,
                      enum quantity quantity)
{
    least = drawable(least);
    most = drawable(most);
    *axis = (struct axis){.is_log = is_log};
    if (is_log) {
        const double margin = fmax(pow(most / least, 0.03), LOG_MARGIN);
        axis->minimum = least / margin;
        axis->maximum = most * margin;
        add_log_ticks(axis, quantity);
        return;
    }
    axis->minimum = 1.06 * fmin(least, 0);
    axis->maximum = most > 0 || least < 0 ? 1.06 * fmax(most, 0) : 1;
    add_even_ticks(axis, quantity);
}

/* From 0 at the minimum to 1 at the maximum. */
static double position_of(const struct axis *axis, double value)
{
    return axis->is_log ? log(value / axis->minimum) / log(axis->maximum / axis->minimum)
                        : (value - axis->minimum) / (axis->maximum - axis->minimum);
}

static bool labels_fit(const struct axis *axis, double room)
{
    for (size_t i = 1; i < axis->tick_count; i++) {
        const struct tick *left = &axis->ticks[i - 1];
        const struct tick *right = &axis->ticks[i];
        const size_t widths = wording_width(tick_label(left)) + wording_width(tick_label(right));
        if ((position_of(axis, right->at) - position_of(axis, left->at)) * room <
            (double)widths / 2 + 0.5)
            return false;
    }
    return true;
}

void axis_for_values(struct axis *axis, const double *values, size_t count, bool is_log,
                     double room)
{
    const double least = drawable(values[0]);
    const double most = drawable(values[count - 1]);
    *axis = (struct axis){.is_log = is_log};
    if (is_log) {
        const double margin = most > least ? pow(most / least, X_MARGIN) : 2;
        axis->minimum = least / margin;
        axis->maximum = most * margin;
    } else {
        const double margin = most > least ? X_MARGIN * (most - least) : fmax(fabs(most) / 2, 0.5);
        axis->minimum = least - margin;
        axis->maximum = most + margin;
    }
    /* Counting back from the last gives round labels for sweeps such as 32..1024 +32. */
    for (size_t stride = 1; stride <= 8 && (stride == 1 || 3 * stride <= count); stride *= 2) {
        axis->tick_count = 0;
        for (size_t i = (count - 1) % stride; i < count; i += stride)
            add_tick(axis, values[i], &(struct unit){1, ""});
        if (axis->tick_count < AXIS_MAX_TICKS && labels_fit(axis, room))
            return;
    }
    axis->tick_count = 0;
    if (is_log)
        add_log_ticks(axis, QUANTITY_RATE);
    else
        add_even_ticks(axis, QUANTITY_RATE);
}

void axis_for_names(struct axis *axis, const char *const *names, size_t count, double room)
{
    *axis = (struct axis){.minimum = -0.5, .maximum = (double)count - 0.5, .tick_count = count};
    for (size_t i = 0; i < count; i++)
        axis->ticks[i] = (struct tick){.at = (double)i, .name = names[i]};
    axis->is_slanted = !labels_fit(axis, room);
}

size_t axis_widest_label(const struct axis *axis)
{
    size_t widest = 0;
    for (size_t i = 0; i < axis->tick_count; i++)
        if (wording_width(tick_label(&axis->ticks[i])) > widest)
            widest = wording_width(tick_label(&axis->ticks[i]));
    return widest;
}
