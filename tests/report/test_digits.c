/* Numbers as tables print them. */
#include "support/unit.h"

#include "report/text/digits.h"

#include <math.h>

static void expect_time(double mean, double deviation, const char *expected)
{
    const struct estimate estimate = {mean, mean - deviation, mean + deviation};
    const struct digits digits = digits_of(estimate, QUANTITY_TIME, SPREAD_DEVIATION);
    assert_string_equal(digits.text, expected);
}

UNIT_TEST(a_mean_ends_where_its_deviation_does)
{
    expect_time(0.012341, 0.000213, "12.34 ± 0.21 ms");
    expect_time(7252.88, 216.85, "7253 ± 217 s");
    expect_time(1028.39, 0.06765, "1028.39 ± 0.07 s");
    expect_time(2.5e-6, 0, "2.50 ± 0.00 µs");
    expect_time(0.00099999, NAN, "1.00 ms");
    expect_time(NAN, NAN, DIGITS_NONE);
}

UNIT_TEST(a_ratio_has_three_digits_and_its_bounds_as_many_decimals)
{
    struct digits digits =
        digits_of((struct estimate){9.996, 9.51, 10.52}, QUANTITY_RATIO, SPREAD_INTERVAL);
    assert_string_equal(digits.text, "10.0");
    assert_string_equal(digits.bounds, "[9.5, 10.5]");
    digits = digits_of((struct estimate){9.96e-7, NAN, NAN}, QUANTITY_RATIO, SPREAD_INTERVAL);
    assert_string_equal(digits.text, "9.96e-07");
    assert_string_equal(digits.bounds, "");
    digits = digits_of((struct estimate){3.52e13, NAN, NAN}, QUANTITY_RATE, SPREAD_NONE);
    assert_string_equal(digits.text, "35.2 T");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mean_ends_where_its_deviation_does),
        cmocka_unit_test(a_ratio_has_three_digits_and_its_bounds_as_many_decimals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
