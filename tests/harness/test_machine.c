/* Described machines: topologies through hwloc, and control groups from tests/cases/machines. */
#include "machine/describe.h"
#include "machine/device.h"
#include "plan/design.h"
#include "plan/problem.h"
#include "support/unit.h"

#include <fnmatch.h>

static struct machine machine;

static const char *described(const char *name)
{
    static char path[4096];
    (void)snprintf(path, sizeof path, "%s/machines/%s", getenv("TEST_CASES"), name);
    return path;
}

static void read_machine(const char *variable, const char *topology, const char *cgroups)
{
    struct speedup_error error;
    assert_int_equal(setenv(variable, topology, 1), 0);
    ASSERT_OK(machine_read_host(described(cgroups), &machine, &error), error);
    assert_int_equal(unsetenv(variable), 0);
}

static void assert_recorded(const char *key, const char *expected)
{
    struct provenance provenance = {0};
    struct speedup_error error;
    ASSERT_OK(machine_describe(&machine, NULL, &provenance, &error), error);
    ASSERT_CONTAINS(provenance_get(&provenance, key), expected);
    provenance_free(&provenance);
}

UNIT_TEST(the_tightest_limit_of_any_ancestor_binds)
{
    struct cgroup_limits limits = cgroup_read_limits(described("cgroup-v2"));
    assert_true(limits.cpu_quota == 2 && limits.memory_bytes == 1 << 30);
    limits = cgroup_read_limits(described("cgroup-v1"));
    assert_true(limits.cpu_quota == 1.5 && limits.memory_bytes == 1 << 29);
    limits = cgroup_read_limits(described("absent"));
    assert_true(limits.cpu_quota == 0 && limits.memory_bytes == 0);
}

static void plan_threads(const char *oversubscribe, struct design *design,
                         struct planned_problem *problem)
{
    const struct words overrides = {&oversubscribe, 1};
    const struct speedup_workload *const no_builtins[] = {NULL};
    struct speedup_error error;
    ASSERT_OK(design_open(design,
                          "{workload: command, params: {threads: [2, 8, auto]},"
                          " implementations: {openmp: {run: [true]}}}",
                          "x.yaml", 0, &overrides, NULL, no_builtins, &error) &&
                  problem_plan(design, &machine, 0, source_of(design), problem, &error),
              error);
}

UNIT_TEST(a_quota_of_two_skips_or_flags_eight_threads)
{
    read_machine("HWLOC_SYNTHETIC", "package:1 core:16 pu:1", "cgroup-v2");
    assert_int_equal(machine.topology.allowed_count, 16);
    assert_recorded("cpu_quota", "2");

    for (int flagged = 0; flagged < 2; flagged++) {
        struct design design = {0};
        struct planned_problem problem;
        plan_threads(flagged ? "oversubscribe=true" : "oversubscribe=false", &design, &problem);
        assert_null(problem.cases[0].skip_reason);
        assert_false(problem.cases[0].is_oversubscribed);
        assert_true(problem.cases[1].is_oversubscribed);
        if (flagged)
            assert_null(problem.cases[1].skip_reason);
        else
            assert_string_equal(problem.cases[1].skip_reason,
                                "more threads than the 2 usable CPUs");
        assert_int_equal(problem.cases[2].threads, 2);
        problem_free(&problem);
        design_free(&design);
    }
}

UNIT_TEST(threads_fill_physical_cores_first)
{
    read_machine("HWLOC_SYNTHETIC", "package:2 core:2 pu:2", "absent");
    assert_recorded("cpu_order", "0 2 4 6 1 3 5 7");
    assert_int_equal(machine.topology.alike_count, 2);
}

/* The small cores come first in this machine's numbering. */
UNIT_TEST(large_cores_come_before_small_ones_and_the_mix_is_recorded)
{
    read_machine("HWLOC_XMLFILE", described("hybrid.xml"), "absent");
    assert_recorded("cpu_order", "4 6 0 1 2 3 5 7");
    assert_int_equal(machine.topology.alike_count, 2);
    assert_recorded("core_kinds", "4 cores x 1 thread + 2 cores x 2 threads");
}

UNIT_TEST(cuda_cores_follow_the_architecture)
{
    assert_int_equal(68 * cuda_cores_per_multiprocessor(8, 6), 8704);  /* RTX 3080 */
    assert_int_equal(108 * cuda_cores_per_multiprocessor(8, 0), 6912); /* A100 */
    assert_int_equal(40 * cuda_cores_per_multiprocessor(7, 5), 2560);  /* T4 */
}

UNIT_TEST(each_kind_of_device_has_the_driver_that_writes_its_keys)
{
    const struct device_list one = {1, {{.name = "made up", .processors = 7}}, ""};
    for (size_t i = 0; i < device_kind_count; i++) {
        const struct device_driver *driver = device_driver(&device_kinds[i]);
        struct provenance provenance = {0};
        struct speedup_error error;
        assert_non_null(driver);
        ASSERT_OK(driver->describe(&one, &provenance, &error), error);
        assert_int_equal(fnmatch(device_kinds[i].hardware_keys[0], provenance.entries[0].key, 0),
                         0);
        ASSERT_CONTAINS(provenance.entries[0].value, "made up");
        provenance_free(&provenance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_limit_of_any_ancestor_binds),
        cmocka_unit_test(a_quota_of_two_skips_or_flags_eight_threads),
        cmocka_unit_test(threads_fill_physical_cores_first),
        cmocka_unit_test(large_cores_come_before_small_ones_and_the_mix_is_recorded),
        cmocka_unit_test(cuda_cores_follow_the_architecture),
        cmocka_unit_test(each_kind_of_device_has_the_driver_that_writes_its_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
