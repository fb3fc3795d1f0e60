#include "report/text/digits.h"

#include <math.h>

enum { USUAL_DIGITS = 3, MOST_DIGITS = 5, MOST_DECIMALS = 6 };

static struct unit fitting_unit(double value, const struct unit *units, size_t count)
{
    size_t i = 0;
    while (i + 1 < count && value != 0 && fabs(value) < 0.9995 * units[i].size)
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
    switch (quantity) {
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

static int decimals_for(double value, int digits)
{
    /* The factor looks ahead to rounding: 9.996 to three digits is 10.0. */
    const double rounded = fabs(value) * (1 + pow(10, -digits) / 2);
    const int decimals = value == 0 ? 0 : digits - 1 - (int)floor(log10(rounded));
    return decimals > 0 ? decimals : 0;
}

/* A deviation shows two digits, and the mean ends at the same place. */
static int decimals_with_deviation(double value, double deviation)
{
    const int wanted = decimals_for(deviation, 2);
    const int most = decimals_for(value, MOST_DIGITS);
    if (deviation == 0)
        return decimals_for(value, USUAL_DIGITS);
    if (wanted <= most)
        return wanted;
    const int first_digit = decimals_for(deviation, 1);
    return first_digit > most && first_digit <= most + 2 ? first_digit : most;
}

struct digits digits_of(struct estimate estimate, enum quantity quantity, enum spread spread)
{
    struct digits digits = {DIGITS_NONE, ""};
    if (!isfinite(estimate.value))
        return digits;
    const struct unit unit = digits_unit(estimate.value, quantity);
    const char *space = *unit.symbol ? " " : "";
    const double value = estimate.value / unit.size;
    const double low = estimate.low / unit.size;
    const double high = estimate.high / unit.size;
    const bool has_bounds = spread != SPREAD_NONE && isfinite(low) && isfinite(high);
    const bool is_deviation = has_bounds && spread == SPREAD_DEVIATION;

    int decimals = is_deviation ? decimals_with_deviation(value, high - value)
                                : decimals_for(value, USUAL_DIGITS);
    const bool is_extreme = decimals > MOST_DECIMALS || fabs(value) >= 1e12;
    if (is_extreme)
        decimals = USUAL_DIGITS - 1;
    char texts[4][24];
    const double numbers[] = {value, high - value, low, high};
    for (size_t i = 0; i < SPEEDUP_COUNT(numbers); i++) {
        const bool is_shown = i == 0 || (has_bounds && is_deviation == (i == 1));
        if (is_shown)
            (void)snprintf(texts[i], sizeof texts[i],
                           is_extreme || fabs(numbers[i]) >= 1e12 ? "%.*e" : "%.*f", decimals,
                           numbers[i]);
    }
    (void)snprintf(digits.text, sizeof digits.text, "%s%s%s%s%s", texts[0],
                   is_deviation ? " ± " : "", is_deviation ? texts[1] : "", space, unit.symbol);
    if (has_bounds && !is_deviation)
        (void)snprintf(digits.bounds, sizeof digits.bounds, "[%s, %s]", texts[2], texts[3]);
    return digits;
}
