/* The checks of answers, on a made-up runner and clock. */
#include "simulation.h"

#define ALL_THREE "implementations: [serial/plain, serial/fast, serial/fastest]\nrepeats: 2\n"
#define LONG "params: {length: 100}\n"

/* The reference gets 10 steps, and all of them would take it over 300 s. */
#define TOO_LONG_FOR_THE_REFERENCE "params: {length: 6400}\nmax_seconds: 1\n"

static void assert_checked(size_t implementation, size_t checker, int64_t steps)
{
    const struct stored_case *each = stored(implementation);
    assert_int_equal(each->status, STATUS_OK);
    assert_string_equal(each->checked_against, toy.implementations[checker]->name);
    assert_int_equal(each->checked_steps, steps);
    assert_false(each->flags & FLAG_UNVERIFIED);
}

static void assert_mismatch(size_t implementation, const char *reason)
{
    assert_int_equal(stored(implementation)->status, STATUS_MISMATCH);
    ASSERT_CONTAINS(stored(implementation)->reason, reason);
}

static void round_differently(struct toy_run *run)
{
    run->answer *= 1 + 1e-7 * (double)run->implementation;
}

UNIT_TEST(answers_within_the_tolerance_pass_at_the_timed_steps)
{
    simulate(ALL_THREE LONG, round_differently);
    assert_checked(PLAIN, FAST, 100);
    assert_checked(FAST, PLAIN, 100);
    assert_checked(FASTEST, PLAIN, 100);
    assert_int_equal(count_runs_of(PLAIN), 1 + 1 + 2); /* its early steps serve both others */
}

UNIT_TEST(an_implementation_that_is_not_listed_checks_but_is_not_stored)
{
    simulate("implementations: [serial/fastest]\n" LONG, NULL);
    assert_checked(FASTEST, FAST, 100); /* which is cheaper than the reference */
    assert_int_equal(world.sides[0].samples.case_count, 1);
    assert_true(count_runs_of(PLAIN) > 0);
}

static void err_in_early_steps(struct toy_run *run)
{
    run->answer *= run->implementation == FAST && run->steps < 100 ? 1.5 : 1;
}

UNIT_TEST(a_fault_that_fades_is_found_in_the_early_steps)
{
    simulate(ALL_THREE LONG, err_in_early_steps);
    assert_string_equal(stored(FAST)->reason,
                        "its answer differs from that of serial/plain at step "
                        "37 by 0.5, where 1e-06 is allowed");
    assert_int_equal(stored(FAST)->sample_count, 0);
    assert_int_equal(world.retirements, 1);
    assert_checked(FASTEST, PLAIN, 100);
}

static void err_after_early_steps(struct toy_run *run)
{
    run->answer += run->implementation == FASTEST && run->steps > 37;
}

UNIT_TEST(a_late_fault_is_found_at_the_timed_steps)
{
    simulate(ALL_THREE LONG, err_after_early_steps);
    assert_mismatch(FASTEST, "serial/plain at step 100");
    assert_checked(FAST, PLAIN, 100);
}

static void err_after_twenty_steps(struct toy_run *run)
{
    run->answer += run->implementation == FAST && run->steps > 20;
}

UNIT_TEST(a_smaller_problem_gives_the_steps_that_the_budget_cut)
{
    simulate(ALL_THREE TOO_LONG_FOR_THE_REFERENCE, err_after_twenty_steps);
    assert_mismatch(FAST, "at step 37 of a smaller problem");
    assert_int_equal(stored(FASTEST)->status, STATUS_OK);
}

static void outrun_the_reference(struct toy_run *run)
{
    run->seconds /= run->implementation == PLAIN ? 1 : 1000;
}

UNIT_TEST(quick_cases_check_each_other_where_the_reference_cannot_follow)
{
    simulate(ALL_THREE TOO_LONG_FOR_THE_REFERENCE, outrun_the_reference);
    assert_checked(FAST, FASTEST, 6400);
    assert_checked(FASTEST, FAST, 6400);
}

static void outrun_all_others(struct toy_run *run)
{
    run->seconds /= run->implementation == FASTEST ? 1000 : 1;
}

UNIT_TEST(a_case_that_none_can_follow_is_only_partly_checked)
{
    simulate(ALL_THREE TOO_LONG_FOR_THE_REFERENCE, outrun_all_others);
    assert_int_equal(stored(FASTEST)->samples->steps, 6400);
    assert_true(stored(FASTEST)->flags & FLAG_PARTLY_CHECKED);
    assert_false(stored(FAST)->flags & FLAG_PARTLY_CHECKED);
}

static void disagree_beyond_the_reference(struct toy_run *run)
{
    outrun_the_reference(run);
    err_after_early_steps(run);
}

UNIT_TEST(the_reference_settles_a_dispute_if_it_can)
{
    simulate(ALL_THREE "params: {length: 1000}\nmax_seconds: 1", disagree_beyond_the_reference);
    assert_mismatch(FASTEST, "serial/plain at step 1000");
    assert_checked(FAST, PLAIN, 1000);
}

UNIT_TEST(a_dispute_that_it_cannot_settle_fails_both)
{
    simulate(ALL_THREE TOO_LONG_FOR_THE_REFERENCE, disagree_beyond_the_reference);
    assert_mismatch(FAST, "serial/fastest at step 6400");
    assert_mismatch(FASTEST, "serial/fast at step 6400");
    assert_int_equal(stored(PLAIN)->status, STATUS_OK);
}

