/* Run under OMP_WAIT_POLICY=active, both with and without OpenMP's own way to end its threads. */
#include "base/clock.h"
#include "runner/worker/worker.h"
#include "support/unit.h"

#include <omp.h>
#include <time.h>

enum { THREADS = 2 };
static const double nap_seconds = 0.2;

static bool nap(void *cpu_seconds, struct speedup_error *error)
{
    const clock_t before = clock();
    clock_sleep(nap_seconds);
    *(double *)cpu_seconds = (double)(clock() - before) / CLOCKS_PER_SEC;
    return before != (clock_t)-1 || SPEEDUP_FAIL(error, "no CPU time");
}

UNIT_TEST(a_resting_team_takes_no_cpu_and_starts_again)
{
    omp_set_num_threads(THREADS);
    for (int repetition = 0; repetition < 3; repetition++) {
        assert_int_equal(team_start(), THREADS);
        double cpu_seconds = nap_seconds;
        struct speedup_error error;
        ASSERT_OK(team_rest_during(nap, &cpu_seconds, &error), error);
        REQUIRE(cpu_seconds < nap_seconds / 10, "it spun for %g s", cpu_seconds);
    }
}

static bool refuse(void *context, struct speedup_error *error)
{
    return SPEEDUP_FAIL(error, "%s", (const char *)context);
}

UNIT_TEST(a_failed_wait_is_passed_on)
{
    char cause[] = "no order";
    struct speedup_error error;
    assert_false(team_rest_during(refuse, cause, &error));
    assert_string_equal(error.message, cause);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resting_team_takes_no_cpu_and_starts_again),
        cmocka_unit_test(a_failed_wait_is_passed_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
