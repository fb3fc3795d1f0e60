/* Ticks are chosen here, not by gnuplot, so that they can carry units and the margins can be made
 * to fit them. Lengths are in inches. */
#include "report/figure/layout.h"

#include "report/text/digits.h"

#include <math.h>

enum { WANTED_STEPS = 6, SLANT = 40, UPRIGHT = 90 };

/* Between labels that stand side by side, and from one to the next where they are stacked. */
static const double SPACE = 0.06, STACKED_NUMBERS = 0.16, STACKED_NAMES = 0.115;

static const double LONGEST_NAME = 2.2, MOST_OVERHANG = 0.9;

/* An axis of a given length, with the ticks that are being chosen for it. */
struct ruler {
    struct ticks *ticks;
    const struct axis *axis;
    double length;
    bool is_stacked; /* the labels stand one above the other, or are turned upright */
};

static double label_width(const struct ticks *ticks, const struct tick *tick)
{
    return fmin(font_width(tick_label(tick)), ticks->longest);
}

static double place_of(const struct ruler *ruler, const struct tick *tick)
{
    return axis_position(ruler->axis, tick->at) * ruler->length;
}

/* Whether the label of a tick leaves room for that of a later one. */
static bool are_apart(const struct ruler *ruler, const struct tick *tick, const struct tick *later)
{
    const double widths = label_width(ruler->ticks, tick) + label_width(ruler->ticks, later);
    const double stacked = later->name ? STACKED_NAMES : STACKED_NUMBERS;
    return !(place_of(ruler, later) - place_of(ruler, tick) <
             (ruler->is_stacked ? stacked : widths / 2 + SPACE));
}

static bool labels_fit(const struct ruler *ruler)
{
    const struct ticks *ticks = ruler->ticks;
    const struct tick *last = NULL;
    for (const struct tick *tick = ticks->items; tick < ticks->items + ticks->count; tick++) {
        if (!*tick_label(tick))
            continue;
        if (last && !are_apart(ruler, last, tick))
            return false;
        last = tick;
    }
    return true;
}

static void add_tick(const struct ruler *ruler, double at, const struct unit *unit)
{
    struct ticks *ticks = ruler->ticks;
    const double slack = 1e-9 * fabs(at);
    if (ticks->count == SPEEDUP_COUNT(ticks->items) || at < ruler->axis->minimum - slack ||
        at > ruler->axis->maximum + slack)
        return;
    struct tick *tick = &ticks->items[ticks->count++];
    *tick = (struct tick){.at = at};
    if (unit)
        (void)snprintf(tick->text, sizeof tick->text, "%.12g%s%s", at / unit->size,
                       *unit->symbol && at != 0 ? " " : "", at != 0 ? unit->symbol : "");
}

/* Millions take a prefix even where there is no unit. */
static struct unit unit_of(const struct axis *axis, double value)
{
    const bool has_unit = axis->quantity != QUANTITY_PLAIN && axis->quantity != QUANTITY_RATIO;
    const bool is_large = axis->maximum >= 1e6 && axis->maximum < 1e18;
    return digits_unit(value, !has_unit && is_large ? QUANTITY_RATE : axis->quantity);
}

static double round_step(double rough)
{
    const double power = pow(10, floor(log10(rough)));
    static const double factors[] = {1, 2, 2.5, 5};
    for (size_t i = 0; i < SPEEDUP_COUNT(factors); i++)
        if (factors[i] * power >= rough)
            return factors[i] * power;
    return 10 * power;
}

/* Like each try_ below, it replaces the ticks, and returns whether their labels fit. */
static bool try_even_ticks(const struct ruler *ruler, int steps)
{
    const struct axis *axis = ruler->axis;
    const double step = round_step((axis->maximum - axis->minimum) / steps);
    const double first = floor(axis->minimum / step);
    const struct unit unit = unit_of(axis, axis->maximum);
    ruler->ticks->count = 0;
    for (int i = 0; i <= steps + 2; i++)
        add_tick(ruler, (first + i) * step, &unit);
    return labels_fit(ruler);
}

/* Bit d of `digits` labels d times each power of ten that is a multiple of `stride`. */
static bool try_log_ticks(const struct ruler *ruler, int stride, unsigned digits)
{
    const struct axis *axis = ruler->axis;
    const bool has_minors = log10(axis->maximum / axis->minimum) < 0.25 + 4 * ruler->length;
    ruler->ticks->count = 0;
    for (int power = (int)floor(log10(axis->minimum)); power <= log10(axis->maximum); power++) {
        for (int digit = 1; digit <= (stride == 1 ? 9 : 1); digit++) {
            const double at = digit * pow(10, power);
            const struct unit unit = unit_of(axis, at);
            if (digits >> digit & 1 && power % stride == 0)
                add_tick(ruler, at, &unit);
            else if (stride == 1 ? has_minors : stride < 10)
                add_tick(ruler, at, NULL);
        }
    }
    return labels_fit(ruler);
}

