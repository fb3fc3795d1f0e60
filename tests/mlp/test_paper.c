/* serial/paper and openmp/paper against the reference. */
#include "properties.h"
#include "support/unit.h"

static const struct subject subjects[] = {
    {&mlp_serial_paper, {.threads = 1}},
    {&mlp_openmp_paper, {.threads = 3}},
};

UNIT_TEST(any_shape_trains_like_the_reference)
{
    for (size_t i = 0; i < SPEEDUP_COUNT(subjects); i++)
        check_shapes(&subjects[i], 20);
}

UNIT_TEST(the_gradient_is_the_slope_of_the_loss)
{
    for (size_t i = 0; i < SPEEDUP_COUNT(subjects); i++)
        check_gradient(&subjects[i]);
}

UNIT_TEST(long_sums_and_extreme_values_stay_accurate)
{
    for (size_t i = 0; i < SPEEDUP_COUNT(subjects); i++) {
        check_long_sums(&subjects[i]);
        check_extremes(&subjects[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_shape_trains_like_the_reference),
        cmocka_unit_test(the_gradient_is_the_slope_of_the_loss),
        cmocka_unit_test(long_sums_and_extreme_values_stay_accurate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
