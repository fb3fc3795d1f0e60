/* A search and its finals, on a made-up runner and clock. */
#include "simulation.h"

#define ALONE "implementations: [serial/fast]\nreference: serial/fast\nrepeats: 3\n"
#define GRID ALONE "params: {tile: 1..20, unroll: 1..20}\n"
#define EIGHT_TILES ALONE "params: {tile: 1..8}\nsearch: {evaluations: 8, finalists: 2}\n"

static const struct samples *searched(void)
{
    REQUIRE(world.sides[0].samples.searched, "nothing was searched");
    return world.sides[0].samples.searched;
}

/* Equal for two searches that tried the same cases in the same order. */
static uint64_t digest_of_search(void)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < searched()->case_count; i++)
        digest = 443 * digest + (uint64_t)(21 * stored_value(&searched()->cases[i], TILE) +
                                           stored_value(&searched()->cases[i], UNROLL));
    return digest;
}

static void be_a_bowl(struct toy_run *run)
{
    run->seconds = 0.1 + 0.001 * (pow((double)run->tile - 13, 2) + pow((double)run->unroll - 6, 2));
}

UNIT_TEST(the_model_finds_the_best_of_many_and_only_the_finals_count)
{
    simulate(GRID "search: {evaluations: 60, finalists: 3}", be_a_bowl);
    const struct samples *finals = &world.sides[0].samples;
    assert_int_equal(searched()->case_count, 60);
    assert_int_equal(searched()->sample_count, 60);
    assert_int_equal(finals->case_count, 3 + 1);
    assert_int_equal(finals->sample_count, 4 * 3);
    assert_int_equal(stored_value(stored_tile(1), UNROLL), 1); /* the baseline */
    double best = INFINITY;
    for (size_t i = 0; i < finals->case_count; i++)
        best = fmin(best, finals->cases[i].samples->metrics[COLUMN_SECONDS]);
    ASSERT_NEAR(best, 0.1);
}

UNIT_TEST(the_seed_fixes_the_choices_and_where_limits_them)
{
    uint64_t digests[3];
    for (size_t i = 0; i < 3; i++) {
        char keys[256];
        (void)snprintf(keys, sizeof keys,
                       GRID "search: {evaluations: 20}\nwhere: tile + unroll < 12\nseed: %zu",
                       i / 2);
        assert_int_equal(reset_world(NULL), 0);
        simulate(keys, be_a_bowl);
        digests[i] = digest_of_search();
        for (size_t r = 0; r < world.run_count; r++)
            assert_true(world.runs[r].tile + world.runs[r].unroll < 12);
    }
    assert_true(digests[0] == digests[1] && digests[1] != digests[2]);
}

static void prefer_large_tiles(struct toy_run *run)
{
    run->seconds = 1 - 0.1 * (double)run->tile;
}

static void spoil_the_quickest(struct toy_run *run)
{
    prefer_large_tiles(run);
    run->answer += run->tile == 8;
    run->status = run->tile == 7 ? STATUS_CRASHED : STATUS_OK;
}

UNIT_TEST(a_wrong_or_failed_case_costs_an_evaluation_and_cannot_win)
{
    simulate(EIGHT_TILES, spoil_the_quickest);
    assert_int_equal(searched()->case_count, 8);
    assert_int_equal(stored_in(searched(), FAST, TILE, 8)->status, STATUS_MISMATCH);
    assert_int_equal(stored_in(searched(), FAST, TILE, 7)->status, STATUS_CRASHED);
    assert_int_equal(world.sides[0].samples.case_count, 3);
    assert_true(stored_tile(5)->sample_count == 3 && stored_tile(6)->sample_count == 3);
    assert_int_equal(world.run_sides[0].totals.failed, 0);
}

static void hang_on_one_tile(struct toy_run *run)
{
    run->seconds = run->tile == 4 ? 1e6 : 1;
}

