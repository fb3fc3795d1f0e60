/* The statistics against tabulated values, and against simulations whose truth is known. */
#include "support/unit.h"

#include "analysis/contrast.h"

#include <math.h>

enum { SAMPLES = 5, TRIALS = 20000 };

static void expect_near(double value, double expected)
{
    REQUIRE(fabs(value - expected) <= 1e-6 * fabs(expected), "%.9g is not %.9g", value, expected);
}

UNIT_TEST(students_t_matches_its_tables)
{
    expect_near(student_critical(1), 12.706205);
    expect_near(student_critical(2), 4.3026527);
    expect_near(student_critical(4), 2.7764451);
    expect_near(student_critical(30), 2.0422725);
    expect_near(student_critical(1e6), 1.9599664);
    expect_near(student_tail(0, 7), 0.5);
    expect_near(student_tail(-1, 1), 0.75);
    expect_near(student_tail(100, 2), 0.5 - 50 / sqrt(10002));
    assert_true(student_tail(INFINITY, 4) == 0);
}

UNIT_TEST(moments_and_median)
{
    double values[] = {9, 2, 4, 4, 5, 7, 4, 5};
    const struct moments moments = moments_of(values, SPEEDUP_COUNT(values));
    expect_near(moments.mean, 5);
    expect_near(moments.deviation, sqrt(32.0 / 7));
    assert_true(moments.minimum == 2 && moments.maximum == 9);
    expect_near(median_of(values, SPEEDUP_COUNT(values)), 4.5);
    assert_true(moments_of((double[]){0.1, 0.1, 0.1}, 3).deviation == 0);
}

UNIT_TEST(one_sample_gives_a_ratio_but_no_interval)
{
    const struct moments one = moments_of((double[]){4}, 1);
    const struct moments two = moments_of((double[]){1, 3}, 2);
    const struct contrast ratio = contrast_of_means(&one, &two);
    expect_near(ratio.value, 2);
    assert_true(isnan(contrast_interval(ratio).low) && isnan(contrast_interval(ratio).high));
    assert_true(isnan(contrast_p_worse(ratio, 0)));
}

struct noise {
    double size;
    bool is_log_normal;
};

/* Five timings whose true mean is `mean`. */
static struct moments draw(unsigned short state[3], double mean, struct noise noise)
{
    double values[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        const double radius = sqrt(-2 * log(1 - erand48(state)));
        const double offset = noise.size * radius * cos(2 * M_PI * erand48(state));
        values[i] =
            mean * (noise.is_log_normal ? exp(offset - noise.size * noise.size / 2) : 1 + offset);
    }
    return moments_of(values, SAMPLES);
}

static double coverage(double speedup, struct noise baseline_noise, struct noise noise)
{
    unsigned short state[3] = {1, 2, 3};
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const struct moments baseline = draw(state, speedup, baseline_noise);
        const struct moments contender = draw(state, 1, noise);
        const struct estimate ratio = contrast_interval(contrast_of_means(&baseline, &contender));
        covered += ratio.low <= speedup && speedup <= ratio.high;
    }
    return (double)covered / TRIALS;
}

UNIT_TEST(the_interval_covers_the_true_speedup_at_five_samples)
{
    static const struct noise pairs[][2] = {
        {{0.05, false}, {0.05, false}}, {{0.01, false}, {0.15, false}},
        {{0.05, true}, {0.05, true}},   {{0.02, true}, {0.25, true}},
        {{0.5, true}, {0.5, true}},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(pairs); i++) {
        const double share = coverage(7.5, pairs[i][0], pairs[i][1]);
        REQUIRE(share >= 0.93 && share <= 0.98, "noise %zu is covered in %g of trials", i, share);
    }
}

UNIT_TEST(identical_implementations_are_seldom_told_apart)
{
    for (int is_log_normal = 0; is_log_normal <= 1; is_log_normal++) {
        const struct noise noise = {0.1, is_log_normal};
        assert_true(1 - coverage(1, noise, noise) <= 0.07);
    }
}

/* The share of comparisons of 100 cases that trip the gate, if one case is `factor` slower. */
static double trips(double factor, double percent, struct noise noise)
{
    enum { CASES = 100, COMPARISONS = 1000 };
    unsigned short state[3] = {4, 5, 6};
    int tripped = 0;
    for (int trial = 0; trial < COMPARISONS; trial++) {
        bool is_slower = false;
        for (int i = 0; i < CASES; i++) {
            const struct moments before = draw(state, 1, noise);
            const struct moments after = draw(state, i ? 1 : factor, noise);
            is_slower |= contrast_is_regression(contrast_of_means(&before, &after), percent, CASES);
        }
        tripped += is_slower;
    }
    return (double)tripped / COMPARISONS;
}

UNIT_TEST(the_gate_passes_unchanged_cases_and_finds_a_slow_one)
{
    assert_true(trips(1, 0, (struct noise){0.05, false}) <= 0.05);
    assert_true(trips(1, 0, (struct noise){0.3, true}) <= 0.05);
    assert_true(trips(1.3, 5, (struct noise){0.02, true}) >= 0.99);
    assert_true(trips(1.3, 40, (struct noise){0.02, true}) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(students_t_matches_its_tables),
        cmocka_unit_test(moments_and_median),
        cmocka_unit_test(one_sample_gives_a_ratio_but_no_interval),
        cmocka_unit_test(the_interval_covers_the_true_speedup_at_five_samples),
        cmocka_unit_test(identical_implementations_are_seldom_told_apart),
        cmocka_unit_test(the_gate_passes_unchanged_cases_and_finds_a_slow_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
