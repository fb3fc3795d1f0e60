/* The rounds, on a made-up runner and clock. */
#include "analysis/summary.h"
#include "simulation.h"

#define ALL_THREE "implementations: [serial/plain, serial/fast, serial/fastest]\n"
#define FOUR_TILES "implementations: [serial/fast]\nreference: serial/fast\nparams: {tile: 1..4}\n"
#define ONE_CASE "implementations: [serial/fastest]\nreference: serial/fastest\n"

/* The tiles of the last `count` runs, as digits. */
static const char *last_tiles(size_t count)
{
    static char text[128];
    for (size_t i = 0; i < count; i++)
        text[i] = (char)('0' + world.runs[world.run_count - count + i].tile);
    text[count] = '\0';
    return text;
}

UNIT_TEST(each_round_has_every_case_once_in_an_order_that_the_seed_fixes)
{
    simulate(FOUR_TILES "repeats: 6", NULL);
    char order[128];
    (void)snprintf(order, sizeof order, "%s", last_tiles(24));
    for (size_t round = 0; round < 6; round++)
        for (int tile = '1'; tile <= '4'; tile++)
            assert_non_null(memchr(order + 4 * round, tile, 4));
    assert_memory_not_equal(order, order + 4, 20);
    assert_int_equal(world.stops, 6); /* so each round has new processes */
    assert_int_equal(world.run_sides[0].totals.measured, 4);

    assert_int_equal(reset_world(NULL), 0);
    simulate(FOUR_TILES "repeats: 6", NULL);
    assert_string_equal(last_tiles(24), order);
    assert_int_equal(reset_world(NULL), 0);
    simulate(FOUR_TILES "repeats: 6\nseed: 2", NULL);
    assert_string_not_equal(last_tiles(24), order);
}

UNIT_TEST(a_round_goes_through_all_problems)
{
    simulate(ONE_CASE "params: {length: [1, 3]}\nrepeats: 3", NULL);
    const struct sample *one = stored_in(&world.sides[0].samples, FASTEST, LENGTH, 1)->samples;
    const struct sample *three = stored_in(&world.sides[0].samples, FASTEST, LENGTH, 3)->samples;
    for (size_t round = 0; round < 3; round++) {
        assert_true(one[round].started < three[round].started);
        assert_true(round == 0 || three[round - 1].started < one[round].started);
    }
}

static void slow_down(struct toy_run *run)
{
    run->seconds = (double)(run->earlier + 1);
}

UNIT_TEST(warm_ups_are_discarded_and_samples_keep_their_times)
{
    world.operations.has_workers = false;
    simulate(ONE_CASE "warmups: 2\nrepeats: 3", slow_down);
    const struct stored_case *only = stored(FASTEST);
    assert_int_equal(only->sample_count, 3);
    const double starts[] = {3, 6, 10};
    for (size_t i = 0; i < 3; i++) {
        ASSERT_NEAR(only->samples[i].metrics[COLUMN_SECONDS], (double)i + 3);
        ASSERT_NEAR(only->samples[i].started, starts[i]);
    }
}

UNIT_TEST(duration_keeps_the_rounds_going_until_the_samples_span_it)
{
    simulate(ONE_CASE "repeats: 2\nduration: 1", NULL);
    assert_int_equal(stored(FASTEST)->sample_count, 65);
}

static void be_brief(struct toy_run *run)
{
    run->seconds = run->earlier % 2 == 0 ? 80e-6 : 120e-6;
}

UNIT_TEST(a_brief_sample_is_the_mean_of_several_runs)
{
    simulate(ONE_CASE "repeats: 1", be_brief);
    const double *metrics = stored(FASTEST)->samples->metrics;
    ASSERT_NEAR(metrics[COLUMN_RUNS], 12);
    ASSERT_NEAR(1e6 * metrics[COLUMN_SECONDS], 100);

    assert_int_equal(reset_world(NULL), 0);
    world.operations.has_workers = false;
    simulate(ONE_CASE "repeats: 1", be_brief);
    ASSERT_NEAR(stored(FASTEST)->samples->metrics[COLUMN_RUNS], 1);
}

UNIT_TEST(the_budget_cuts_only_the_cases_that_exceed_it)
{
    simulate(ALL_THREE "params: {length: 64}\nmax_seconds: 1", NULL);
    assert_int_equal(stored(PLAIN)->samples->steps, 10);
    assert_int_equal(stored(FAST)->samples->steps, 20);
    assert_int_equal(stored(FASTEST)->samples->steps, 64);
    assert_true(stored(FAST)->flags & FLAG_CUT);
    assert_false(stored(FASTEST)->flags & FLAG_CUT);
}

static void be_noisy_when_long(struct toy_run *run)
{
    if (run->length == 3)
        run->seconds *= 1 + (double)(run->earlier * 7 % 5);
}

UNIT_TEST(precision_keeps_only_the_noisy_problem_up_to_its_limit)
{
    simulate(ONE_CASE "params: {length: [1, 3]}\nprecision: 1\nmax_repeats: 40\nduration: 0.01",
             be_noisy_when_long);
    const struct samples *samples = &world.sides[0].samples;
    assert_int_equal(stored_in(samples, FASTEST, LENGTH, 1)->sample_count, MOST_BATCHES);
    assert_int_equal(stored_in(samples, FASTEST, LENGTH, 3)->sample_count, 40);
}

