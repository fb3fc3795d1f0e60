/* The flag `underused`, on made-up times. */
#include "support/unit.h"

#include "runner/command/command.h"

struct example {
    const char *name;
    double wall, timed, cpu; /* without a timed part, it is the wall time */
    bool has_launcher;
};

static void require(bool is_underused, const struct example *examples)
{
    for (const struct example *each = examples; each->name; each++) {
        struct measurement measurement = measurement_empty(STATUS_OK);
        measurement.metrics[COLUMN_WALL_SECONDS] = each->wall;
        measurement.metrics[COLUMN_SECONDS] = each->timed > 0 ? each->timed : each->wall;
        measurement.flags = (each->timed > 0 ? 0U : FLAG_WALL_TIME) |
                            (each->timed > each->wall ? FLAG_EXCEEDS_WALL_TIME : 0U);
        REQUIRE(command_is_underused(&measurement, each->cpu, each->has_launcher) == is_underused,
                "%s", each->name);
    }
}

UNIT_TEST(one_busy_cpu_is_flagged)
{
    static const struct example examples[] = {
        {"serial", 1, 0.99, 1, false},
        {"serial, by wall time", 1, 0, 0.99, false},
        {"at the limit", 1, 1, 1.09, false},
        {"serial, after a long set-up", 1, 0.6, 0.99, false},
        {"serial, after a wait", 1.9, 1, 1, false},
        {"bound by its launcher", 0.81, 0.42, 0.59, true},
        {"bound by its launcher, by wall time", 1.39, 0, 1.17, true},
        {"two ranks bound to one core", 10.4, 10, 5.1, true},
        {0},
    };
    require(true, examples);
}

UNIT_TEST(busy_threads_are_not_flagged_however_slow_the_start)
{
    static const struct example examples[] = {
        {"parallel", 1, 1, 2, false},
        {"past the limit", 1, 1, 1.11, false},
        {"after an equally long wait", 1.99, 1, 1.98, false},
        {"partly parallel, after a wait", 1.9, 1, 1.3, false},
        {"partly parallel, after a slow launcher", 19, 10, 13, true},
        {"brief, after a launcher", 0.62, 0.32, 0.61, true},
        {"brief, after a launcher, by wall time", 0.64, 0, 0.62, true},
        {"after a long wait, by wall time", 3, 0, 2, false},
        {0},
    };
    require(false, examples);
}

UNIT_TEST(what_proves_nothing_is_not_flagged)
{
    static const struct example examples[] = {
        {"mostly untimed", 1, 0.49, 0.49, false},
        {"too short", 0.003, 0, 0.003, false},
        {"behind srun", 10.5, 10, 0.03, true},
        {"behind ssh, by wall time", 0.2, 0, 0.03, false},
        {"a time that cannot be", 1, 2, 1, false},
        {0},
    };
    require(false, examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_busy_cpu_is_flagged),
        cmocka_unit_test(busy_threads_are_not_flagged_however_slow_the_start),
        cmocka_unit_test(what_proves_nothing_is_not_flagged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
