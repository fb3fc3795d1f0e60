/* The arithmetic of losses, on made-up profiles. */
#include "support/unit.h"

#include "analysis/losses.h"

#include <string.h>

#define UNKNOWN                 \
    {                           \
        NAN, NAN, NAN, NAN, NAN \
    }
#define RUN(time, ...)                                           \
    {                                                            \
        .round = 1, .seconds = (time), .reason = "", __VA_ARGS__ \
    }
#define PROFILES(array) ((struct case_profiles){array, SPEEDUP_COUNT(array)})

static struct arena arena;

static struct losses compute(int processors, struct case_profiles own,
                             struct case_profiles reference, double work_ratio)
{
    const struct loss_sources sources = {processors, own, reference, .work_ratio = work_ratio};
    struct losses losses;
    struct speedup_error error;
    arena_free(&arena);
    assert_true(losses_compute(&sources, &arena, &losses, &error));
    return losses;
}

static void expect_near(double value, double expected)
{
    if (isnan(expected) ? !isnan(value) : !(fabs(value - expected) < 1e-4))
        fail_msg("%g instead of %g", value, expected);
}

static void expect_shares(const struct losses *losses, const double *expected)
{
    for (int i = 0; i < CPU_SHARE_COUNT; i++)
        expect_near(losses->shares[i].value, expected[i]);
}

#define EXPECT_SHARES(losses, ...) expect_shares(&(losses), (double[CPU_SHARE_COUNT]){__VA_ARGS__})

UNIT_TEST(what_the_reference_spent_too_is_useful)
{
    struct profile own[] = {RUN(25, .spent = {45, 16, 20, 1, 10})};
    struct profile reference[] = {RUN(36, .spent = {30, 4, 0, 2, 0}),
                                  RUN(46, .copies = 4, .spent = {40, 4, 0, 2, 0})};
    const struct losses losses = compute(4, PROFILES(own), PROFILES(reference), 1);
    EXPECT_SHARES(losses, 0.36, 0.12, 0.2, 0, 0.1, 0.1, 0.05, 0.07);
    assert_string_equal(losses.reason, "");
    expect_near(losses.shares[SHARE_USEFUL].low, NAN);
}

UNIT_TEST(contention_is_capped_by_copies_and_negative_only_if_the_work_shrank)
{
    static const double rows[][4] = {
        /* work, that of a copy; contention, extra work */
        {60, 90, 0.2, 0},  {60, 45, 0.05, 0.15}, {60, 30, 0, 0.2},
        {30, 50, -0.1, 0}, {30, 20, -0.1, 0},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(rows); i++) {
        struct profile own[] = {RUN(25, .spent = {rows[i][0]})};
        struct profile reference[] = {RUN(40, .spent = UNKNOWN),
                                      RUN(rows[i][1], .copies = 4, .spent = UNKNOWN)};
        const struct losses losses = compute(4, PROFILES(own), PROFILES(reference), 1);
        EXPECT_SHARES(losses, 0.4, 0, 0, 0, 0, rows[i][2], rows[i][3], 1 - rows[i][0] / 100);
    }
}

/* Each region's work grows by 20. Calls can explain 100 ns each, but not what the copies show. */
UNIT_TEST(growth_between_frequent_calls_is_overhead)
{
    static const double rows[][4] = {
        /* calls, the work of a copy; overhead, extra work */
        {1e6, 40, 0.001, 0.399},
        {1e8, 40, 0.1, 0.3},
        {1e9, 40, 0.2, 0.2},
        {1e9, 75, 0.05, 0},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(rows); i++) {
        struct site wide[] = {{SITE_REGION, "a", "", .spent = {40}, .runtime_calls = rows[i][0]},
                              {SITE_REGION, "b", "", .spent = {40}}};
        struct site alone[] = {{SITE_REGION, "a", "", .spent = {20}},
                               {SITE_REGION, "b", "", .spent = {20}}};
        struct profile own[] = {RUN(25, .spent = {80, 20}, .sites = wide, .site_count = 2)};
        struct profile reference[] = {RUN(40, .spent = {40}, .sites = alone, .site_count = 2),
                                      RUN(rows[i][1], .copies = 4, .spent = {rows[i][1]})};
        const struct losses losses = compute(4, PROFILES(own), PROFILES(reference), 1);
        EXPECT_SHARES(losses, 0.4, 0.2, 0, rows[i][2], 0, rows[i][1] / 100 - 0.4, rows[i][3], 0);
        expect_near(losses.sites.items[0].site.spent[ACTIVITY_OVERHEAD], 25 * rows[i][2]);
        expect_near(site_growth(&losses.sites.items[0]), 5 - 25 * rows[i][2]);
    }
}

