/* The search for a step count, against models of what a run costs. Nothing is timed. */
#include "schedule/budget.h"
#include "support/dice.h"
#include "support/unit.h"

#include <math.h>

struct model {
    double per_run, per_block, per_step; /* seconds */
    int64_t block, declared;
    double reported;    /* if above 0, whatever the steps */
    int64_t most_steps; /* if above 0, a longer run fails */
    struct dice *noise; /* may be NULL */

    double spent;
    int64_t latest_steps;
    bool has_failed;
};

static double true_seconds(const struct model *model, int64_t steps)
{
    const double blocks = model->block > 0 ? ceil((double)steps / (double)model->block) : 0;
    return model->per_run + blocks * model->per_block + (double)steps * model->per_step;
}

static bool run_model(void *context, int64_t steps, int64_t fallback, struct budget_run *run)
{
    struct model *model = context;
    if (model->most_steps > 0 && steps > model->most_steps) {
        model->has_failed |= fallback == 0;
        return false;
    }
    double seconds = true_seconds(model, steps);
    if (model->noise)
        seconds *= 1 + roll(model->noise, 0, 100) / 2500.0;
    model->spent += seconds;
    model->latest_steps = steps;
    *run = (struct budget_run){seconds, model->reported > 0 ? model->reported : seconds,
                               model->declared};
    return true;
}

static struct budget budget_for(struct model *model, double seconds, int64_t total)
{
    return (struct budget){
        .seconds = seconds, .total = total, .is_timed = true, .run = run_model, .context = model};
}

/* Also checks that the case is left warm at that count. */
static int64_t choose(struct budget budget)
{
    const struct model *model = budget.context;
    const int64_t steps = budget_choose(&budget).steps;
    assert_false(model->has_failed);
    assert_int_equal(model->latest_steps, steps);
    return steps;
}

static int64_t steps_for(struct model model, double seconds, int64_t total)
{
    return choose(budget_for(&model, seconds, total));
}

UNIT_TEST(equal_steps_are_cut_to_the_budget)
{
    assert_int_equal(steps_for((struct model){.per_step = 1}, 0.1, 1000), 1);
    assert_int_equal(steps_for((struct model){.per_step = 0.004}, 0.1, 1000), 20);
    assert_int_equal(steps_for((struct model){.per_step = 0.004}, 0.1, 24), 24);
    assert_int_equal(steps_for((struct model){.per_step = 1}, 0, 1000), 1000);
    assert_int_equal(steps_for((struct model){.per_step = 2e-5}, 1e-9, 1000), 200);
}

UNIT_TEST(a_declared_count_is_rounded_up_and_outranks_the_budget)
{
    const int64_t expected[][3] = {
        {1, 1000, 1},     {3, 1000, 5},    {87, 1000, 100},
        {111, 1000, 200}, {111, 150, 150}, {INT64_MAX, INT64_MAX, INT64_MAX},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(expected); i++) {
        const struct model model = {.per_step = 1, .declared = expected[i][0]};
        assert_int_equal(steps_for(model, 0.1, expected[i][1]), expected[i][2]);
    }
    assert_int_equal(steps_for((struct model){.per_step = 1e-4, .declared = 3}, 0.06, 1000), 500);
}

UNIT_TEST(no_time_goes_into_scaling_where_that_is_known_or_does_not_matter)
{
    struct model declaring = {.per_step = 1, .declared = 1};
    assert_int_equal(choose(budget_for(&declaring, 0.1, 1000)), 1);
    assert_true(declaring.spent == 1);

    for (int64_t declared = 0; declared <= 100; declared += 100) {
        struct model witness = {.per_run = 3, .per_step = 1, .declared = declared};
        struct budget budget = budget_for(&witness, 0.1, 37);
        budget.is_timed = false;
        assert_int_equal(choose(budget), 1);
        assert_true(witness.spent == 4);
    }
}

static double any_seconds(struct dice *dice)
{
    return pow(10, roll(dice, -50, 0) / 10.0);
}

/* Noise of up to 4% can hide that much of a fixed cost, which the margin must absorb. */
UNIT_TEST(undeclared_fixed_costs_and_blocks_are_found)
{
    int lengthened = 0;
    for (uint64_t seed = 0; seed < 5000; seed++) {
        struct dice dice = {.seed = seed};
        struct model model = {.per_step = any_seconds(&dice), .block = roll(&dice, 1, 64)};
        model.per_run = one_in(&dice, 2) ? any_seconds(&dice) : 0;
        model.per_block = one_in(&dice, 2) ? model.per_step * roll(&dice, 0, 200) / 10 : 0;
        model.noise = one_in(&dice, 2) ? &dice : NULL;
        const int64_t total = roll(&dice, 2, 5000);
        const int64_t steps = steps_for(model, 0.1, total);
        const double scaled = true_seconds(&model, steps) / (double)steps * (double)total;
        const double bias = scaled / true_seconds(&model, total);
        REQUIRE(bias < (model.noise && steps <= 2 ? 1.15 : 1.1), "seed %d: %g", (int)seed, bias);
        lengthened += steps > 1 && true_seconds(&model, steps) > 0.125;
    }
    assert_true(lengthened > 1000);
}

UNIT_TEST(the_search_neither_fails_a_case_nor_runs_away)
{
    assert_int_equal(steps_for((struct model){.per_step = 1, .most_steps = 1}, 0.1, 1000), 1);
    assert_int_equal(
        steps_for((struct model){.per_run = 1, .per_step = 1, .most_steps = 7}, 0.1, 1000), 5);
    assert_int_equal(steps_for((struct model){.per_step = 1, .reported = 3}, 0.1, 1000000), 100);

    struct model model = {.per_step = 40};
    struct budget budget = budget_for(&model, 0.1, 1000);
    budget.timeout = 60;
    assert_int_equal(choose(budget), 1);
    assert_true(model.spent == 40);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_steps_are_cut_to_the_budget),
        cmocka_unit_test(a_declared_count_is_rounded_up_and_outranks_the_budget),
        cmocka_unit_test(no_time_goes_into_scaling_where_that_is_known_or_does_not_matter),
        cmocka_unit_test(undeclared_fixed_costs_and_blocks_are_found),
        cmocka_unit_test(the_search_neither_fails_a_case_nor_runs_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
