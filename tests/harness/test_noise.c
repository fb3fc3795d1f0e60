/* The evidence of a disturbance, from described machines and made-up readings. */
#include "machine/probe.h"
#include "runner/noise/monitor.h"
#include "support/dice.h"
#include "support/scratch.h"

#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>

/* ---- CPU times ------------------------------------------------------------------------------- */

UNIT_TEST(any_counts_are_read_back_and_a_short_total_is_refused)
{
    enum { CPUS = 5 };
    const double tick = cpu_times_tick();
    for (uint64_t trial = 0; trial < 200; trial++) {
        struct dice dice = {.seed = 5, .stream = trial};
        struct cpu_seconds read[CPUS];
        struct buffer text = {0};
        buffer_add(&text, "cpu  9 0 0 0 0 0 0 ");
        assert_false(cpu_times_parse(buffer_text(&text), read, CPUS));
        buffer_add(&text, "7\n");

        int user[CPUS + 2] = {0};
        int stolen[CPUS + 2] = {0};
        for (int cpu = 0; cpu < CPUS + 2; cpu++) {
            if (one_in(&dice, 4))
                continue; /* it is offline */
            user[cpu] = roll(&dice, 1, 1 << 30);
            stolen[cpu] = roll(&dice, 0, 1 << 30);
            buffer_format(&text, "cpu%d %d 1 2 70 8 4 5 %d%s", cpu, user[cpu], stolen[cpu],
                          one_in(&dice, 2) ? " 0 0\n" : "\n");
        }
        buffer_add(&text, one_in(&dice, 2) ? "intr 1 2 3\n" : "");
        assert_true(cpu_times_parse(buffer_text(&text), read, CPUS));
        for (int cpu = 0; cpu < CPUS; cpu++) {
            assert_true(read[cpu].worked == (user[cpu] ? user[cpu] + 3 : 9) * tick);
            assert_true(read[cpu].stolen == (user[cpu] ? stolen[cpu] : 7) * tick);
            assert_true(!user[cpu] ||
                        (read[cpu].idle == 78 * tick && read[cpu].interrupts == 9 * tick));
        }
        buffer_free(&text);
    }
}

UNIT_TEST(a_child_that_lives_on_counts_as_the_workloads_own)
{
    int ends[2];
    char done = 0;
    assert_int_equal(pipe(ends), 0);
    const double before = process_tree_cpu_seconds() - process_cpu_seconds();
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        while (clock() < CLOCKS_PER_SEC / 20)
            continue;
        _exit(write(ends[1], &done, 1) == 1 ? pause() : 1);
    }
    assert_int_equal(read(ends[0], &done, 1), 1);
    const double living = process_tree_cpu_seconds() - process_cpu_seconds() - before;
    assert_true(kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child);
    assert_true(living > 0.025 || access("/proc/thread-self/children", F_OK) != 0);
}

/* ---- The quiet level ------------------------------------------------------------------------- */

enum { READINGS = 128 };

/* Of a core whose level is 1, and which is shared for this many readings in 100. */
static double level_found(uint64_t trial, int shared_percent)
{
    struct dice dice = {.seed = 6, .stream = trial};
    double readings[READINGS];
    for (int i = 0; i < READINGS; i++)
        readings[i] = one_in(&dice, 30)                       ? roll(&dice, 7000, 9900) / 1e4
                      : roll(&dice, 1, 100) <= shared_percent ? roll(&dice, 11000, 20000) / 1e4
                                                              : roll(&dice, 10000, 10020) / 1e4;
    return probe_quiet_level(readings, READINGS);
}

UNIT_TEST(the_quiet_level_is_found_among_shared_and_stray_readings_but_not_invented)
{
    for (uint64_t trial = 0; trial < 100; trial++) {
        assert_true(fabs(level_found(trial, 0) - 1.001) < 0.002);
        assert_true(fabs(level_found(trial, 75) - 1.001) < 0.002);
        assert_true(isnan(level_found(trial, 100)));
    }
}

