/* Seeded simulations of a noisy machine, through the run's own statistics and stop rule. */
#include "support/unit.h"

#include "analysis/contrast.h"
#include "results/legacy.h"
#include "schedule/stop.h"

#include <math.h>
#include <stdlib.h>

enum { TRIALS = 2000, MOST_SAMPLES = 400 };

/* Relative deviations. A level lasts `level_samples` on average. */
struct machine_noise {
    double per_sample, per_process, per_level, level_samples;
};

static unsigned short dice[3];

static double normal(void)
{
    return sqrt(-2 * log(1 - erand48(dice))) * cos(2 * M_PI * erand48(dice));
}

/* A factor whose mean is 1. */
static double factor(double deviation)
{
    return deviation > 0 ? exp(deviation * normal() - deviation * deviation / 2) : 1;
}

static void reseed(void)
{
    dice[0] = dice[1] = dice[2] = 13;
}

static void draw(double *times, size_t count, double mean, struct machine_noise noise,
                 size_t samples_per_process)
{
    double level = factor(noise.per_level);
    double process = 1;
    for (size_t i = 0; i < count; i++) {
        if (noise.per_level > 0 && erand48(dice) * noise.level_samples < 1)
            level = factor(noise.per_level);
        if (i % samples_per_process == 0)
            process = factor(noise.per_process);
        times[i] = mean * level * process * factor(noise.per_sample);
    }
}

static bool holds(struct contrast ratio, double truth)
{
    const struct estimate interval = contrast_interval(ratio);
    return interval.low <= truth && truth <= interval.high;
}

enum layout { ONE_RUN, TWO_RUNS, PAIRS };

static const struct schema schema;

/* Of every sample of each side. It is NaN unless a test is WATCHED. */
static double disturbances[2] = {NAN, NAN};

static int watch(void **state)
{
    (void)state;
    disturbances[0] = disturbances[1] = 0;
    return 0;
}

static int stop_watching(void **state)
{
    (void)state;
    disturbances[0] = disturbances[1] = NAN;
    return 0;
}

#define WATCHED(test) cmocka_unit_test_setup_teardown(test, watch, stop_watching)

/* The summaries are valid until the next call. */
static void summarise(double times[2][MOST_SAMPLES], size_t count, struct summary summaries[2],
                      struct arena *arena)
{
    static double metrics[2][MOST_SAMPLES][MAX_METRICS];
    static struct sample samples[2][MOST_SAMPLES];
    static struct stored_case stored[2];
    struct speedup_error error;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < count; i++) {
            for (int column = 0; column < OWN_METRIC_COUNT; column++)
                metrics[side][i][column] = column == COLUMN_SECONDS ? times[side][i] : NAN;
            metrics[side][i][COLUMN_DISTURBANCE] = disturbances[side];
            samples[side][i] = (struct sample){.steps = 1,
                                               .started = (double)i,
                                               .repetition = (uint32_t)i + 1,
                                               .metrics = metrics[side][i]};
        }
        stored[side] = (struct stored_case){
            .status = STATUS_OK, .samples = samples[side], .sample_count = count};
        ASSERT_OK(summary_init(&summaries[side], arena, &schema, &stored[side], 1, &error), error);
    }
}

/* Of the second case over the first, as a report has it. */
static struct contrast speedup_of(double times[2][MOST_SAMPLES], size_t count, enum layout layout)
{
    struct summary summaries[2];
    struct arena arena = {0};
    struct speedup_error error;
    summarise(times, count, summaries, &arena);
    summaries[1].folder = layout != ONE_RUN;
    summaries[1].baseline = &summaries[0];
    if (layout == PAIRS)
        ASSERT_OK(contrast_pair(&summaries[1], &schema, &arena, &error), error);
    const struct contrast speedup = summary_speedup(&summaries[1], &summaries[0]);
    arena_free(&arena);
    return speedup;
}

/* The share of trials in which each kind of interval holds the true speedup. */
struct coverage {
    double in_one_run, between_runs, unbatched;
};