static void fail_in_turn(struct toy_run *run)
{
    if (run->tile == 2 && run->earlier == 3)
        run->status = STATUS_CRASHED;
    if (run->tile == 3)
        run->seconds = 100;
    if (run->tile == 4)
        run->status = STATUS_SKIPPED;
}

UNIT_TEST(a_failure_ends_its_case_and_no_other)
{
    simulate(FOUR_TILES "repeats: 5\ntimeout: 10", fail_in_turn);
    assert_int_equal(stored_tile(1)->sample_count, 5);
    assert_int_equal(stored_tile(2)->status, STATUS_CRASHED);
    assert_int_equal(stored_tile(2)->sample_count, 2);
    assert_int_equal(stored_tile(3)->status, STATUS_TIMEOUT);
    assert_string_equal(stored_tile(3)->reason, "killed at the timeout of 10 s");
    assert_int_equal(stored_tile(4)->status, STATUS_SKIPPED);
    assert_int_equal(count_runs_of(FAST), 6 + 4 + 1 + 1);
    const struct run_totals *totals = &world.run_sides[0].totals;
    assert_true(totals->measured == 1 && totals->failed == 2 && totals->skipped == 1);
}

static void stop_within_the_second_round(struct toy_run *run)
{
    run->stops_driver = count_runs_of(FAST) == 4 + 4 + 2;
}

UNIT_TEST(a_resumed_run_takes_the_missing_samples_in_the_same_order)
{
    const char *keys = FOUR_TILES "repeats: 3";
    char rest[128];
    simulate(keys, NULL);
    (void)snprintf(rest, sizeof rest, "%s", last_tiles(6));

    assert_int_equal(reset_world(NULL), 0);
    assert_false(simulate_sides(&keys, 1, stop_within_the_second_round));
    assert_int_equal(world.sides[0].samples.sample_count, 6);
    world.now += 1000;
    simulate(keys, NULL);
    assert_int_equal(count_runs_of(FAST), 4 + 6);
    assert_string_equal(last_tiles(6), rest);
    for (int64_t tile = 1; tile <= 4; tile++) {
        const struct stored_case *each = stored_tile(tile);
        assert_int_equal(each->sample_count, 3);
        assert_true(each->samples[2].started > each->samples[1].started);
        assert_true(each->samples[2].started < 1);
    }

    simulate(keys, NULL);
    assert_int_equal(world.run_count, 0);
}

UNIT_TEST(partners_are_adjacent_and_either_goes_first)
{
    simulate_ab(FOUR_TILES "repeats: 8",
                "implementations: [serial/fast]\nreference: serial/fast\nrepeats: 2\n"
                "params: {tile: [5, 4, 3, 2]}",
                NULL);
    size_t firsts[2] = {0};
    for (size_t i = world.run_count - (size_t)8 * 8; i < world.run_count; i++) {
        const struct toy_run *run = &world.runs[i];
        if (run->tile == 1 || run->tile == 5)
            continue;
        assert_true(is_same_case(run, run + 1) && run->side != run[1].side);
        firsts[run->side]++;
        i++;
    }
    assert_int_equal(firsts[0] + firsts[1], 3 * 8);
    assert_true(firsts[0] > 4 && firsts[1] > 4);
    assert_int_equal(stored_tile(1)->sample_count, 8);
    assert_int_equal(stored_in(&world.sides[1].samples, FAST, TILE, 5)->sample_count, 8);
}

static void slow_the_new_side(struct toy_run *run)
{
    run->seconds *= run->side == 1 ? 4 : 1;
}

UNIT_TEST(partners_run_the_same_steps)
{
    const char *keys = ONE_CASE "params: {length: 1000}\nmax_seconds: 1";
    simulate_ab(keys, keys, slow_the_new_side);
    assert_int_equal(stored(FASTEST)->samples->steps, 10);
    assert_int_equal(world.sides[1].samples.cases->samples->steps, 10);
}

UNIT_TEST(the_estimate_is_what_a_run_then_takes)
{
    const char *keys = ALL_THREE "params: {length: [1, 1000]}\nrepeats: 7\nwarmups: 2";
    struct speedup_error error;
    double seconds = 0;
    double total = 0;
    world.operations.has_workers = false;
    ASSERT_OK(run_estimate(plan_side(0, keys), &toy_clock, &seconds, &total, &error), error);
    assert_true(world.now < 1);
    ASSERT_NEAR(total, (7 + 2) * 1001 * (4 + 2 + 1) * unit);
    ASSERT_NEAR(seconds, total);

    world.now = 0;
    simulate(keys, NULL);
    assert_true(world.now >= total && world.now < 1.01 * total);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SIMULATION(each_round_has_every_case_once_in_an_order_that_the_seed_fixes),
        SIMULATION(a_round_goes_through_all_problems),
        SIMULATION(warm_ups_are_discarded_and_samples_keep_their_times),
        SIMULATION(duration_keeps_the_rounds_going_until_the_samples_span_it),
        SIMULATION(a_brief_sample_is_the_mean_of_several_runs),
        SIMULATION(the_budget_cuts_only_the_cases_that_exceed_it),
        SIMULATION(precision_keeps_only_the_noisy_problem_up_to_its_limit),
        SIMULATION(a_failure_ends_its_case_and_no_other),
        SIMULATION(a_resumed_run_takes_the_missing_samples_in_the_same_order),
        SIMULATION(partners_are_adjacent_and_either_goes_first),
        SIMULATION(partners_run_the_same_steps),
        SIMULATION(the_estimate_is_what_a_run_then_takes),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