/* Both regions grow by 20. In the copies only the first does, by more than enough for both. */
UNIT_TEST(contention_in_one_region_does_not_excuse_another)
{
    struct site wide[] = {{SITE_REGION, "a", "", .spent = {40}},
                          {SITE_REGION, "b", "", .spent = {40}}};
    struct site alone[] = {{SITE_REGION, "a", "", .spent = {20}},
                           {SITE_REGION, "b", "", .spent = {20}}};
    struct site copy[] = {{SITE_REGION, "a", "", .spent = {70}},
                          {SITE_REGION, "b", "", .spent = {21}}};
    struct profile own[] = {RUN(25, .spent = {80, 20}, .sites = wide, .site_count = 2)};
    struct profile reference[] = {
        RUN(40, .spent = {40}, .sites = alone, .site_count = 2),
        RUN(91, .copies = 4, .spent = {91}, .sites = copy, .site_count = 2)};
    const struct losses losses = compute(4, PROFILES(own), PROFILES(reference), 1);
    EXPECT_SHARES(losses, 0.4, 0.2, 0, 0, 0, 0.21, 0.19, 0);
    expect_near(losses.sites.items[0].extra_work, 0);
    expect_near(losses.sites.items[1].extra_work, 19.0 / 4);
}

UNIT_TEST(the_most_copies_up_to_the_processors_count_even_if_they_could_not_run)
{
    struct profile own[] = {RUN(10, .spent = {100})};
    struct profile reference[] = {RUN(40, .spent = {40}), RUN(45, .copies = 2, .spent = {45}),
                                  RUN(50, .copies = 8, .spent = {50}),
                                  RUN(90, .copies = 16, .spent = {90})};
    struct losses losses = compute(10, PROFILES(own), PROFILES(reference), 1);
    EXPECT_SHARES(losses, 0.4, 0, 0, 0, 0, 0.1, 0.5, 0);

    reference[2] = (struct profile){1, 8, .seconds = NAN, .reason = "too little memory"};
    losses = compute(10, PROFILES(own), PROFILES(reference), 1);
    EXPECT_SHARES(losses, 0.4, 0, 0, 0, 0, NAN, NAN, 0.6);
    assert_string_equal(losses.reason, "too little memory");

    own[0].spent[ACTIVITY_WORK] = 40.5;
    losses = compute(10, PROFILES(own), PROFILES(reference), 1);
    EXPECT_SHARES(losses, 0.4, 0, 0, 0, 0, 0.005, 0, 0.595);
    assert_string_equal(losses.reason, "");
}

UNIT_TEST(the_reference_is_scaled_to_the_same_steps_and_work)
{
    struct profile own[] = {RUN(25, .steps = 100, .spent = {90, 0, 10})};
    struct profile reference[] = {RUN(2, .steps = 10, .spent = {2}),
                                  RUN(4.2, .steps = 20, .copies = 4, .spent = {4.2})};
    const struct losses losses = compute(4, PROFILES(own), PROFILES(reference), 4);
    EXPECT_SHARES(losses, 0.8, 0, 0.1, 0, 0, 0.04, 0.06, 0);
}

UNIT_TEST(cpu_time_is_set_against_cpu_time)
{
    struct profile own[] = {RUN(25, .cpu_seconds = 30, .spent = UNKNOWN)};
    struct profile reference[] = {RUN(40, .cpu_seconds = 20, .spent = {40}),
                                  RUN(44, .copies = 4, .spent = {44})};
    struct losses losses = compute(4, PROFILES(own), PROFILES(reference), 1);
    EXPECT_SHARES(losses, 0.4, NAN, NAN, NAN, NAN, 0.04, 0.06, 0.5);
    assert_true(*losses.reason);

    own[0].cpu_seconds = NAN;
    losses = compute(4, PROFILES(own), PROFILES(reference), 1);
    EXPECT_SHARES(losses, 0.4, NAN, NAN, NAN, NAN, NAN, NAN, 0.6);
}

UNIT_TEST(without_a_reference_the_activities_stand)
{
    struct profile own[] = {RUN(25, .spent = {50, 10, 20, 5, 15})};
    const struct losses losses = compute(4, PROFILES(own), (struct case_profiles){0}, 1);
    EXPECT_SHARES(losses, NAN, 0.1, 0.2, 0.05, 0.15, NAN, NAN, 0.5);
    assert_non_null(strstr(losses.reason, "no run on one processor"));
}

/* With a constant time, a share is a plain mean, whose interval is Student's: 4.3027 s / √3. */
UNIT_TEST(intervals_come_from_the_rounds_that_both_sides_have)
{
    struct profile own[4];
    struct profile reference[3];
    for (int i = 0; i < 4; i++)
        own[i] = (struct profile){i + 1, .seconds = 25, .spent = {40, 0, 19 + i, i}, .reason = ""};
    for (int i = 0; i < 3; i++)
        reference[i] = (struct profile){3 - i, .seconds = 42, .spent = {40, 0, 0, 2}, .reason = ""};
    own[3].disturbance = 1;
    struct losses losses = compute(4, PROFILES(own), PROFILES(reference), 1);
    assert_int_equal(losses.rounds, 3);
    assert_int_equal(losses.flags, 0);
    expect_near(losses.shares[SHARE_IMBALANCE].value, 0.2);
    expect_near(losses.shares[SHARE_IMBALANCE].low, 0.2 - 0.024841);
    expect_near(losses.shares[SHARE_IMBALANCE].high, 0.2 + 0.024841);
    expect_near(losses.shares[SHARE_OVERHEAD].value, 0);
    expect_near(losses.shares[SHARE_OVERHEAD].low, 0);
    expect_near(losses.shares[SHARE_OVERHEAD].high, -0.01 + 0.024841);

    reference[1].disturbance = 0.1;
    losses = compute(4, PROFILES(own), PROFILES(reference), 1);
    assert_int_equal(losses.flags, FLAG_DISTURBED);
}

