/* How the workload resolves its parameters, and what it tells the harness. */
#include "base/cache.h"
#include "fixtures.h"
#include "life/grid.h"
#include "life/parameters.h"
#include "life/workload.h"
#include "support/repetition.h"
#include "support/scratch.h"
#include "support/unit.h"

/* 0 or NULL leaves a parameter unset. */
struct request {
    int size, width, height, radius;
    const char *rule;
};

static struct speedup_value unless_zero(int integer)
{
    return integer ? speedup_integer(integer) : (struct speedup_value){0};
}

static struct speedup_problem problem_for(struct request request)
{
    struct speedup_problem problem = default_problem();
    problem.values[LIFE_SIZE] = unless_zero(request.size);
    problem.values[LIFE_WIDTH] = unless_zero(request.width);
    problem.values[LIFE_HEIGHT] = unless_zero(request.height);
    problem.values[LIFE_RADIUS] = unless_zero(request.radius);
    if (request.rule)
        problem.values[LIFE_RULE] = speedup_text(request.rule);
    return problem;
}

static void open_problem(struct speedup_problem *problem)
{
    struct speedup_error error;
    ASSERT_OK(life_workload.open_problem(problem, &error), error);
}

/* Runs serial/tuned, and leaves the output without what it pointed to. */
static struct speedup_output run(const struct speedup_problem *problem, int64_t steps)
{
    const struct speedup_implementation *tuned =
        find_implementation(&life_workload, "serial/tuned");
    const struct speedup_case request = {.problem = problem, .threads = 1};
    struct speedup_output output;
    struct speedup_error error;
    void *state = NULL;
    ASSERT_OK(run_to_output(tuned, &request, steps, &state, &output, &error), error);
    tuned->close(state);
    return output;
}

UNIT_TEST(results_record_what_was_resolved)
{
    const char *const bosco = "R5,C0,M1,S34..58,B34..45,NM";
    const struct {
        struct request given, resolved;
    } cases[] = {
        {{0}, {1024, 1024, 1024, 1, "B3/S23"}},
        {{.size = 5, .radius = 2}, {5, 5, 5, 2, "R2,C0,M1,S7..12,B7..9,NM"}},
        {{.size = 64, .width = 64}, {64, 64, 64, 1, "B3/S23"}},
        {{.width = 70, .height = 30, .rule = bosco}, {0, 70, 30, 5, bosco}},
        {{.height = 40, .radius = 9, .rule = "B3/S23"}, {0, 1024, 40, 9, "B3/S23"}},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(cases); i++) {
        const struct request expected = cases[i].resolved;
        struct speedup_problem problem = problem_for(cases[i].given);
        open_problem(&problem);
        assert_int_equal(problem.values[LIFE_SIZE].integer, expected.size);
        assert_int_equal(problem.values[LIFE_WIDTH].integer, expected.width);
        assert_int_equal(problem.values[LIFE_HEIGHT].integer, expected.height);
        assert_int_equal(problem.values[LIFE_RADIUS].integer, expected.radius);
        assert_string_equal(problem.values[LIFE_RULE].text, expected.rule);
        assert_int_equal(problem.steps, 1000);
        assert_int_equal((int)problem.work_per_step, expected.width * expected.height);
        life_workload.close_problem(&problem);
    }
}

UNIT_TEST(a_conflict_names_the_parameter_at_fault)
{
    const struct {
        struct request given;
        const char *parameter, *cause;
    } cases[] = {
        {{.size = 64, .height = 32}, "height", "but size is 64"},
        {{.size = 10, .radius = 5}, "size", "at least 11"},
        {{.width = 4, .height = 50, .radius = 2}, "width", "at least 5"},
        {{.radius = 6}, "radius", "no default rule"},
        {{.radius = 3, .rule = "R2,C0,M1,S7..12,B7..9,NM"}, "rule", "`radius` is 3"},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(cases); i++) {
        struct speedup_problem problem = problem_for(cases[i].given);
        struct speedup_error error;
        assert_false(life_workload.open_problem(&problem, &error));
        assert_string_equal(error.parameter, cases[i].parameter);
        ASSERT_CONTAINS(error.message, cases[i].cause);
        life_workload.close_problem(&problem);
    }
}