static void add_trial(struct coverage *shares, double times[2][MOST_SAMPLES], size_t count,
                      double truth)
{
    const struct moments sides[] = {moments_of(times[0], count), moments_of(times[1], count)};
    shares->unbatched += holds(contrast_of_means(&sides[0], &sides[1]), truth) / (double)TRIALS;
    struct summary summaries[2];
    struct arena arena = {0};
    summarise(times, count, summaries, &arena);
    shares->in_one_run += holds(summary_speedup(&summaries[1], summaries), truth) / (double)TRIALS;
    summaries[1].folder = 1;
    shares->between_runs +=
        holds(summary_speedup(&summaries[1], summaries), truth) / (double)TRIALS;
    arena_free(&arena);
}

static struct coverage coverage(struct machine_noise noise, size_t count,
                                size_t samples_per_process)
{
    struct coverage shares = {0};
    reseed();
    for (int trial = 0; trial < TRIALS; trial++) {
        double times[2][MOST_SAMPLES];
        draw(times[0], count, 3, noise, samples_per_process);
        draw(times[1], count, 1, noise, samples_per_process);
        add_trial(&shares, times, count, 3);
    }
    return shares;
}

static void require_coverage(const char *what, double share)
{
    print_message("%s: %.1f%%\n", what, 100 * share);
    REQUIRE(share >= 0.92 && share <= 0.98, "%s is covered in %g of trials", what, share);
}

UNIT_TEST(a_process_for_each_sample_covers_an_offset_per_process)
{
    const struct machine_noise noise = {.per_sample = 0.01, .per_process = 0.1};
    require_coverage("5 processes", coverage(noise, 5, 1).in_one_run);
    require_coverage("37 processes", coverage(noise, 37, 1).in_one_run);
    assert_true(coverage(noise, 5, 5).in_one_run < 0.5);
}

UNIT_TEST(batch_means_cover_levels_that_last_a_tenth_of_a_batch)
{
    const struct machine_noise noise = {0.02, 0, 0.2, MOST_SAMPLES / 100.0};
    const struct coverage shares = coverage(noise, MOST_SAMPLES, 1);
    require_coverage("levels", shares.in_one_run);
    require_coverage("levels, in two runs", shares.between_runs);
    assert_true(shares.unbatched < 0.7);
}

UNIT_TEST(levels_that_last_a_whole_batch_widen_the_interval)
{
    const struct machine_noise noise = {0.1, 0, 0.2, 8};
    assert_true(coverage(noise, 80, 1).in_one_run >= 0.92);
}

UNIT_TEST(only_a_persistent_series_is_widened)
{
    double alternating[20];
    double drifting[20];
    for (size_t i = 0; i < 20; i++) {
        alternating[i] = i / 2 % 2 ? 11 : 9;
        drifting[i] = i < 10 ? 9 : 11;
    }
    const double kept = pow(0.85, log2(10));
    assert_true(fabs(moments_of_series(alternating, 20, false).error - 1.0 / 3) < 1e-12);
    assert_true(fabs(moments_of_series(drifting, 20, false).error - sqrt(kept / (1 - kept))) <
                1e-12);
}

UNIT_TEST(one_slow_sample_does_not_hide_a_drift)
{
    double times[300];
    for (size_t i = 0; i < SPEEDUP_COUNT(times); i++)
        times[i] = i < 150 ? 9 : 11;
    times[70] = 1000;
    assert_true(legacy_drift_factor(times, SPEEDUP_COUNT(times)) > 3);
}

/* Both cases go from 9 to 11 halfway; or the second goes the other way. */
static double speedup_error(bool drifts_alike, enum layout layout)
{
    double times[2][MOST_SAMPLES];
    for (size_t i = 0; i < 20; i++) {
        times[0][i] = i < 10 ? 9 : 11;
        times[1][i] = drifts_alike ? times[0][i] : 20 - times[0][i];
    }
    return speedup_of(times, 20, layout).error;
}

