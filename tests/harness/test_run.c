#include "runner/plugin/plugin.h"
#include "runner/process/child.h"
#include "runner/worker/protocol.h"
#include "schedule/budget.h"
#include "schedule/forecast.h"
#include "support/unit.h"
#include "verify/answer.h"

#include <math.h>

UNIT_TEST(a_budget_gives_all_steps_or_a_round_count)
{
    assert_int_equal(budget_steps(1, 0.001, 999), 999);
    assert_int_equal(budget_steps(1, 0.0011, 1000), 500);
    assert_int_equal(budget_steps(1, 0.03, 1000), 20);
    assert_int_equal(budget_steps(1, 0.06, 1000), 10);
    assert_int_equal(budget_steps(1, 30, 1000), 1);
    assert_int_equal(budget_steps(1, 0, 1000), 1000);
}

static double distance(double a, double b, double expected_a, double expected_b)
{
    const struct answer given = {ANSWER_NUMBERS, .numbers = (double[]){a, b}, .count = 2};
    const struct answer expected = {ANSWER_NUMBERS, .numbers = (double[]){expected_a, expected_b},
                                    .count = 2};
    return answer_distance(&given, &expected).norm;
}

static bool are_within(const struct answer *given, const struct answer *expected, double tolerance)
{
    return distance_is_allowed(answer_distance(given, expected),
                               &(struct speedup_workload){.tolerance = tolerance});
}

UNIT_TEST(answers_are_compared_in_the_two_norm)
{
    assert_true(fabs(distance(3, 5, 3, 4) - 0.2) < 1e-15);
    assert_true(fabs(distance(3e200, 5e200, 3e200, 4e200) - 0.2) < 1e-15);
    assert_true(distance(0, 0, 0, 0) == 0);
    assert_true(isinf(distance(1e-300, 0, 0, 0)));
    assert_true(isnan(distance(NAN, 1, NAN, 1)));
    assert_true(isnan(distance(INFINITY, 1, INFINITY, 1)));

    const struct answer one = {ANSWER_DIGEST, .digest = 1};
    const struct answer other = {ANSWER_DIGEST, .digest = 2};
    assert_true(are_within(&one, &one, 0));
    assert_false(are_within(&one, &other, 1));
}

/* An infinite one would let any two digests agree. */
UNIT_TEST(a_tolerance_must_be_finite)
{
    const struct speedup_implementation only = {.name = "serial", .unavailable = "not built"};
    struct speedup_workload workload = {
        .name = "loose",
        .implementations = (const struct speedup_implementation *[]){&only},
        .implementation_count = 1,
    };
    struct speedup_error error;
    ASSERT_OK(tables_check(&workload, &error), error);
    workload.tolerance = INFINITY;
    assert_false(tables_check(&workload, &error));
    ASSERT_CONTAINS(error.message, "tolerance");
    workload.tolerance = 0;
    workload.largest_error = NAN;
    assert_false(tables_check(&workload, &error));
    ASSERT_CONTAINS(error.message, "largest_error");
}

UNIT_TEST(the_forecast_scales_with_work_up_to_the_budget)
{
    static struct design design;
    static struct design *designs[] = {&design};
    static struct plan plan = {.shard = {.count = 1}, .designs = designs, .count = 1};
    static struct problem_size sizes[] = {{10, 100, 1, 0, 0}, {10, 400, 1, 1, 0}};
    static const struct runner_operations operations = {.has_workers = true};
    static struct runner runner = {.operations = &operations};
    design.sizes = sizes;
    design.runner = &runner;
    design.problem_count = 2;
    design.cases_per_problem = 1;
    design.config.repeats = 4;

    struct pace pace = {0};
    const struct forecast forecast = {&plan, &design, .paces = &pace, .total_cases = 2};
    assert_true(forecast_seconds_left(&forecast, 0) < 0);
    pace = (struct pace){.is_known = true, .seconds_per_work = 0.125 / 100};
    assert_true(fabs(forecast_seconds_left(&forecast, 1) - (5 * 1.25 + 5 * 5 - 1)) < 1e-9);
    design.config.max_seconds = 1.3;
    assert_true(fabs(forecast_seconds_left(&forecast, 1) - (5 * 1.25 + 5 * 1 - 1)) < 1e-9);
    pace.fewest_steps = 5;
    assert_true(fabs(forecast_seconds_left(&forecast, 1) - (5 * 1.25 + 5 * 2.5 - 1)) < 1e-9);
}

UNIT_TEST(a_measurement_survives_the_channel_and_a_cut_one_is_refused)
{
    struct measurement sent = {.metrics = {1.5},
                               .answer = {ANSWER_NUMBERS, .numbers = (double[]){1, 2}, .count = 2}};
    sent.outputs[3] = speedup_text("0xb65d0a13");
    struct buffer message = {0};
    measurement_encode(&sent, &message);

    struct measurement received;
    assert_int_equal(message_missing(&message), 0);
    REQUIRE(measurement_decode(&message, &received), "refused");
    assert_true(received.metrics[COLUMN_SECONDS] == 1.5 &&
                are_within(&received.answer, &sent.answer, 0));
    assert_string_equal(received.outputs[3].text, "0xb65d0a13");

    buffer_truncate(&message, message.length - 8);
    assert_int_equal(message_missing(&message), 8);
    assert_false(measurement_decode(&message, &received));
    buffer_free(&message);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_budget_gives_all_steps_or_a_round_count),
        cmocka_unit_test(answers_are_compared_in_the_two_norm),
        cmocka_unit_test(a_tolerance_must_be_finite),
        cmocka_unit_test(the_forecast_scales_with_work_up_to_the_budget),
        cmocka_unit_test(a_measurement_survives_the_channel_and_a_cut_one_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
