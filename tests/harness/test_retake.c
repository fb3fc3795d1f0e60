/* Taking disturbed samples again, on a made-up runner and clock. */
#include "results/journal.h"
#include "simulation.h"

#define ONE_CASE "implementations: [serial/fastest]\nreference: serial/fastest\n"

static size_t count_discarded(size_t side)
{
    char path[64];
    struct samples rows = {0};
    struct speedup_error error;
    (void)snprintf(path, sizeof path, "%s/toy/discarded.csv", side_folders[side]);
    if (access(path, F_OK) != 0)
        return 0;
    ASSERT_OK(journal_read(path, &world.sides[side].samples.schema, &rows, &error), error);
    const size_t count = rows.sample_count + (rows.searched ? rows.searched->sample_count : 0);
    samples_free(&rows);
    return count;
}

static double mean_of(const struct stored_case *each, int column)
{
    double sum = 0;
    for (size_t i = 0; i < each->sample_count; i++)
        sum += each->samples[i].metrics[column];
    return sum / (double)each->sample_count;
}

static void disturb_the_second_sample(struct toy_run *run)
{
    run->seconds = run->earlier == 2 ? 3 : 2;
    run->disturbance = run->earlier == 2 ? 0.5 : 0.01;
}

UNIT_TEST(a_disturbed_sample_is_taken_again_while_the_runs_time_stands_still)
{
    simulate(ONE_CASE "repeats: 3", disturb_the_second_sample);
    const struct stored_case *only = stored(FASTEST);
    assert_int_equal(world.run_count, 1 + 3 + 1);
    assert_int_equal(count_discarded(0), 1);
    ASSERT_NEAR(mean_of(only, COLUMN_SECONDS), 2);
    ASSERT_NEAR(mean_of(only, COLUMN_DISTURBANCE), 0.01);
    ASSERT_NEAR(only->samples[1].started, only->samples[0].started + 2);
    ASSERT_NEAR(world.run_sides[0].totals.waited, 3);
}

UNIT_TEST(without_a_wait_it_is_kept_with_its_disturbance)
{
    simulate(ONE_CASE "repeats: 3\nmax_wait: 0", disturb_the_second_sample);
    assert_int_equal(count_discarded(0), 0);
    ASSERT_NEAR(stored(FASTEST)->samples[1].metrics[COLUMN_SECONDS], 3);
    ASSERT_NEAR(stored(FASTEST)->samples[1].metrics[COLUMN_DISTURBANCE], 0.5);
}

static void vary(struct toy_run *run)
{
    run->seconds = run->earlier % 2 ? 1 : 3;
    run->disturbance = 0;
}

UNIT_TEST(a_samples_own_time_is_no_reason_to_take_it_again)
{
    simulate(ONE_CASE "repeats: 20", vary);
    assert_int_equal(world.run_count, 1 + 20);
    ASSERT_NEAR(mean_of(stored(FASTEST), COLUMN_SECONDS), 2);
}

static void never_rest(struct toy_run *run)
{
    run->seconds = 1;
    run->disturbance = 1;
}

/* Of 40 samples of a second each. */
static double seconds_waited(const char *keys)
{
    char config[256];
    (void)snprintf(config, sizeof config, ONE_CASE "repeats: 40\n%s", keys);
    assert_int_equal(reset_world(NULL), 0);
    simulate(config, never_rest);
    assert_int_equal(stored(FASTEST)->sample_count, 40);
    ASSERT_NEAR(world.now, 1 + 40 + world.run_sides[0].totals.waited);
    return world.run_sides[0].totals.waited;
}

UNIT_TEST(the_wait_is_limited_in_seconds_by_the_duration_or_by_the_measuring_time)
{
    assert_in_range(lround(seconds_waited("max_wait: 7")), 6, 7);
    assert_in_range(lround(seconds_waited("duration: 5")), 19, 20);
    assert_in_range(lround(seconds_waited("duration: 5\nmax_wait: 50%")), 3, 20);
    assert_in_range(lround(seconds_waited("")), 12, 82);
}

/* The first implementation is always disturbed, if only mildly, and the other in every second run.
 */
static void disturb_one_for_good(struct toy_run *run)
{
    run->seconds = 1;
    run->disturbance = run->implementation == FAST ? 0.3 : (double)(run->earlier % 2);
}

UNIT_TEST(a_hopeless_case_leaves_the_others_their_wait)
{
    simulate("implementations: [serial/fast, serial/fastest]\nreference: serial/fast\nrepeats: 10",
             disturb_one_for_good);
    ASSERT_NEAR(mean_of(stored(FAST), COLUMN_DISTURBANCE), 0.3);
    ASSERT_NEAR(mean_of(stored(FASTEST), COLUMN_DISTURBANCE), 0);
}

static void disturb_the_new_side(struct toy_run *run)
{
    run->disturbance = run->side == 1 && run->earlier % 3 == 0;
}

UNIT_TEST(each_side_of_ab_has_its_own_discarded_samples)
{
    simulate_ab(ONE_CASE "repeats: 6", ONE_CASE "repeats: 6", disturb_the_new_side);
    assert_int_equal(count_discarded(0), 0);
    assert_in_range(count_discarded(1), 2, 3);
    ASSERT_NEAR(mean_of(world.sides[1].samples.cases, COLUMN_DISTURBANCE), 0);
}

/* Tile 3 is the best, but its first try is held back. */
static void disturb_the_best_candidate(struct toy_run *run)
{
    run->disturbance = run->tile == 3 && run->earlier == 1 ? 9 : 0;
    run->seconds = (run->tile == 3 ? 1 : 2) * (1 + run->disturbance) * unit;
}

UNIT_TEST(a_search_does_not_lose_its_best_case_to_a_disturbance)
{
    simulate("implementations: [serial/fast]\nreference: serial/fast\nparams: {tile: 1..6}\n"
             "max_wait: 10\nsearch: {evaluations: 6, finalists: 1}",
             disturb_the_best_candidate);
    assert_int_equal(count_discarded(0), 1);
    assert_int_equal(stored_tile(3)->sample_count, 5);
}

static void disturb_then_stop(struct toy_run *run)
{
    run->disturbance = run->earlier == 2;
    run->stops_driver = run->earlier == 4;
}

UNIT_TEST(a_resumed_run_adds_to_the_discarded_samples)
{
    const char *keys = ONE_CASE "repeats: 4";
    assert_false(simulate_sides(&keys, 1, disturb_then_stop));
    assert_int_equal(count_discarded(0), 1);
    simulate(keys, disturb_then_stop);
    assert_int_equal(count_discarded(0), 2);
    assert_int_equal(stored(FASTEST)->sample_count, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SIMULATION(a_disturbed_sample_is_taken_again_while_the_runs_time_stands_still),
        SIMULATION(without_a_wait_it_is_kept_with_its_disturbance),
        SIMULATION(a_samples_own_time_is_no_reason_to_take_it_again),
        SIMULATION(the_wait_is_limited_in_seconds_by_the_duration_or_by_the_measuring_time),
        SIMULATION(a_hopeless_case_leaves_the_others_their_wait),
        SIMULATION(each_side_of_ab_has_its_own_discarded_samples),
        SIMULATION(a_search_does_not_lose_its_best_case_to_a_disturbance),
        SIMULATION(a_resumed_run_adds_to_the_discarded_samples),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
