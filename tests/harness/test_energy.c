/* RAPL on described trees, and the arithmetic from a counter's ticks to the power of a run. */
#include "machine/meter.h"
#include "runner/meters/energy_loop.h"
#include "support/dice.h"
#include "support/scratch.h"

#include <inttypes.h>
#include <math.h>
#include <sys/stat.h>

#define MILLISECONDS INT64_C(1000000)

static struct arena arena;
static struct speedup_error error;

static void write_text(const char *zone, const char *name, const char *text)
{
    ASSERT_OK(folder_create(zone, &error), error);
    write_file(path_join(&arena, zone, name, &error), text, strlen(text));
}

static void write_count(const char *zone, const char *name, uint64_t count)
{
    write_text(zone, name, arena_format(&arena, &error, "%" PRIu64 "\n", count));
}

static void write_zone(const char *zone, const char *name, uint64_t range, uint64_t count)
{
    write_text(zone, "name", name);
    write_count(zone, "max_energy_range_uj", range);
    write_count(zone, "energy_uj", count);
}

static void only_packages_count_and_each_once(void **state)
{
    (void)state;
    static const char *const zones[][2] = {
        {"two/intel-rapl:0", "package-0\n"}, {"two/intel-rapl:1", "package-1\n"},
        {"two/intel-rapl:0:0", "core\n"},    {"two/intel-rapl:0:1", "dram\n"},
        {"two/intel-rapl:2", "psys\n"},      {"two/intel-rapl-mmio:0", "package-0\n"},
    };
    struct rapl rapl;
    double joules = 0;
    write_text("two/intel-rapl", "enabled", "1\n");
    for (size_t i = 0; i < SPEEDUP_COUNT(zones); i++)
        write_zone(zones[i][0], zones[i][1], 262143328850, 5000000);
    ASSERT_OK(rapl_open(&arena, "two", &rapl, &error), error);
    for (size_t i = 0; i < SPEEDUP_COUNT(zones); i++)
        write_count(zones[i][0], "energy_uj", 5000000 + (UINT64_C(1000000) << i));
    ASSERT_OK(rapl_read(&rapl, &joules, &error), error);
    assert_true(joules == 1 + 2);
}

static void packages_wrap_each_at_its_own_range(void **state)
{
    (void)state;
    static const char *const zones[] = {"wrap/intel-rapl:0", "wrap/intel-rapl:1",
                                        "wrap/intel-rapl:a"};
    struct dice dice = {.seed = 1};
    uint64_t ranges[SPEEDUP_COUNT(zones)];
    uint64_t counts[SPEEDUP_COUNT(zones)];
    for (size_t i = 0; i < SPEEDUP_COUNT(zones); i++) {
        ranges[i] = (uint64_t)roll(&dice, 1000, 300000) * 1000000;
        counts[i] = ranges[i] - 1;
        write_zone(zones[i], "package-0-die-1\n", ranges[i], counts[i]);
    }
    struct rapl rapl;
    uint64_t total = 0;
    ASSERT_OK(rapl_open(&arena, "wrap", &rapl, &error), error);
    for (int reading = 0; reading < 60; reading++) {
        for (size_t i = 0; i < SPEEDUP_COUNT(zones); i++) {
            const uint64_t used = ranges[i] / 1000 * (uint64_t)roll(&dice, 0, 999);
            total += used;
            counts[i] = (counts[i] + used) % ranges[i];
            write_count(zones[i], "energy_uj", counts[i]);
        }
        double joules = 0;
        ASSERT_OK(rapl_read(&rapl, &joules, &error), error);
        assert_true(joules == (double)total / 1e6);
    }
}

/* Two packages of four dies. A shared counter moves a little between the readings of two dies. */
static void dies_add_up_unless_they_show_one_counter(void **state)
{
    (void)state;
    enum { DIES = 4, ZONES = 2 * DIES };
    const uint64_t range = 65532610987;
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct dice dice = {.seed = seed};
        const bool is_shared = seed % 2;
        const char *folder = arena_format(&arena, &error, "dies%" PRIu64, seed);
        struct rapl rapl;
        const int readings = roll(&dice, 2, 6);
        const uint64_t used = (uint64_t)roll(&dice, 1, 100) * 1000000;
        const uint64_t start = range - (uint64_t)roll(&dice, 0, 3) * used;
        double joules = 0;
        for (int reading = 0; reading <= readings; reading++) {
            for (uint64_t i = 0; i < ZONES; i++)
                write_zone(
                    arena_format(&arena, &error, "%s/intel-rapl:%" PRIu64, folder, i),
                    arena_format(&arena, &error, "package-%" PRIu64 "-die-%" PRIu64 "\n", i / DIES,
                                 i % DIES),
                    range,
                    (start + i * (is_shared ? 1000 : range / 16) + (uint64_t)reading * used) %
                        range);
            assert_true(reading == 0 ? rapl_open(&arena, folder, &rapl, &error)
                                     : rapl_read(&rapl, &joules, &error));
        }
        assert_true(joules == (is_shared ? 2 : ZONES) * readings * (double)used / 1e6);
    }
}

