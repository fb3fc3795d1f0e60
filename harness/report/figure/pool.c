/* Averages the cases that share a point or a cell. */
#include "report/figure/builder.h"

#include "base/size.h"

#include <math.h>

static struct estimate transformed(struct estimate estimate, double (*function)(double))
{
    return (struct estimate){function(estimate.value), function(estimate.low),
                             function(estimate.high)};
}

/* A deviation can reach below 0, and the pool's bound is then 0. */
static double log_of_bound(double bound)
{
    return bound < 0 ? -INFINITY : log(bound);
}

/* The cases are independent, so their errors add in squares. */
struct estimate pool_mean(const struct chart *chart, struct selection pool)
{
    const bool is_geometric = pool.count > 1 && chart->quantity == QUANTITY_RATIO;
    struct estimate sum = {0};
    for (size_t i = 0; i < pool.count; i++) {
        struct estimate one = measure_of(pool.items[i], chart->measure, chart->spread);
        one = is_geometric ? transformed(one, log_of_bound) : one;
        const double below = one.value - one.low;
        const double above = one.high - one.value;
        sum.value += one.value;
        sum.low = chart->spread == SPREAD_RANGE ? sum.low + below : hypot(sum.low, below);
        sum.high = chart->spread == SPREAD_RANGE ? sum.high + above : hypot(sum.high, above);
    }
    const double count = (double)pool.count;
    const struct estimate mean = {sum.value / count, (sum.value - sum.low) / count,
                                  (sum.value + sum.high) / count};
    return is_geometric ? transformed(mean, exp) : mean;
}

static bool count_problems(const struct chart_builder *builder, struct selection pool,
                           size_t *count)
{
    const struct dimensions *pooled = &builder->request->pool;
    struct dimensions by = {0};
    for (size_t i = 0; i < pooled->count; i++)
        if (!dimension_is_tuning(builder->experiment->schema, pooled->items[i]))
            dimensions_add(&by, pooled->items[i]);
    struct arena arena = {0};
    struct groups problems = {0};
    const bool ok = by.count == 0 || experiment_group(builder->experiment, &arena, pool, by,
                                                      &problems, builder->error);
    *count = problems.count;
    arena_free(&arena);
    return ok;
}

bool pool_count_problems(const struct chart_builder *builder, struct selection cases, size_t *most)
{
    struct groups places;
    *most = 0;
    if (!builder_group(builder, cases, dimensions_of(builder->request->x), &places))
        return false;
    for (size_t i = 0; i < places.count; i++) {
        size_t count = 0;
        if (!count_problems(builder, places.items[i], &count))
            return false;
        *most = larger(*most, count);
    }
    return true;
}

bool pool_drop_incomplete(const struct chart_builder *builder, size_t problems_wanted,
                          struct groups *pools)
{
    /* Along a result, such as a count of rows, the pool only says which cases share a figure. */
    if (column_is_output(builder->request->x))
        return true;
    size_t cases_wanted = 0;
    for (size_t i = 0; i < pools->count; i++)
        cases_wanted = larger(cases_wanted, pools->items[i].count);
    size_t kept = 0;
    for (size_t i = 0; i < pools->count; i++) {
        size_t problems = 0;
        if (!count_problems(builder, pools->items[i], &problems))
            return false;
        if (pools->items[i].count == cases_wanted && problems == problems_wanted)
            pools->items[kept++] = pools->items[i];
    }
    pools->count = kept;
    return true;
}