UNIT_TEST(a_far_slower_case_is_stopped_but_no_finalist_is)
{
    world.overhead = 0.5;
    simulate(EIGHT_TILES, hang_on_one_tile);
    const struct stored_case *slow = stored_in(searched(), FAST, TILE, 4);
    assert_int_equal(slow->status, STATUS_TIMEOUT);
    ASSERT_CONTAINS(slow->reason, "stopped after 8.5 s"); /* 5 times the best with its start, + 1 */
    assert_true(world.runs[0].limit == world.runs[world.run_count - 1].limit);
}

static void crash_always(struct toy_run *run)
{
    run->status = STATUS_CRASHED;
}

UNIT_TEST(without_a_working_case_the_finals_say_why)
{
    simulate(EIGHT_TILES, crash_always);
    assert_int_equal(world.run_sides[0].totals.failed, 1);
    assert_int_equal(stored(FAST)->status, STATUS_CRASHED);
    assert_string_equal(stored(FAST)->reason,
                        "the search found no working case among 8; for one, it went wrong");
}

static void err_in_the_first_tile(struct toy_run *run)
{
    run->answer += run->tile == 1;
}

UNIT_TEST(no_case_wins_if_most_contradict_the_first_unless_that_was_named)
{
    simulate(EIGHT_TILES, err_in_the_first_tile);
    assert_int_equal(stored(FAST)->status, STATUS_MISMATCH);
    ASSERT_CONTAINS(stored(FAST)->reason, "7 of 8 cases gave another answer");

    assert_int_equal(reset_world(NULL), 0);
    simulate(EIGHT_TILES "baseline: {tile: 1}", err_in_the_first_tile);
    assert_int_equal(world.sides[0].samples.case_count, 1);
    assert_int_equal(stored_tile(1)->status, STATUS_OK);
}

static void take_longer_per_tile(struct toy_run *run)
{
    run->seconds = (double)(run->steps * run->tile) * unit;
}

UNIT_TEST(cases_that_the_budget_cut_are_ranked_by_their_whole_time)
{
    simulate(ALONE "params: {length: 1000, tile: [8, 7, 1]}\nmax_seconds: 1\n"
                   "search: {evaluations: 3, finalists: 1, cutoff: 0}",
             take_longer_per_tile);
    const struct sample *best = stored_in(searched(), FAST, TILE, 1)->samples;
    const struct sample *other = stored_in(searched(), FAST, TILE, 7)->samples;
    assert_true(best->metrics[COLUMN_SECONDS] > other->metrics[COLUMN_SECONDS]);
    assert_int_equal(stored_tile(1)->sample_count, 3);
}

static void stop_halfway(struct toy_run *run)
{
    be_a_bowl(run);
    run->stops_driver = count_runs_of(FAST) == 15;
}

UNIT_TEST(a_resumed_search_makes_the_same_choices_and_repeats_no_evaluation)
{
    const char *keys = GRID "search: {evaluations: 30, finalists: 1}";
    world.operations.has_workers = false;
    simulate(keys, be_a_bowl);
    const uint64_t digest = digest_of_search();
    const size_t runs = count_runs_of(FAST);

    assert_int_equal(reset_world(NULL), 0);
    world.operations.has_workers = false;
    assert_false(simulate_sides(&keys, 1, stop_halfway));
    assert_int_equal(searched()->case_count, 15);
    simulate(keys, be_a_bowl);
    assert_true(digest_of_search() == digest);
    assert_int_equal(count_runs_of(FAST), runs - 15 + 1); /* the first runs again, for its answer */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SIMULATION(the_model_finds_the_best_of_many_and_only_the_finals_count),
        SIMULATION(the_seed_fixes_the_choices_and_where_limits_them),
        SIMULATION(a_wrong_or_failed_case_costs_an_evaluation_and_cannot_win),
        SIMULATION(a_far_slower_case_is_stopped_but_no_finalist_is),
        SIMULATION(without_a_working_case_the_finals_say_why),
        SIMULATION(no_case_wins_if_most_contradict_the_first_unless_that_was_named),
        SIMULATION(cases_that_the_budget_cut_are_ranked_by_their_whole_time),
        SIMULATION(a_resumed_search_makes_the_same_choices_and_repeats_no_evaluation),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
