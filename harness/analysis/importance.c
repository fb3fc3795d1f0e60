/* Which parameters mattered among the cases that a search tried.
 *
 * The cases' ranks are fitted as a sum of one effect for each parameter. A parameter's share is
 * what the fit loses without it, beyond what chance would give. Unlike the spread of its own means,
 * that is not misled when a search has moved several parameters together. */
#include "analysis/search_outcome.h"

#include <stdlib.h>

enum {
    MOST_LEVELS = 8, /* neighbouring values share a level, lest each case get its own effect */
    SWEEPS = 50,
    FEWEST_SPARE_CASES = 5, /* beyond the effects, to tell what chance would give */
};

struct factor {
    int dimension;
    size_t level_count;
    unsigned char *levels; /* of each case */
};

struct fit {
    struct factor factors[SPEEDUP_MAX_PARAMETERS];
    size_t factor_count, count;
    struct summary *copies; /* of the cases, so that an address gives a case's position */
    const struct summary **cases;
    double *ranks, *residuals;
};

/* A case that was stopped is known to be slow. Other failures say nothing about the objective. */
static bool rank_cases(const struct search_outcomes *search, struct selection tried,
                       struct arena *arena, struct fit *fit, struct speedup_error *error)
{
    double *costs = arena_array(arena, tried.count, sizeof *costs, error);
    fit->copies = arena_array(arena, tried.count, sizeof *fit->copies, error);
    fit->cases = arena_array(arena, tried.count, sizeof *fit->cases, error);
    fit->ranks = arena_array(arena, tried.count, sizeof *fit->ranks, error);
    fit->residuals = arena_array(arena, tried.count, sizeof *fit->residuals, error);
    if (!costs || !fit->copies || !fit->cases || !fit->ranks || !fit->residuals)
        return false;
    for (size_t i = 0; i < tried.count; i++) {
        costs[fit->count] = search_cost(search, tried.items[i]);
        fit->copies[fit->count] = *tried.items[i];
        fit->cases[i] = &fit->copies[i];
        if (isfinite(costs[fit->count]) || tried.items[i]->stored->status == STATUS_TIMEOUT)
            fit->count++;
    }
    for (size_t i = 0; i < fit->count; i++)
        for (size_t j = 0; j < fit->count; j++)
            fit->ranks[i] += (costs[i] > costs[j]) - (costs[i] < costs[j]);
    return true;
}

/* Gives each case a level of one parameter. */
static bool add_factor(const struct search_outcomes *search, int dimension, struct arena *arena,
                       struct fit *fit, struct speedup_error *error)
{
    struct groups values;
    unsigned char *levels = arena_array(arena, fit->count, sizeof *levels, error);
    if (!levels ||
        !experiment_group(search->experiment, arena, (struct selection){fit->cases, fit->count},
                          dimensions_of(dimension), &values, error))
        return false;
    const size_t level_count = values.count < MOST_LEVELS ? values.count : MOST_LEVELS;
    for (size_t i = 0; i < values.count; i++)
        for (size_t j = 0; j < values.items[i].count; j++)
            levels[values.items[i].items[j] - fit->copies] =
                (unsigned char)(i * level_count / values.count);
    if (level_count > 1)
        fit->factors[fit->factor_count++] = (struct factor){dimension, level_count, levels};
    return true;
}

static void remove_effect(const struct factor *factor, double *residuals, size_t count)
{
    double sums[MOST_LEVELS] = {0};
    double sizes[MOST_LEVELS] = {0};
    for (size_t i = 0; i < count; i++) {
        sums[factor->levels[i]] += residuals[i];
        sizes[factor->levels[i]]++;
    }
    for (size_t i = 0; i < count; i++)
        residuals[i] -= sums[factor->levels[i]] / sizes[factor->levels[i]];
}

static double sum_of_squares(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] * values[i];
    return sum;
}

/* Least squares by backfitting. `left_out` may be NULL. */
static double unexplained(const struct fit *fit, const struct factor *left_out)
{
    for (size_t i = 0; i < fit->count; i++)
        fit->residuals[i] = fit->ranks[i];
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (const struct factor *each = fit->factors; each < fit->factors + fit->factor_count;
             each++)
            if (each != left_out)
                remove_effect(each, fit->residuals, fit->count);
    return sum_of_squares(fit->residuals, fit->count);
}

static int compare_shares(const void *left, const void *right)
{
    const struct importance *a = left;
    const struct importance *b = right;
    return a->share != b->share ? (a->share < b->share) - (a->share > b->share)
                                : a->parameter - b->parameter;
}

/* Returns how many shares there are. */
static size_t find_shares(const struct fit *fit, struct importance *found)
{
    size_t effects = 1;
    for (size_t i = 0; i < fit->factor_count; i++)
        effects += fit->factors[i].level_count - 1;
    const double total = sum_of_squares(fit->ranks, fit->count);
    if (fit->count < effects + FEWEST_SPARE_CASES || total == 0)
        return 0;
    const double rest = unexplained(fit, NULL);
    const double by_chance = rest / (double)(fit->count - effects);
    for (size_t i = 0; i < fit->factor_count; i++) {
        const struct factor *each = &fit->factors[i];
        const double lost =
            unexplained(fit, each) - rest - by_chance * (double)(each->level_count - 1);
        found[i] = (struct importance){each->dimension, fmax(0, lost / total)};
    }
    qsort(found, fit->factor_count, sizeof *found, compare_shares);
    return fit->factor_count;
}

bool search_importances(const struct search_outcomes *search, const struct search_outcome *outcome,
                        struct dimensions parameters,
                        struct importance found[SPEEDUP_MAX_PARAMETERS], size_t *count,
                        struct speedup_error *error)
{
    struct arena arena = {0};
    struct fit fit = {0};
    bool ok = rank_cases(search, outcome->tried, &arena, &fit, error);
    for (size_t i = 0; ok && i < parameters.count; i++)
        ok = add_factor(search, parameters.items[i], &arena, &fit, error);
    *count = ok ? find_shares(&fit, found) : 0;
    arena_free(&arena);
    return ok;
}
