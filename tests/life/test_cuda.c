#include "known_answers.h"
#include "property.h"
#include "support/unit.h"

/* From the CUDA runtime, whose headers the host compiler need not find. 0 is success. */
int cudaGetDeviceCount(int *count);

/* Only the default launch shape of cuda/paper depends on the core count, and any shape is right. */
static const struct life_tuning own_shape = {.threads = 1, .cuda_cores = 8704};
static const struct life_tuning odd_shape = {
    .threads = 1, .threads_per_block = 96, .blocks = 7, .cuda_cores = 8704};

static void check_random_problems(const struct life_engine *engine, struct life_tuning tuning)
{
    const struct property_test tests[] = {
        {engine, tuning, 1, 60, 1, 1, 2500, 200, 40},
        {engine, tuning, 2, 40, 2, 5, 1100, 100, 5},
        {engine, tuning, 3, 20, 6, LIFE_MAX_RADIUS, 300, 80, 3},
    };
    struct speedup_error error;
    for (size_t i = 0; i < SPEEDUP_COUNT(tests); i++)
        ASSERT_OK(property_check(&tests[i], &error), error);
}

UNIT_TEST(paper_gives_the_known_answers)
{
    check_known_answers("cuda/paper", own_shape);
    check_known_answers("cuda/paper", odd_shape);
}

UNIT_TEST(tuned_gives_the_known_answers)
{
    check_known_answers("cuda/tuned", own_shape);
    check_known_answers("cuda/tuned", odd_shape);
}

UNIT_TEST(paper_agrees_with_the_cpu)
{
    check_random_problems(&life_cuda_paper, own_shape);
}

UNIT_TEST(tuned_agrees_with_the_cpu)
{
    check_random_problems(&life_cuda_tuned, own_shape);
    check_random_problems(&life_cuda_tuned, odd_shape);
}

int main(void)
{
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != 0 || devices == 0)
        return skip_all("no CUDA device");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paper_gives_the_known_answers),
        cmocka_unit_test(tuned_gives_the_known_answers),
        cmocka_unit_test(paper_agrees_with_the_cpu),
        cmocka_unit_test(tuned_agrees_with_the_cpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