static void crash_the_reference(struct toy_run *run)
{
    run->status = run->implementation == PLAIN ? STATUS_CRASHED : STATUS_OK;
}

UNIT_TEST(the_next_implementation_replaces_a_reference_only_if_they_are_ranked)
{
    simulate(ALL_THREE, crash_the_reference);
    assert_checked(FASTEST, FAST, 1);

    assert_int_equal(reset_world(NULL), 0);
    world.operations.ranks_implementations = world.operations.cases_share_code = false;
    simulate(ALL_THREE, crash_the_reference);
    assert_true(stored(FASTEST)->flags & FLAG_UNVERIFIED);
}

static void give_no_number(struct toy_run *run)
{
    run->gives_answer = run->implementation != FASTEST;
    run->answer = run->implementation == PLAIN ? NAN : run->answer;
}

UNIT_TEST(nan_fails_and_neither_it_nor_a_missing_answer_checks_another)
{
    simulate(ALL_THREE, give_no_number);
    assert_mismatch(PLAIN, "its answer is NaN or infinite");
    assert_true(stored(FAST)->status == STATUS_OK && stored(FAST)->flags & FLAG_UNVERIFIED);
    assert_true(stored(FASTEST)->status == STATUS_OK && stored(FASTEST)->flags & FLAG_UNVERIFIED);
}

static void err_in_the_second_round(struct toy_run *run)
{
    run->answer += run->implementation == FAST && run->earlier == 2;
}

UNIT_TEST(every_sample_must_repeat_the_answer)
{
    simulate(ALL_THREE, err_in_the_second_round);
    assert_mismatch(FAST, "its own earlier run");
    assert_int_equal(stored(FAST)->sample_count, 1);
}

static void err_always(struct toy_run *run)
{
    run->answer += run->implementation == FAST;
}

UNIT_TEST(without_a_warm_up_first_samples_wait_for_their_check)
{
    world.operations.has_workers = false;
    simulate(ALL_THREE "warmups: 0", err_always);
    assert_int_equal(world.runs[0].implementation, PLAIN);
    assert_int_equal(world.run_count, 2 + 1 + 2);
    assert_int_equal(stored(FAST)->sample_count, 0);
    assert_checked(PLAIN, FASTEST, 1);
    assert_checked(FASTEST, PLAIN, 1);
}

static void keep_the_work(struct toy_run *run)
{
    static size_t retirements;
    const bool is_new_worker = run->earlier == 0 || world.retirements != retirements;
    retirements = world.retirements;
    if (run->implementation == FAST)
        run->seconds = is_new_worker ? 1 : unit;
    if (run->implementation == FASTEST && run->earlier == 0)
        run->seconds = 1;
}

UNIT_TEST(work_that_a_worker_keeps_is_flagged_but_one_slow_run_is_not)
{
    simulate(ALL_THREE, keep_the_work);
    assert_true(stored(FAST)->flags & FLAG_QUICKER_AGAIN);
    assert_false(stored(FASTEST)->flags & FLAG_QUICKER_AGAIN);
    ASSERT_NEAR(stored(FAST)->samples->metrics[COLUMN_SECONDS], unit);
}

static void change_all_answers(struct toy_run *run)
{
    run->answer += (double)run->side;
}

UNIT_TEST(an_answer_that_changes_between_the_sides_is_flagged_unless_the_seed_does_too)
{
    simulate_ab(ALL_THREE, ALL_THREE, change_all_answers);
    const struct stored_case *after = stored_in(&world.sides[1].samples, FAST, TILE, 0);
    assert_true(after->flags & FLAG_CHANGED_ANSWER && after->sample_count == 2);
    ASSERT_CONTAINS(after->reason, "differs from that of before");
    assert_false(stored(FAST)->flags & FLAG_CHANGED_ANSWER);

    assert_int_equal(reset_world(NULL), 0);
    simulate_ab(ALL_THREE, ALL_THREE "seed: 2", change_all_answers);
    assert_false(stored_in(&world.sides[1].samples, FAST, TILE, 0)->flags & FLAG_CHANGED_ANSWER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SIMULATION(answers_within_the_tolerance_pass_at_the_timed_steps),
        SIMULATION(an_implementation_that_is_not_listed_checks_but_is_not_stored),
        SIMULATION(a_fault_that_fades_is_found_in_the_early_steps),
        SIMULATION(a_late_fault_is_found_at_the_timed_steps),
        SIMULATION(a_smaller_problem_gives_the_steps_that_the_budget_cut),
        SIMULATION(quick_cases_check_each_other_where_the_reference_cannot_follow),
        SIMULATION(a_case_that_none_can_follow_is_only_partly_checked),
        SIMULATION(the_reference_settles_a_dispute_if_it_can),
        SIMULATION(a_dispute_that_it_cannot_settle_fails_both),
        SIMULATION(the_next_implementation_replaces_a_reference_only_if_they_are_ranked),
        SIMULATION(nan_fails_and_neither_it_nor_a_missing_answer_checks_another),
        SIMULATION(every_sample_must_repeat_the_answer),
        SIMULATION(without_a_warm_up_first_samples_wait_for_their_check),
        SIMULATION(work_that_a_worker_keeps_is_flagged_but_one_slow_run_is_not),
        SIMULATION(an_answer_that_changes_between_the_sides_is_flagged_unless_the_seed_does_too),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
