/* The statistics against tabulated values, and against simulations whose truth is known. */
#include "support/unit.h"

#include "analysis/contrast.h"
#include "analysis/join.h"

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

enum { ROUNDS = 40 };

/* A case of one step, with the same values as its time and as its CPU time. */
static struct summary summary_of(struct arena *arena, const double *values, size_t count)
{
    static const struct schema schema;
    struct speedup_error error;
    struct stored_case *stored = arena_array(arena, 1, sizeof *stored, &error);
    struct sample *samples = arena_array(arena, count, sizeof *samples, &error);
    double(*metrics)[OWN_METRIC_COUNT] = arena_array(arena, count, sizeof *metrics, &error);
    ASSERT_OK(stored && samples && metrics, error);
    for (size_t i = 0; i < count; i++) {
        metrics[i][COLUMN_SECONDS] = metrics[i][COLUMN_CPU_SECONDS] = values[i];
        samples[i] = (struct sample){metrics[i], .started = (double)i, .steps = 1,
                                     .repetition = (uint32_t)i + 1};
    }
    *stored = (struct stored_case){.status = STATUS_OK, .samples = samples, .sample_count = count};
    struct summary summary;
    ASSERT_OK(summary_init(&summary, arena, &schema, stored, 1, &error), error);
    return summary;
}

static void expect_gains_alike(const struct summary *summary, const struct summary *baseline)
{
    const struct contrast speedup = summary_speedup(summary, baseline);
    const struct contrast gain =
        contrast_gain(summary, baseline, COLUMN_CPU_SECONDS, SPEEDUP_LOWER);
    assert_true(speedup.error > 0 && gain.error == speedup.error && gain.value == speedup.value);
    expect_near(contrast_gain(summary, baseline, COLUMN_CPU_SECONDS, SPEEDUP_HIGHER).value,
                1 / speedup.value);
}

UNIT_TEST(a_metric_is_contrasted_as_the_time_is)
{
    double values[2][ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        values[0][i] = 20 + (double)i; /* a drift that both share */
        values[1][i] = values[0][i] / 2 + (double)(i % 3) / 10;
    }
    struct arena arena = {0};
    struct speedup_error error;
    const struct summary before = summary_of(&arena, values[0], ROUNDS);
    struct summary after = summary_of(&arena, values[1], ROUNDS);
    expect_gains_alike(&after, &before);
    after.folder = 1;
    expect_gains_alike(&after, &before);
    const double independent = summary_speedup(&after, &before).error;
    after.baseline = &before;
    ASSERT_OK(contrast_pair(&after, &(struct schema){0}, &arena, &error), error);
    expect_gains_alike(&after, &before);
    assert_true(summary_speedup(&after, &before).error < independent / 10);
    arena_free(&arena);
}

UNIT_TEST(values_that_are_not_all_positive_are_judged_by_their_difference)
{
    struct arena arena = {0};
    const struct summary before = summary_of(&arena, (double[]){-10.1, -10, -9.9}, 3);
    const struct summary after = summary_of(&arena, (double[]){-8.1, -8, -7.9}, 3);
    struct contrast change = contrast_of(&after, &before, COLUMN_CPU_SECONDS, SPEEDUP_LOWER);
    assert_true(change.is_difference);
    expect_near(contrast_interval(change).high, 2 + 2.7764451 * 0.1 * sqrt(2.0 / 3));
    expect_near(contrast_p_worse(change, 20), 0.5);
    assert_int_equal(contrast_verdict(change), VERDICT_WORSE);
    change.better = SPEEDUP_HIGHER;
    assert_int_equal(contrast_verdict(change), VERDICT_BETTER);
    change.better = SPEEDUP_BY_UNIT;
    assert_int_equal(contrast_verdict(change), VERDICT_HIGHER);
    assert_true(isnan(contrast_p_worse(change, 0)));
    arena_free(&arena);
}

UNIT_TEST(experiments_join_by_name_and_then_as_the_only_one_left)
{
    struct join_entry entries[] = {
        {"a", "w", .side = 0}, {"b", "w", .side = 0}, {"c", "v", .side = 0}, {"x", "w", .side = 1},
        {"a", "w", .side = 1}, {"c", "u", .side = 1}, {"y", "w", .side = 2},
    };
    static const size_t groups[] = {0, 1, 2, 1, 0, 3, 4};
    assert_int_equal(join_experiments(entries, SPEEDUP_COUNT(entries)), 5);
    for (size_t i = 0; i < SPEEDUP_COUNT(entries); i++)
        assert_int_equal(entries[i].group, groups[i]);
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
        cmocka_unit_test(a_metric_is_contrasted_as_the_time_is),
        cmocka_unit_test(values_that_are_not_all_positive_are_judged_by_their_difference),
        cmocka_unit_test(experiments_join_by_name_and_then_as_the_only_one_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
