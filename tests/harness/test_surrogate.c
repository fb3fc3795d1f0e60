/* The search's model, on seeded candidates. */
#include "support/unit.h"

#include "base/random.h"
#include "search/surrogate.h"

#include <math.h>

enum { DIMENSIONS = 4, LEVELS = 7, CANDIDATES = 600, OBSERVATIONS = 40, SEEDS = 20 };

struct landscape {
    float positions[CANDIDATES][DIMENSIONS];
    double costs[CANDIDATES];
};

/* A bowl around a point that the seed chooses. */
static void draw(struct landscape *landscape, uint64_t seed)
{
    struct random random = {seed};
    for (size_t i = 0; i < CANDIDATES; i++)
        for (size_t d = 0; d < DIMENSIONS; d++)
            landscape->positions[i][d] = (float)random_below(&random, LEVELS) / (LEVELS - 1);
    const float *centre = landscape->positions[CANDIDATES - 1];
    for (size_t i = 0; i < CANDIDATES; i++) {
        landscape->costs[i] = 1;
        for (size_t d = 0; d < DIMENSIONS; d++)
            landscape->costs[i] += pow(landscape->positions[i][d] - centre[d], 2);
    }
}

/* Observes the first candidates, when only `early` of all are known to the model. */
static void rate(const struct landscape *landscape, size_t early, float *ratings)
{
    struct surrogate surrogate;
    struct speedup_error error;
    ASSERT_OK(surrogate_open(&surrogate, DIMENSIONS, CANDIDATES, OBSERVATIONS, &error), error);
    while (surrogate.count < early)
        surrogate_add(&surrogate, landscape->positions[surrogate.count]);
    for (size_t i = 0; i < OBSERVATIONS; i++)
        ASSERT_OK(surrogate_observe(&surrogate, i, &error), error);
    for (size_t i = 0; i < OBSERVATIONS; i++)
        assert_int_equal(surrogate_learn(&surrogate, landscape->costs[i]), i);
    while (surrogate.count < CANDIDATES)
        surrogate_add(&surrogate, landscape->positions[surrogate.count]);
    surrogate_rate(&surrogate, ratings);
    surrogate_free(&surrogate);
}

static void assert_same_ratings(const float *a, const float *b)
{
    for (size_t i = 0; i < CANDIDATES; i++)
        REQUIRE(fabsf(a[i] - b[i]) < 1e-4F, "candidate %zu: %g and %g", i, a[i], b[i]);
}

UNIT_TEST(a_late_candidate_is_rated_as_an_early_one)
{
    static struct landscape landscape;
    float early[CANDIDATES];
    float late[CANDIDATES];
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        draw(&landscape, seed);
        rate(&landscape, CANDIDATES, early);
        rate(&landscape, OBSERVATIONS, late);
        assert_same_ratings(early, late);
    }
}

UNIT_TEST(only_the_order_of_costs_matters_and_a_failure_is_last)
{
    static struct landscape landscape;
    float plain[CANDIDATES];
    float stretched[CANDIDATES];
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        draw(&landscape, seed);
        for (size_t i = 0; i < CANDIDATES; i++)
            landscape.costs[i] = i % 9 == 0 ? 100 : round(1000 * landscape.costs[i]) / 1000;
        rate(&landscape, CANDIDATES, plain);
        for (size_t i = 0; i < CANDIDATES; i++)
            landscape.costs[i] = i % 9 == 0 ? INFINITY : -1 / pow(landscape.costs[i], 20);
        rate(&landscape, CANDIDATES, stretched);
        assert_same_ratings(plain, stretched);
    }
}

UNIT_TEST(its_favourite_is_among_the_best)
{
    static struct landscape landscape;
    float ratings[CANDIDATES];
    size_t better = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        draw(&landscape, seed);
        rate(&landscape, CANDIDATES, ratings);
        size_t favourite = OBSERVATIONS;
        for (size_t i = OBSERVATIONS; i < CANDIDATES; i++)
            favourite = ratings[i] > ratings[favourite] ? i : favourite;
        for (size_t i = 0; i < CANDIDATES; i++)
            better += landscape.costs[i] < landscape.costs[favourite];
    }
    assert_in_range(better / SEEDS, 0, CANDIDATES / 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_late_candidate_is_rated_as_an_early_one),
        cmocka_unit_test(only_the_order_of_costs_matters_and_a_failure_is_last),
        cmocka_unit_test(its_favourite_is_among_the_best),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
