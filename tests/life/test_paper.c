#include "known_answers.h"
#include "property.h"
#include "support/unit.h"

UNIT_TEST(serial_gives_the_known_answers)
{
    check_known_answers("serial/paper", (struct life_tuning){.threads = 1});
}

UNIT_TEST(openmp_gives_the_known_answers)
{
    check_known_answers("openmp/paper", (struct life_tuning){.threads = 2});
}

static const struct property_test small_problems = {
    .engine = &life_openmp_paper,
    .tuning.threads = 3,
    .seed = 1,
    .trials = 30,
    .min_radius = 1,
    .max_radius = 6,
    .max_width = 70,
    .max_height = 40,
    .max_generations = 6,
};

UNIT_TEST(openmp_agrees_with_serial)
{
    struct speedup_error error;
    ASSERT_OK(property_check(&small_problems, &error), error);
}

static bool evolve_once_too_often(void *engine, int64_t generations, struct speedup_error *error)
{
    return life_serial_paper.evolve(engine, generations + 1, error);
}

UNIT_TEST(a_wrong_engine_is_caught)
{
    struct life_engine wrong = life_serial_paper;
    wrong.evolve = evolve_once_too_often;
    struct property_test test = small_problems;
    test.engine = &wrong;
    struct speedup_error error;
    assert_false(property_check(&test, &error));
    ASSERT_CONTAINS(error.message, "is wrong");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(serial_gives_the_known_answers),
        cmocka_unit_test(openmp_gives_the_known_answers),
        cmocka_unit_test(openmp_agrees_with_serial),
        cmocka_unit_test(a_wrong_engine_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
