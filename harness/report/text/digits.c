#include "report/text/digits.h"

#include <math.h>

enum { FEWEST_DIGITS = 2, USUAL_DIGITS = 3, MOST_DIGITS = 5, MOST_DECIMALS = 6 };

#define LARGEST_PLAIN 1e12 /* from here on, a number has an exponent */

static struct unit fitting_unit(double value, const struct unit *units, size_t count)
{
    size_t i = 0;
    value = value == 0 ? 1 : value; /* which takes no prefix */
    while (i + 1 < count && fabs(value) < 0.9995 * units[i].size)
        i++;
    return units[i];
}

struct unit digits_unit(double value, enum quantity quantity)
{
    static const struct unit times[] = {{1, "s"}, {1e-3, "ms"}, {1e-6, "µs"}, {1e-9, "ns"}};
    static const struct unit rates[] = {{1e15, "P"}, {1e12, "T"}, {1e9, "G"},
                                        {1e6, "M"},  {1e3, "k"},  {1, ""}};
    static const struct unit energies[] = {{1e6, "MJ"},  {1e3, "kJ"},  {1, "J"},
                                           {1e-3, "mJ"}, {1e-6, "µJ"}, {1e-9, "nJ"}};
    static const struct unit sizes[] = {
        {1e12, "TB"}, {1e9, "GB"}, {1e6, "MB"}, {1e3, "kB"}, {1, "B"}};
    switch (quantity) {
    case QUANTITY_BYTES:
        return fitting_unit(value, sizes, SPEEDUP_COUNT(sizes));
    case QUANTITY_TIME:
        return fitting_unit(value, times, SPEEDUP_COUNT(times));
    case QUANTITY_RATE:
        return fitting_unit(value, rates, SPEEDUP_COUNT(rates));
    case QUANTITY_ENERGY:
        return fitting_unit(value, energies, SPEEDUP_COUNT(energies));
    default:
        return (struct unit){1, quantity == QUANTITY_POWER ? "W" : ""};
    }
}

/* Places are counted as decimals: 2 for hundredths, -3 for thousands. */
static int place_of(double value, int digits)
{
    /* The factor looks ahead to rounding: 9.996 to three digits is 10.0. */
    const double rounded = fabs(value) * (1 + pow(10, -digits) / 2);
    return value == 0 ? 0 : digits - 1 - (int)floor(log10(rounded));
}

static int coarser(int a, int b)
{
    return a < b ? a : b;
}

static int finer(int a, int b)
{
    return a > b ? a : b;
}

/* A plain number may be a count, whose every digit is true. */
static int usual_place(double value, enum quantity quantity)
{
    const int place = place_of(value, USUAL_DIGITS);
    return quantity == QUANTITY_PLAIN ? finer(place, 0) : place;
}

/* A deviation shows two digits, and the mean ends at the same place. */
static int place_with_deviation(double value, double deviation)
{
    const int wanted = place_of(deviation, 2);
    const int most = finer(place_of(value, MOST_DIGITS), 0);
    if (wanted <= most)
        return coarser(finer(wanted, place_of(value, 1)), most);
    const int first_digit = place_of(deviation, 1);
    return first_digit > most && first_digit <= most + 2 ? first_digit : most;
}

/* The value ends at the first digit of its margin. If that digit is a 1 or a 2, rounding there
 * would distort the margin, so one more is shown, unless that is more than usual. */
static int place_with_margin(double value, double margin)
{
    const int first = place_of(margin, 1);
    const bool is_small = margin * pow(10, first) < 3;
    const int place = is_small && first < place_of(value, USUAL_DIGITS) ? first + 1 : first;
    if (value == 0)
        return place;
    return coarser(finer(place, place_of(value, FEWEST_DIGITS)),
                   finer(place_of(value, MOST_DIGITS), 0));
}

/* Of the two sides of a lopsided interval, the nearer. 0 if there is none. */
static double margin_of(struct estimate estimate)
{
    const double below = estimate.value - estimate.low;
    const double above = estimate.high - estimate.value;
    return below > 0 && above > 0 ? fmin(below, above) : fmax(fmax(below, above), 0);
}

struct rounded {
    char text[32];
};

