#include "analysis/growth.h"

/* A call to the runtime can cost the work around it this much, which no clock inside it sees: an
 * atomic on a line that another core holds keeps that work from overlapping. */
static const double disruption_seconds = 100e-9;

/* How much of a region's growth its calls can explain. */
static double disruption_limit(const struct site_loss *loss)
{
    const double growth = site_growth(loss);
    const double limit = isnan(growth) ? loss->site.spent[ACTIVITY_WORK] : growth;
    return fmax(0, fmin(fmax(0, loss->site.runtime_calls) * disruption_seconds, limit));
}

static struct growth_excess excess_of(double growth, double slowdown, double disruption)
{
    const double excess = fmax(0, growth - fmax(0, slowdown));
    return (struct growth_excess){fmin(excess, disruption), fmax(0, excess - disruption)};
}

static void book_overhead(struct site_loss *loss, double seconds)
{
    if (seconds == 0)
        return;
    loss->site.spent[ACTIVITY_WORK] -= seconds;
    loss->site.spent[ACTIVITY_OVERHEAD] += seconds;
    loss->lost += isnan(site_growth(loss)) ? seconds : 0;
}

struct growth_excess growth_divide(double growth, double slowdown, struct site_losses sites)
{
    struct growth_excess sum = {0};
    double pooled_limit = 0;
    for (struct site_loss *loss = sites.items; loss < sites.items + sites.count; loss++) {
        const double own_growth = site_growth(loss);
        const double own_slowdown = loss->work_in_copies - loss->reference[ACTIVITY_WORK];
        if (isnan(own_growth + own_slowdown)) {
            pooled_limit += disruption_limit(loss);
            continue;
        }
        const struct growth_excess own =
            excess_of(own_growth, own_slowdown, disruption_limit(loss));
        book_overhead(loss, own.overhead);
        loss->extra_work = own.extra_work;
        sum.overhead += own.overhead;
        sum.extra_work += own.extra_work;
        growth -= own_growth;
        slowdown -= own_slowdown;
    }

    /* All other work is judged together. */
    const struct growth_excess rest = excess_of(growth, slowdown, pooled_limit);
    for (struct site_loss *loss = sites.items;
         rest.overhead > 0 && loss < sites.items + sites.count; loss++)
        if (isnan(loss->extra_work))
            book_overhead(loss, rest.overhead * disruption_limit(loss) / pooled_limit);
    return (struct growth_excess){sum.overhead + rest.overhead, sum.extra_work + rest.extra_work};
}