UNIT_TEST(a_lower_clock_counts_only_where_others_crowd_the_cores)
{
    struct core_kind kind = {.crowding = 0.02};
    assert_true(core_kind_note_clock(&kind, 3) == 0 && core_kind_note_clock(&kind, 2) == 0);
    kind.crowding = 0.5;
    assert_true(core_kind_note_clock(&kind, 2) == 0.5 && core_kind_note_clock(&kind, 4) == 0);
    assert_true(core_kind_note_clock(&kind, 2) == 1 && core_kind_note_clock(&kind, NAN) == 0);
}

/* ---- A described machine --------------------------------------------------------------------- */

/* Two packages of two cores, whose CPUs are taken in the order 0 2 4 6 1 3 5 7. */
enum { CPUS = 8 };

static struct machine machine;
static struct noise_monitor monitor;
static double worked[CPUS], stolen[CPUS];

/* Each CPU works for that long, less what is stolen from those that have a bit in `victims`. */
static void pass_time(double seconds, unsigned victims, double stolen_share)
{
    struct buffer text = {0};
    buffer_add(&text, "cpu  0 0 0 0 0 0 0 0\n");
    for (int cpu = 0; cpu < CPUS; cpu++) {
        const double lost = victims & 1U << cpu ? seconds * stolen_share : 0;
        worked[cpu] += seconds - lost;
        stolen[cpu] += lost;
        buffer_format(&text, "cpu%d %.0f 0 0 0 0 0 0 %.0f\n", cpu,
                      floor(worked[cpu] / cpu_times_tick()), floor(stolen[cpu] / cpu_times_tick()));
    }
    write_file("stat", text.data, text.length);
    buffer_free(&text);
}

static int open_machine(void **state)
{
    (void)state;
    struct speedup_error error;
    pass_time(1000, 0xff, 0.1);
    assert_int_equal(setenv("HWLOC_SYNTHETIC", "package:2 core:2 pu:2", 1), 0);
    assert_int_equal(setenv("SPEEDUP_PROC_STAT", "stat", 1), 0);
    ASSERT_OK(machine_read_host("absent", &machine, &error) &&
                  noise_open(&monitor, &machine, &error),
              error);
    return 0;
}

static int close_machine(void **state)
{
    (void)state;
    noise_close(&monitor);
    return 0;
}

static struct noise_subject team_of(int threads)
{
    struct noise_subject subject = {{threads, threads, .pins_threads = true}, .is_in_worker = true};
    noise_place(&monitor, &subject.placement);
    return subject;
}

static struct measurement sample(struct noise_subject subject, double seconds, unsigned victims,
                                 double stolen_share, double core_slowdown)
{
    struct speedup_error error;
    struct noise_request request;
    struct measurement measurement = measurement_empty(STATUS_OK);
    measurement.metrics[COLUMN_WALL_SECONDS] = seconds;
    measurement.core_slowdown = core_slowdown;
    measurement.worker_seconds = subject.placement.pins_threads ? seconds : 0;
    ASSERT_OK(noise_begin(&monitor, subject, &request, &error), error);
    pass_time(seconds, victims, stolen_share);
    ASSERT_OK(noise_end(&monitor, &measurement, &error), error);
    return measurement;
}

static int count_disturbed(int samples, unsigned victims, double stolen_share)
{
    int count = 0;
    for (int i = 0; i < samples; i++) {
        const struct measurement taken = sample(team_of(2), 0.02, victims, stolen_share, 0);
        count += disturbance_is_over_limit(measurement_disturbance(&taken));
    }
    return count;
}

UNIT_TEST(a_spell_of_steal_is_noticed_soon_and_ends_soon)
{
    assert_int_equal(count_disturbed(300, 0xff, 0.03), 0);
    assert_in_range(count_disturbed(100, 0xff, 0.3), 95, 100);
    assert_in_range(count_disturbed(100, 0, 0), 30, 55);
}

UNIT_TEST(steal_counts_by_its_size_and_only_on_the_samples_own_cpus)
{
    assert_true(sample(team_of(2), 10, 1 << 4, 0.5, 0).metrics[COLUMN_DISTURBANCE] == 0);
    const struct measurement taken = sample(team_of(2), 10, 1 << 2, 0.2, 0);
    assert_true(fabs(taken.metrics[COLUMN_DISTURBANCE] - 0.25) < 0.01);
    assert_int_equal(taken.disturbed_by, CAUSE_STEAL);
}