static struct rounded rounded_at(double number, int place, int digits_if_extreme)
{
    struct rounded rounded;
    const double step = pow(10, -place);
    if (digits_if_extreme > 0 || fabs(number) >= LARGEST_PLAIN)
        (void)snprintf(rounded.text, sizeof rounded.text, "%.*e",
                       (digits_if_extreme > 0 ? digits_if_extreme : FEWEST_DIGITS) - 1, number);
    else if (fabs(number) < step / 2) /* never "-0.0" */
        (void)snprintf(rounded.text, sizeof rounded.text, "%.*f", finer(place, 0), 0.0);
    else
        (void)snprintf(rounded.text, sizeof rounded.text, "%.*f", finer(place, 0),
                       place < 0 ? round(number / step) * step : number);
    return rounded;
}

/* A bound ends where the value does. One that is far larger has no more digits than the value, and
 * a positive one that is far smaller is not shown as 0. */
static struct rounded bound_of(double bound, double value, int place, int digits_if_extreme)
{
    const int digits = place - place_of(value, 1) + 1;
    if (fabs(bound) > 10 * fabs(value) && value != 0)
        place = place_of(bound, finer(digits, FEWEST_DIGITS));
    else if (bound > 0)
        place = finer(place, coarser(place_of(bound, 1), MOST_DECIMALS));
    return rounded_at(bound, coarser(place, MOST_DECIMALS), digits_if_extreme);
}

struct digits digits_of(struct estimate estimate, enum quantity quantity, enum spread spread)
{
    struct digits digits = {.text = DIGITS_NONE, .bounds = ""};
    if (!isfinite(estimate.value))
        return digits;
    const struct unit unit = digits_unit(estimate.value, quantity);
    const double value = estimate.value / unit.size;
    const double low = estimate.low / unit.size;
    const double high = estimate.high / unit.size;
    const bool has_bounds = spread != SPREAD_NONE && isfinite(low) && isfinite(high);
    const bool is_deviation = has_bounds && spread == SPREAD_DEVIATION;
    const double margin = has_bounds ? margin_of((struct estimate){value, low, high}) : 0;

    int place = quantity == QUANTITY_BYTES && unit.size == 1 ? 0 : usual_place(value, quantity);
    if (margin > 0)
        place = (is_deviation ? place_with_deviation : place_with_margin)(value, margin);
    int extreme = 0;
    if (place > MOST_DECIMALS || fabs(value) >= LARGEST_PLAIN)
        extreme = margin > 0 ? finer(coarser(place - place_of(value, 1) + 1, MOST_DIGITS), 1)
                             : USUAL_DIGITS;

    (void)snprintf(digits.text, sizeof digits.text, "%s%s%s%s%s",
                   rounded_at(value, place, extreme).text, is_deviation ? " ± " : "",
                   is_deviation ? rounded_at(margin, place, extreme ? FEWEST_DIGITS : 0).text : "",
                   *unit.symbol ? " " : "", unit.symbol);
    if (has_bounds && !is_deviation) {
        const struct rounded from = bound_of(low, value, place, extreme);
        const struct rounded to = bound_of(high, value, place, extreme);
        (void)snprintf(digits.bounds, sizeof digits.bounds, "[%s, %s]", from.text, to.text);
        (void)snprintf(digits.span, sizeof digits.span, "%s to %s%s%s", from.text, to.text,
                       *unit.symbol ? " " : "", unit.symbol);
    }
    return digits;
}

struct digits digits_label(double value, enum quantity quantity, bool is_short)
{
    /* A large ratio or count takes a prefix, as a rate does. */
    const bool has_unit = quantity != QUANTITY_PLAIN && quantity != QUANTITY_RATIO;
    const struct unit unit = digits_unit(value, has_unit ? quantity : QUANTITY_RATE);
    const double shown = value / unit.size;
    const int digits = is_short && fabs(shown) < 99.5 ? FEWEST_DIGITS : USUAL_DIGITS;
    const bool is_whole = fabs(shown) >= 99.5 && fabs(shown) < 1e6;
    struct digits label = {0};
    (void)snprintf(label.text, sizeof label.text, is_whole ? "%.*f%s%s" : "%.*g%s%s",
                   is_whole ? 0 : digits, shown, has_unit && *unit.symbol && !is_short ? " " : "",
                   unit.symbol);
    return label;
}