static void one_bad_package_is_a_reason(void **state)
{
    (void)state;
    static const char *const faults[][2] = {
        {"", "does not hold a count"},
        {"-1\n", "does not hold a count"},
        {"101\n", "beyond its range of 100"},
    };
    struct rapl rapl;
    assert_false(rapl_open(&arena, "bad", &rapl, &error));
    ASSERT_CONTAINS(error.message, "no RAPL counters in bad");
    write_zone("bad/intel-rapl:0", "package-0\n", 100, 1);
    write_zone("bad/intel-rapl:1", "package-1\n", 100, 1);
    if (geteuid() != 0) {
        assert_int_equal(chmod("bad/intel-rapl:1/energy_uj", 0), 0);
        assert_false(rapl_open(&arena, "bad", &rapl, &error));
        ASSERT_CONTAINS(error.message, "may not read bad/intel-rapl:1/energy_uj");
        assert_int_equal(remove("bad/intel-rapl:1/energy_uj"), 0);
    }
    for (size_t i = 0; i < SPEEDUP_COUNT(faults); i++) {
        write_text("bad/intel-rapl:1", "energy_uj", faults[i][0]);
        assert_false(rapl_open(&arena, "bad", &rapl, &error));
        ASSERT_CONTAINS(error.message, "bad/intel-rapl:1/energy_uj");
        ASSERT_CONTAINS(error.message, faults[i][1]);
    }
}

/* Idle at 100 W, and at 500 W from 1 s to 4 s. */
static double joules_until(int64_t time)
{
    const double seconds = (double)time / 1e9;
    return 100 * seconds + 400 * fmin(fmax(seconds - 1, 0), 3);
}

static void power_is_found_between_coarse_ticks(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct dice dice = {.seed = seed};
        struct energy_trace trace = {0};
        const int64_t tick = (one_in(&dice, 4) ? 1 : 100) * MILLISECONDS;
        const int64_t phase = roll(&dice, 0, 99) * MILLISECONDS;
        for (int64_t now = 0; now < 4300 * MILLISECONDS; now += roll(&dice, 20, 26) * MILLISECONDS)
            ASSERT_OK(
                energy_trace_add(&trace, now, joules_until(now - (now + phase) % tick), &error),
                error);
        double watts = 0;
        const struct period counted = {2000 * MILLISECONDS, 4000 * MILLISECONDS};
        ASSERT_OK(energy_trace_watts(&trace, counted, &watts, &error), error);
        assert_true(fabs(watts / 500 - 1) < 0.025);
        energy_trace_free(&trace);
    }
}

static void a_counter_that_stands_or_falls_gives_no_power(void **state)
{
    (void)state;
    struct energy_trace trace = {0};
    double watts = 0;
    for (int64_t now = 0; now < 100; now++)
        ASSERT_OK(energy_trace_add(&trace, now * MILLISECONDS, 7, &error), error);
    assert_false(energy_trace_watts(&trace, (struct period){1, 50 * MILLISECONDS}, &watts, &error));
    ASSERT_CONTAINS(error.message, "stood still");
    assert_false(energy_trace_add(&trace, 100 * MILLISECONDS, 6, &error));
    ASSERT_CONTAINS(error.message, "backwards");
    energy_trace_free(&trace);
}

static void gaps_between_runs_are_taken_out(void **state)
{
    (void)state;
    struct energy_loop loop = {.runs = {{0, 2000 * MILLISECONDS}, 100, .run_seconds = 0.5}};
    double watts = 0;
    assert_true(energy_loop_needs_resets(&loop));
    ASSERT_OK(energy_loop_run_watts(&loop, 0.25 * 600 + 0.75 * 200, 200, &watts, &error), error);
    assert_true(watts == 600);
    assert_false(energy_loop_run_watts(&loop, 150, 200, &watts, &error));

    loop.runs.run_seconds = 1.99;
    assert_false(energy_loop_needs_resets(&loop));
    loop.runs.run_seconds = 0.19;
    assert_false(energy_loop_needs_resets(&loop));
    assert_false(energy_loop_run_watts(&loop, 300, 200, &watts, &error));
    ASSERT_CONTAINS(error.message, "under 10%");
}

static void a_loop_settles_first_unless_one_lap_is_long(void **state)
{
    (void)state;
    struct laps laps = laps_begin();
    laps.period.start -= 1500 * MILLISECONDS;
    assert_true(laps_continue(&laps, 1.5, 2));
    assert_true(laps.count == 0 && laps.run_seconds == 0);
    laps.period.start -= 2500 * MILLISECONDS;
    assert_false(laps_continue(&laps, 2.5, 2));
    assert_true(laps.count == 1 && laps.run_seconds == 2.5);

    laps = laps_begin();
    laps.period.start -= 60000 * MILLISECONDS;
    assert_false(laps_continue(&laps, 60, 2));
    assert_true(laps.count == 1 && laps.run_seconds == 60);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_packages_count_and_each_once),
        cmocka_unit_test(packages_wrap_each_at_its_own_range),
        cmocka_unit_test(dies_add_up_unless_they_show_one_counter),
        cmocka_unit_test(one_bad_package_is_a_reason),
        cmocka_unit_test(power_is_found_between_coarse_ticks),
        cmocka_unit_test(a_counter_that_stands_or_falls_gives_no_power),
        cmocka_unit_test(gaps_between_runs_are_taken_out),
        cmocka_unit_test(a_loop_settles_first_unless_one_lap_is_long),
    };
    const int failures = cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
    arena_free(&arena);
    return failures;
}