/* The samples' mean is 10, within 4.3027 / √3. */
UNIT_TEST(a_gpus_shares_are_of_the_time_without_instruments)
{
    struct profile own[] = {RUN(500, .kernel_seconds = 6, .copy_seconds = 1),
                            RUN(510, .kernel_seconds = 6, .copy_seconds = 1)};
    own[1].round = 2;
    struct loss_sources sources = {1, PROFILES(own), .plain = moments_of((double[]){9, 10, 11}, 3)};
    struct losses losses;
    struct speedup_error error;
    assert_true(losses_compute(&sources, &arena, &losses, &error));
    expect_near(losses.shares[SHARE_KERNELS].value, 0.6);
    expect_near(losses.shares[SHARE_KERNELS].high, 0.6 * 1.24841);
    expect_near(losses.shares[SHARE_NEITHER].value, 0.3);

    sources.plain = moments_of((double[]){6.9}, 1);
    assert_true(losses_compute(&sources, &arena, &losses, &error));
    expect_near(losses.shares[SHARE_KERNELS].value, 6.0 / 7);
    expect_near(losses.shares[SHARE_NEITHER].value, 0);
}

UNIT_TEST(one_stalled_run_is_left_out_but_a_wide_spread_is_not)
{
    static const double times[][5] = {{39, 41, 40, 40, 120}, {20, 30, 40, 50, 60}};
    for (size_t row = 0; row < SPEEDUP_COUNT(times); row++) {
        struct profile own[5];
        struct profile reference[5];
        for (int i = 0; i < 5; i++) {
            own[i] = (struct profile){i + 1, .seconds = 25, .reason = ""};
            reference[i] = (struct profile){i + 1, .seconds = times[row][i], .reason = ""};
        }
        const struct losses losses = compute(4, PROFILES(own), PROFILES(reference), 1);
        expect_near(losses.shares[SHARE_USEFUL].value, 0.4);
        assert_int_equal(losses.outliers, row == 0);
    }
}

UNIT_TEST(sites_are_means_over_the_rounds_with_the_worst_first)
{
    struct site first[] = {{SITE_REGION, "a", "a.c:1", 10, 4, .spent = {12, 0, 4}},
                           {SITE_REGION, "a", "a.c:2", 10, 4, .spent = {8, 0, 0, 24}}};
    struct site alone[] = {{SITE_REGION, "a", "a.c:1", 10, 8, .spent = {8}},
                           {SITE_REGION, "b", "", 1, 1, .spent = {1}}};
    struct profile own[] = {RUN(9, .sites = first, .site_count = 2),
                            RUN(9, .sites = first, .site_count = 1)};
    struct profile reference[] = {RUN(9, .sites = alone, .site_count = 2),
                                  RUN(9, .sites = alone, .site_count = 2)};
    own[1].round = reference[1].round = 2;
    const struct losses losses = compute(4, PROFILES(own), PROFILES(reference), 1);
    assert_int_equal(losses.sites.count, 2);
    assert_string_equal(losses.sites.items[0].site.source, "a.c:2");
    expect_near(losses.sites.items[0].site.calls, 5);
    expect_near(losses.sites.items[0].lost, 3);
    expect_near(site_growth(&losses.sites.items[0]), NAN);
    expect_near(losses.sites.items[1].lost, 2);
    expect_near(site_growth(&losses.sites.items[1]), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_the_reference_spent_too_is_useful),
        cmocka_unit_test(contention_is_capped_by_copies_and_negative_only_if_the_work_shrank),
        cmocka_unit_test(growth_between_frequent_calls_is_overhead),
        cmocka_unit_test(contention_in_one_region_does_not_excuse_another),
        cmocka_unit_test(the_most_copies_up_to_the_processors_count_even_if_they_could_not_run),
        cmocka_unit_test(the_reference_is_scaled_to_the_same_steps_and_work),
        cmocka_unit_test(cpu_time_is_set_against_cpu_time),
        cmocka_unit_test(without_a_reference_the_activities_stand),
        cmocka_unit_test(intervals_come_from_the_rounds_that_both_sides_have),
        cmocka_unit_test(a_gpus_shares_are_of_the_time_without_instruments),
        cmocka_unit_test(one_stalled_run_is_left_out_but_a_wide_spread_is_not),
        cmocka_unit_test(sites_are_means_over_the_rounds_with_the_worst_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
