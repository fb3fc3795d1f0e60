/* Seeded simulations of claims whose true values are known. */
#include "support/unit.h"

#include "analysis/verdict.h"

#include <stdlib.h>

enum { TRIALS = 2000, SAMPLES = 5 };

static unsigned short dice[3] = {13, 13, 13};

static double normal(void)
{
    return sqrt(-2 * log(1 - erand48(dice))) * cos(2 * M_PI * erand48(dice));
}

static struct moments measure(double mean)
{
    double values[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++)
        values[i] = mean * (1 + 0.05 * normal());
    return moments_of(values, SAMPLES);
}

struct shares {
    double of[CLAIM_VERDICT_COUNT];
};

/* The first case has a speedup of `first`, and the others of `rest`, all over one baseline. */
static struct shares simulate(size_t count, double first, double rest, double at_least,
                              double at_most)
{
    struct shares shares = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        const struct moments baseline = measure(1);
        struct judgement judgement = judgement_of(at_least, at_most);
        for (size_t i = 0; i < count; i++) {
            const struct moments own = measure(1 / (i == 0 ? first : rest));
            judgement_add(&judgement, (struct judged_value){contrast_of_means(&baseline, &own), 1,
                                                            .may_rise = 1});
        }
        shares.of[judgement_verdict(&judgement)] += 1.0 / TRIALS;
    }
    return shares;
}

static void a_claim_at_its_bound_is_seldom_decided(void **state)
{
    (void)state;
    const struct shares all[] = {
        simulate(1, 2, 2, 2, INFINITY),   simulate(1, 2, 2, -INFINITY, 2),
        simulate(100, 2, 2, 2, INFINITY), simulate(100, 2, 2, -INFINITY, 2),
        simulate(100, 2, 4, 2, INFINITY), simulate(100, 2, 3, 2, 3),
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(all); i++) {
        print_message("holds %.4f, fails %.4f\n", all[i].of[CLAIM_HOLDS], all[i].of[CLAIM_FAILS]);
        assert_true(all[i].of[CLAIM_HOLDS] <= 0.05);
        assert_true(all[i].of[CLAIM_FAILS] <= 0.05);
    }
}

static void a_clear_claim_is_decided(void **state)
{
    (void)state;
    assert_true(simulate(100, 3, 3, 2, INFINITY).of[CLAIM_HOLDS] > 0.99);
    assert_true(simulate(100, 1.3, 3, 2, INFINITY).of[CLAIM_FAILS] > 0.95);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_claim_at_its_bound_is_seldom_decided),
        cmocka_unit_test(a_clear_claim_is_decided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
