#include "life/tuned/balance.h"

#include <math.h>

/* Moving the rows takes as long as a few generations, and speeds may change again. */
static const double WORTHWHILE_GAIN = 1.08;

/* In rows of vectors, which hold the margins too. */
static double speed_of(const struct life_share *share)
{
    return share->rows.vectors / fmax((double)share->busy_nanoseconds, 1);
}

static int clamp(double value, double least, double most)
{
    return (int)fmin(fmax(value, least), most);
}

bool life_balance(const struct life_problem *problem, const struct life_layout *layout,
                  struct life_share *shares)
{
    double speed = 0, vectors = 0, slowest = 0;
    int rows_left = 0, margins_left = 0;
    for (int band = 0; band < layout->bands; band++) {
        const struct life_share *share = &shares[band];
        speed += speed_of(share);
        vectors += share->rows.vectors;
        slowest = fmax(slowest, (double)share->busy_nanoseconds);
        rows_left += share->rows.owned;
        margins_left += share->rows.before + share->rows.after;
    }
    if (slowest < WORTHWHILE_GAIN * vectors / speed)
        return false;

    const double least = layout->round * problem->rule.radius;
    const double most = life_layout_most_rows(problem, layout);
    bool has_changed = false;
    int first = 0;
    for (int band = 0; band < layout->bands; band++) {
        struct life_share *share = &shares[band];
        const int margins = share->rows.before + share->rows.after;
        const int bands_after = layout->bands - 1 - band;
        const double fair = (rows_left + margins_left) * speed_of(share) / speed;
        const int rows = clamp(round(fair / layout->lanes) * layout->lanes - margins,
                               fmax(least, rows_left - bands_after * most),
                               fmin(most, rows_left - bands_after * least));
        speed -= speed_of(share);
        margins_left -= margins;
        rows_left -= rows;
        has_changed |= rows != share->rows.owned;
        share->rows = life_layout_rows(problem, layout, first, first + rows);
        first += rows;
    }
    return has_changed;
}