UNIT_TEST(a_drift_that_both_sides_of_a_run_share_widens_no_speedup)
{
    const double plain = sqrt(2) / 30;
    assert_true(fabs(speedup_error(true, ONE_RUN) - plain) < 1e-12);
    assert_true(speedup_error(false, ONE_RUN) > 2 * plain);
    assert_true(speedup_error(true, TWO_RUNS) > 2 * plain);
}

/* A neighbour on the core makes a sample take 1.7 times as long. */
static void draw_delays(double *times, size_t count, double mean, double share)
{
    for (size_t i = 0; i < count; i++)
        times[i] = mean * factor(0.02) * (erand48(dice) < share ? 1.7 : 1);
}

/* Only the first case is ever delayed, in half of the samples on average. */
UNIT_TEST(a_load_that_lasts_a_whole_run_is_covered_by_its_delays)
{
    struct coverage shares = {0};
    reseed();
    for (int trial = 0; trial < TRIALS; trial++) {
        double times[2][MOST_SAMPLES];
        draw_delays(times[0], 150, 3, 0.5 + 0.12 * normal());
        draw_delays(times[1], 150, 1, 0);
        add_trial(&shares, times, 150, 3 * 1.35);
    }
    require_coverage("delays", shares.in_one_run);
    require_coverage("delays, in two runs", shares.between_runs);
    assert_true(shares.unbatched < 0.6);
}

UNIT_TEST(delayed_samples_count_as_sixteen)
{
    double times[80];
    double rates[80];
    for (size_t i = 0; i < 80; i++) {
        times[i] = i % 4 == 1 ? 18 : 10;
        rates[i] = 28 - times[i];
    }
    const double error = 8 * sqrt(0.25 * 0.75 / 16);
    assert_true(fabs(moments_of_series(times, 80, true).error - error) < 1e-12);
    assert_true(fabs(moments_of_series(rates, 80, true).error - error) < 1e-12);
    assert_true(moments_of_gaps(times, 80, true).error == 0);
}

UNIT_TEST(one_stall_widens_no_more_than_its_batch_shows)
{
    double times[400];
    for (size_t i = 0; i < 400; i++)
        times[i] = i == 70 ? 401 : 1;
    assert_true(fabs(moments_of_series(times, 400, false).error - 1) < 1e-12);
}

UNIT_TEST(noise_without_a_pile_is_not_taken_for_delays)
{
    reseed();
    for (int trial = 0; trial < 100; trial++) {
        double skewed[200];
        double uniform[200];
        for (size_t i = 0; i < 200; i++) {
            skewed[i] = factor(0.2);
            uniform[i] = erand48(dice);
        }
        assert_false(moments_of_series(skewed, 200, true).has_delays);
        assert_false(moments_of_series(uniform, 200, true).has_delays);
    }
}

UNIT_TEST(delays_that_both_sides_of_a_round_share_widen_no_speedup)
{
    double times[2][MOST_SAMPLES];
    for (size_t i = 0; i < 160; i++)
        times[0][i] = times[1][i] = i % 4 == 1 ? 18 : 10;
    assert_true(speedup_of(times, 160, ONE_RUN).error == 0);
    assert_true(speedup_of(times, 160, TWO_RUNS).error > 0.1);
}

UNIT_TEST(watched_samples_are_not_widened_for_drift)
{
    const double plain = sqrt(2) / 30;
    assert_true(fabs(speedup_error(false, ONE_RUN) - plain) < 1e-12);
    assert_true(fabs(speedup_error(false, TWO_RUNS) - sqrt(0.4) / 10) < 1e-12);
    assert_true(fabs(speedup_error(false, PAIRS) - log(11.0 / 9) / 3) < 1e-12);
}

UNIT_TEST(a_side_that_was_not_watched_keeps_its_widening)
{
    disturbances[0] = NAN;
    assert_true(speedup_error(false, TWO_RUNS) > 2 * sqrt(2) / 30);
    assert_true(speedup_error(false, PAIRS) > 2 * log(11.0 / 9) / 3);
}