static void choose_round_ticks(const struct ruler *ruler)
{
    static const unsigned digit_sets[] = {1 << 1 | 1 << 2 | 1 << 5, 1 << 1 | 1 << 3};
    const struct axis *axis = ruler->axis;
    const double decades = axis->is_log ? log10(axis->maximum / axis->minimum) : 0;
    for (int steps = WANTED_STEPS; decades < 0.85; steps--)
        if (try_even_ticks(ruler, steps) || steps == 1)
            return;
    for (size_t i = 0; decades < 2.5 && i < SPEEDUP_COUNT(digit_sets); i++)
        if (try_log_ticks(ruler, 1, digit_sets[i]))
            return;
    for (int stride = (int)ceil(decades / 9);; stride++)
        if (try_log_ticks(ruler, stride, 1 << 1) || stride > decades)
            return;
}

/* Every `stride`-th value or name. Counting back from the last gives round labels for sweeps such
 * as 32..1024 +32. */
static bool try_every(const struct ruler *ruler, size_t stride)
{
    const struct axis *axis = ruler->axis;
    struct ticks *ticks = ruler->ticks;
    ticks->count = 0;
    for (size_t i = (axis->count - 1) % stride; i < axis->count; i += stride) {
        if (axis->names)
            ticks->items[ticks->count++] = (struct tick){.at = (double)i, .name = axis->names[i]};
        else
            add_tick(ruler, axis->values[i], &(struct unit){1, ""});
    }
    return (axis->names || ticks->count < SPEEDUP_COUNT(ticks->items)) && labels_fit(ruler);
}

/* Leaves out the labels that crowd those after them, as the first of 1, 2, 4, 8, 12, 16 do. */
static bool try_uncrowded(const struct ruler *ruler)
{
    struct ticks *ticks = ruler->ticks;
    (void)try_every(ruler, 1);
    size_t labelled = 1;
    for (size_t kept = ticks->count - 1, i = kept; ticks->count > 0 && i-- > 0;) {
        if (!are_apart(ruler, &ticks->items[i], &ticks->items[kept])) {
            ticks->items[i].text[0] = '\0';
        } else {
            kept = i;
            labelled++;
        }
    }
    return labelled > 1;
}

static void choose_values(const struct ruler *ruler)
{
    static const size_t strides[] = {1, 2, 4, 8, 3};
    const size_t count = ruler->axis->count;
    for (size_t i = 0; i < SPEEDUP_COUNT(strides); i++)
        if ((i == 0 || count > 2 * strides[i]) && try_every(ruler, strides[i]))
            return;
    if (count > 12 || !try_uncrowded(ruler))
        choose_round_ticks(ruler);
}

static void choose_names(const struct ruler *ruler)
{
    for (size_t stride = 1; !try_every(ruler, stride);)
        stride = ruler->axis->has_numbers ? 2 * stride : stride + 1;
}

static void measure_across(const struct ruler *ruler)
{
    struct ticks *ticks = ruler->ticks;
    const double angle = ticks->angle * M_PI / 180;
    ticks->depth = ticks->before = ticks->after = 0;
    for (const struct tick *tick = ticks->items; tick < ticks->items + ticks->count; tick++) {
        const double width = label_width(ticks, tick);
        const double place = place_of(ruler, tick);
        ticks->depth = fmax(ticks->depth, width * sin(angle) + TEXT_LINE * fmax(cos(angle), 0.5));
        ticks->before = fmax(ticks->before, (angle > 0 ? width * cos(angle) : width / 2) - place);
        ticks->after = fmax(ticks->after, (angle > 0 ? 0 : width / 2) + place - ruler->length);
    }
}

/* Names stand side by side if they fit, else slanted, else upright. */
static void turn_names(struct ruler *ruler)
{
    struct ticks *ticks = ruler->ticks;
    const bool fits = try_every(ruler, 1);
    measure_across(ruler);
    if (fits && ticks->before < TEXT_LINE && ticks->after < TEXT_LINE)
        return;
    ticks->angle = SLANT;
    measure_across(ruler);
    if (ticks->before < fmin(MOST_OVERHANG, ruler->length / 3) &&
        ruler->length / (double)ticks->count * sin(SLANT * M_PI / 180) >= STACKED_NAMES)
        return;
    ticks->angle = UPRIGHT;
    ruler->is_stacked = true;
    choose_names(ruler);
}

void ticks_across(struct ticks *ticks, const struct axis *axis, double length)
{
    struct ruler ruler = {.ticks = ticks, .axis = axis, .length = length};
    *ticks = (struct ticks){.longest = LONGEST_NAME};
    if (axis->values)
        choose_values(&ruler);
    else if (axis->has_numbers && axis->count > 12)
        choose_names(&ruler);
    else
        turn_names(&ruler);
    measure_across(&ruler);
}

void ticks_upward(struct ticks *ticks, const struct axis *axis, double length, double longest)
{
    const struct ruler ruler = {.ticks = ticks, .axis = axis, .length = length, .is_stacked = true};
    *ticks = (struct ticks){.longest = axis->names ? longest : INFINITY};
    if (axis->names)
        choose_names(&ruler);
    else
        choose_round_ticks(&ruler);
    for (size_t i = 0; i < ticks->count; i++)
        ticks->depth = fmax(ticks->depth, label_width(ticks, &ticks->items[i]));
}