UNIT_TEST(a_case_that_leaves_most_of_its_cpus_idle_does_not_go_by_the_worst)
{
    const struct noise_subject on_device = {{CPUS, .team = 1}, .is_in_worker = true};
    assert_true(sample(on_device, 10, 1 << 3, 0.5, 0).metrics[COLUMN_DISTURBANCE] == 0);
    assert_true(sample(on_device, 10, 0xff, 0.5, 0).metrics[COLUMN_DISTURBANCE] > 0.9);
}

static enum quietness seek_after(int threads, unsigned victims)
{
    struct speedup_error error;
    enum quietness found = ENOUGH_IS_QUIET;
    (void)sample(team_of(threads), 10, victims, 0.5, 0);
    ASSERT_OK(noise_seek_quiet(&monitor, &found, &error), error);
    return found;
}

static const unsigned *cpus_of(int threads)
{
    return placement_cpus(&machine, team_of(threads).placement);
}

UNIT_TEST(a_case_moves_to_quiet_cpus_but_only_to_like_ones)
{
    assert_int_equal(seek_after(1, 1 << 0), ENOUGH_IS_QUIET);
    assert_int_equal(cpus_of(1)[0], 2);
    assert_int_equal(seek_after(3, 1 << 4), ENOUGH_IS_QUIET);
    assert_memory_equal(cpus_of(3), ((unsigned[]){0, 2, 6}), 3 * sizeof(unsigned));

    /* Neither the other package nor a second hardware thread would give the same time. */
    assert_int_equal(seek_after(2, 1 << 0), TOO_LITTLE_IS_QUIET);
    assert_memory_equal(cpus_of(2), ((unsigned[]){0, 2}), 2 * sizeof(unsigned));
    assert_int_equal(seek_after(2, 0xff), ALL_CPUS_ARE_TAKEN);
}

static double kept_disturbance(double seconds)
{
    struct measurement taken = sample(team_of(1), seconds, 0, 0, 0);
    noise_add_ambient(&monitor, &taken);
    return taken.metrics[COLUMN_DISTURBANCE];
}

UNIT_TEST(quiet_ends_clear_a_brief_sample_on_a_busy_host_but_not_a_long_one)
{
    assert_true(kept_disturbance(60) == 0);
    for (int try = 0; try < 40; try++)
        (void)sample(team_of(1), 60, 0, 0, try % 2 ? 0.6 : 0);
    assert_true(kept_disturbance(0.001) < 0.01);
    assert_true(fabs(kept_disturbance(60) - 0.27) < 0.03);
}

UNIT_TEST(a_team_does_not_probe_the_cores_that_it_fills_itself)
{
    monitor.survey.kinds->quiet_level = 1;
    const struct noise_request request = noise_request_for(&monitor, team_of(5));
    for (int cpu = 0; cpu < CPUS; cpu++)
        assert_int_equal(isnan(request.quiet_levels[cpu]) != 0, cpu < 2);
}

#define DESCRIBED(test) cmocka_unit_test_setup_teardown(test, open_machine, close_machine)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_counts_are_read_back_and_a_short_total_is_refused),
        cmocka_unit_test(a_child_that_lives_on_counts_as_the_workloads_own),
        cmocka_unit_test(the_quiet_level_is_found_among_shared_and_stray_readings_but_not_invented),
        cmocka_unit_test(a_lower_clock_counts_only_where_others_crowd_the_cores),
        DESCRIBED(a_spell_of_steal_is_noticed_soon_and_ends_soon),
        DESCRIBED(steal_counts_by_its_size_and_only_on_the_samples_own_cpus),
        DESCRIBED(a_case_that_leaves_most_of_its_cpus_idle_does_not_go_by_the_worst),
        DESCRIBED(a_case_moves_to_quiet_cpus_but_only_to_like_ones),
        DESCRIBED(quiet_ends_clear_a_brief_sample_on_a_busy_host_but_not_a_long_one),
        DESCRIBED(a_team_does_not_probe_the_cores_that_it_fills_itself),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