/* Takes rounds as a run does, until the rule says to stop. */
static struct contrast run(double slowdown, double deviation, bool is_paired)
{
    const struct config config = {.repeats = 5, .max_repeats = 100, .precision = 2.5};
    struct stop_rule rule = {0};
    struct stop_state stop = {.span_seconds = SHORTEST_SPAN_SECONDS};
    double times[2][MOST_SAMPLES];
    stop_rule_add(&rule, &config, is_paired);
    for (;;) {
        times[0][stop.rounds] = factor(deviation);
        times[1][stop.rounds] = slowdown * factor(deviation);
        stop.rounds++;
        if (!stop_wants_look(&rule, &stop) && !stop_is_due(&rule, &stop))
            continue;
        const struct contrast speedup =
            speedup_of(times, (size_t)stop.rounds, is_paired ? PAIRS : TWO_RUNS);
        if (stop_wants_look(&rule, &stop))
            stop_take_look(&stop, contrast_is_precise(speedup, config.precision));
        if (stop_is_due(&rule, &stop))
            return speedup;
    }
}

/* The second case is slower by exactly the gate's limit. */
UNIT_TEST(stopping_on_precision_keeps_the_coverage_and_seldom_trips_the_gate)
{
    static const double deviations[] = {0.01, 0.03, 0.05, 0.08, 0.15};
    for (size_t i = 0; i < 2 * SPEEDUP_COUNT(deviations); i++) {
        int held = 0;
        int tripped = 0;
        reseed();
        for (int trial = 0; trial < TRIALS; trial++) {
            const struct contrast speedup = run(1.05, deviations[i / 2], i % 2);
            held += holds(speedup, 1 / 1.05);
            tripped += contrast_is_regression(speedup, 5, 1);
        }
        require_coverage(i % 2 ? "precision, in pairs" : "precision", (double)held / TRIALS);
        print_message("trips: %.1f%%\n", 100.0 * tripped / TRIALS);
        assert_true(tripped <= 0.05 * TRIALS);
    }
}

UNIT_TEST(a_slowdown_of_three_times_the_limit_trips_the_gate)
{
    int tripped = 0;
    reseed();
    for (int trial = 0; trial < TRIALS; trial++)
        tripped += contrast_is_regression(run(1.15, 0.08, true), 5, 1);
    assert_true(tripped >= 0.95 * TRIALS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_process_for_each_sample_covers_an_offset_per_process),
        cmocka_unit_test(batch_means_cover_levels_that_last_a_tenth_of_a_batch),
        cmocka_unit_test(levels_that_last_a_whole_batch_widen_the_interval),
        cmocka_unit_test(only_a_persistent_series_is_widened),
        cmocka_unit_test(one_slow_sample_does_not_hide_a_drift),
        cmocka_unit_test(a_drift_that_both_sides_of_a_run_share_widens_no_speedup),
        cmocka_unit_test(a_load_that_lasts_a_whole_run_is_covered_by_its_delays),
        cmocka_unit_test(delayed_samples_count_as_sixteen),
        cmocka_unit_test(one_stall_widens_no_more_than_its_batch_shows),
        cmocka_unit_test(noise_without_a_pile_is_not_taken_for_delays),
        cmocka_unit_test(delays_that_both_sides_of_a_round_share_widen_no_speedup),
        WATCHED(watched_samples_are_not_widened_for_drift),
        WATCHED(a_load_that_lasts_a_whole_run_is_covered_by_its_delays),
        WATCHED(a_side_that_was_not_watched_keeps_its_widening),
        WATCHED(a_process_for_each_sample_covers_an_offset_per_process),
        WATCHED(batch_means_cover_levels_that_last_a_tenth_of_a_batch),
        WATCHED(stopping_on_precision_keeps_the_coverage_and_seldom_trips_the_gate),
        cmocka_unit_test(stopping_on_precision_keeps_the_coverage_and_seldom_trips_the_gate),
        cmocka_unit_test(a_slowdown_of_three_times_the_limit_trips_the_gate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