UNIT_TEST(the_largest_grid_is_planned_without_building_it)
{
    struct speedup_problem problem = problem_for((struct request){.size = LIFE_MAX_SIDE});
    open_problem(&problem);
    const struct speedup_case request = {.problem = &problem, .threads = 1};
    const double packed = (double)life_grid_bytes(LIFE_MAX_SIDE, LIFE_MAX_SIDE);
    struct speedup_memory memory;
    struct speedup_error error;
    ASSERT_OK(find_implementation(&life_workload, "serial/paper")->plan(&request, &memory, &error),
              error);
    assert_true(memory.host_bytes == 18 * packed);
    ASSERT_OK(find_implementation(&life_workload, "serial/tuned")->plan(&request, &memory, &error),
              error);
    assert_true(memory.host_bytes > 3 * packed && memory.host_bytes < 4 * packed);
    life_workload.close_problem(&problem);
}

UNIT_TEST(a_reduced_problem_is_small_and_stays_busy)
{
    for (int radius = 1; radius <= 5; radius++) {
        struct speedup_problem problem =
            problem_for((struct request){.size = 65536, .radius = radius});
        problem.reduced = true;
        open_problem(&problem);
        const struct speedup_output output = run(&problem, 37);
        const double alive = (double)output.columns[LIFE_POPULATION].integer;
        assert_true(problem.work_per_step < 300000);
        assert_true(alive > 0.1 * problem.work_per_step);
        assert_false(output.empty);
        assert_int_equal(output.columns[LIFE_CELLS_READ].integer,
                         (2 * radius + 1) * (2 * radius + 1));
        life_workload.close_problem(&problem);
    }
}

UNIT_TEST(a_dead_grid_is_reported_as_empty)
{
    struct speedup_problem problem = problem_for((struct request){.size = 40, .rule = "B/S"});
    open_problem(&problem);
    assert_false(run(&problem, 0).empty);
    assert_true(run(&problem, 1).empty);
    life_workload.close_problem(&problem);
}

UNIT_TEST(generations_that_are_computed_together_are_not_cut_apart)
{
    struct speedup_problem problem = problem_for((struct request){.size = 200});
    open_problem(&problem);
    assert_int_equal(run(&problem, 1).fewest_steps, 3 * 64);
    life_workload.close_problem(&problem);

    problem = problem_for((struct request){.size = 200});
    problem.values[LIFE_NOISE] = speedup_real(0.01);
    open_problem(&problem);
    assert_int_equal(run(&problem, 1).fewest_steps, 1);
    life_workload.close_problem(&problem);
}

static struct speedup_problem pattern_problem(int size, struct cache *cache)
{
    struct speedup_problem problem = problem_for((struct request){.size = size});
    problem.values[LIFE_PATTERN] = speedup_text("mine.rle");
    problem.values[LIFE_PATTERN].path = "mine.rle";
    problem.cache = cache_open(cache);
    return problem;
}

UNIT_TEST(a_pattern_is_cached_for_its_own_grid_unless_that_is_far_larger)
{
    static const char glider[] = "x = 3, y = 3\nbo$2bo$3o!", damaged[] = "x = 3, y = 3\n?";
    struct cache cache = {0};
    struct speedup_error error;
    write_file("mine.rle", glider, sizeof glider - 1);
    for (int pass = 0; pass < 2; pass++) {
        struct speedup_problem problem = pattern_problem(16, &cache);
        open_problem(&problem);
        assert_int_equal(run(&problem, 4).columns[LIFE_POPULATION].integer, 5);
        life_workload.close_problem(&problem);
        write_file("mine.rle", damaged, sizeof damaged - 1);
    }
    struct speedup_problem problem = pattern_problem(17, &cache);
    assert_false(life_workload.open_problem(&problem, &error));
    life_workload.close_problem(&problem);

    write_file("mine.rle", glider, sizeof glider - 1);
    problem = pattern_problem(1024, &cache);
    open_problem(&problem);
    assert_int_equal(run(&problem, 0).columns[LIFE_POPULATION].integer, 5);
    assert_in_range(lseek(cache.descriptor, 0, SEEK_END), 1, 1024);
    life_workload.close_problem(&problem);
    cache_close(&cache);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_record_what_was_resolved),
        cmocka_unit_test(a_conflict_names_the_parameter_at_fault),
        cmocka_unit_test(the_largest_grid_is_planned_without_building_it),
        cmocka_unit_test(a_reduced_problem_is_small_and_stays_busy),
        cmocka_unit_test(a_dead_grid_is_reported_as_empty),
        cmocka_unit_test(generations_that_are_computed_together_are_not_cut_apart),
        cmocka_unit_test(a_pattern_is_cached_for_its_own_grid_unless_that_is_far_larger),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
