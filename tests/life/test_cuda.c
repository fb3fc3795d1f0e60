/* Both CUDA engines on a GPU. With --short, only the small cases, which still reach every kernel:
 * that is the run for compute-sanitizer. */
#include "common/random.h"
#include "fixtures.h"
#include "known_answers.h"
#include "life/cuda/plan.h"
#include "life/grid.h"
#include "life/rule.h"
#include "property.h"
#include "support/unit.h"

#include <stdio.h>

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

/* A soup under a rule that stays busy. `radius_1_rule` applies only at that radius. */
static struct life_problem soup(int width, int height, bool is_torus, int radius,
                                const char *radius_1_rule)
{
    struct life_problem problem = {.width = width,
                                   .height = height,
                                   .is_torus = is_torus,
                                   .seed = 11,
                                   .density_threshold = random_threshold(0.4)};
    const int cells = life_cells_read(radius);
    char range_rule[64];
    (void)snprintf(range_rule, sizeof range_rule, "R%d,C0,M1,S%d..%d,B%d..%d,NM", radius,
                   cells * 26 / 100, cells * 48 / 100, cells * 26 / 100, cells * 38 / 100);
    problem.rule = rule_of(radius == 1 ? radius_1_rule : range_rule, radius);
    return problem;
}

static struct life_tuning requested_shape(int threads_per_block, int blocks)
{
    return (struct life_tuning){
        .threads = 1, .threads_per_block = threads_per_block, .blocks = blocks};
}

static void check_problem(const struct life_engine *engine, struct life_tuning tuning,
                          struct life_problem problem, int generations)
{
    struct speedup_error error;
    ASSERT_OK(property_check_problem(engine, tuning, &problem, generations, &error), error);
}

/* When the number of blocks is requested, the plan is the same on every GPU. */
static struct life_plan plan_of(struct life_problem problem, struct life_tuning tuning)
{
    struct life_plan plan;
    struct speedup_error error;
    ASSERT_OK(life_plan_choose(&plan, &problem, &tuning, 1, &error), error);
    return plan;
}

/* Each has its own kernels. */
static const char *const radius_1_rules[] = {"B3/S23", "B36/S23"};

UNIT_TEST(every_tile_kernel_is_right)
{
    static const int heights[] = {LIFE_TILE_HEIGHTS};
    const struct life_tuning tuning = requested_shape(LIFE_TILE_MAX_THREADS, 2);
    for (size_t i = 0; i < 4 * SPEEDUP_COUNT(heights); i++) {
        struct life_problem problem = soup(1001, 3, i & 1, 1, radius_1_rules[i >> 1 & 1]);
        struct life_plan plan;
        do {
            problem.height++;
            plan = plan_of(problem, tuning);
            assert_int_equal(plan.kernel, LIFE_KERNEL_TILES);
        } while (plan.warp_rows != heights[i / 4]);
        check_problem(&life_cuda_tuned, tuning, problem, 2 * plan.depth + 3);
    }
}

UNIT_TEST(every_pipeline_kernel_is_right)
{
    static const struct {
        int width, threads, blocks;
        bool is_torus;
        int column_words;
    } cases[] = {
        {1501, 32, 2, false, LIFE_INTERLEAVED_WORDS},
        {4000, 32, 1, false, LIFE_INTERLEAVED_WORDS},
        {640, 64, 1, true, LIFE_INTERLEAVED_WORDS},
        {1501, 32, 2, true, 1},
        {21, 64, 1, true, 1},
    };
    for (size_t i = 0; i < 2 * SPEEDUP_COUNT(cases); i++) {
        const struct life_tuning tuning =
            requested_shape(cases[i / 2].threads, cases[i / 2].blocks);
        struct life_problem problem =
            soup(cases[i / 2].width, 31, cases[i / 2].is_torus, 1, radius_1_rules[i % 2]);
        while (plan_of(problem, tuning).kernel != LIFE_KERNEL_PIPELINE)
            problem.height += 2;
        const struct life_plan plan = plan_of(problem, tuning);
        assert_int_equal(plan.column_words, cases[i / 2].column_words);
        check_problem(&life_cuda_tuned, tuning, problem, 2 * plan.depth + 3);
        problem.noise_threshold = random_threshold(0.01);
        check_problem(&life_cuda_tuned, tuning, problem, 2);
    }
}

UNIT_TEST(every_radius_is_right)
{
    for (int radius = 1; radius <= LIFE_MAX_RADIUS; radius++) {
        for (int is_torus = 0; is_torus <= 1; is_torus++) {
            struct life_problem problem = soup(200 + 7 * radius, 61, is_torus, radius, "B3/S23");
            problem.noise_threshold = radius % 4 == 1 ? random_threshold(0.01) : 0;
            check_problem(&life_cuda_paper, odd_shape, problem, 3);
            check_problem(&life_cuda_tuned, requested_shape(64, 2), problem, 3);
        }
    }
}

UNIT_TEST(a_shape_that_cannot_run_is_skipped)
{
    const struct life_problem problem = soup(300, 300, false, 1, "B3/S23");
    const struct life_tuning shapes[] = {requested_shape(100, 0), requested_shape(1024, 0),
                                         requested_shape(0, INT32_MAX)};
    for (size_t i = 0; i < SPEEDUP_COUNT(shapes); i++) {
        void *engine = NULL;
        struct speedup_error error;
        assert_false(life_cuda_tuned.open(&problem, &shapes[i], &engine, &error));
        life_cuda_tuned.close(engine);
        REQUIRE(error.skip, "%s", error.message);
    }
}

UNIT_TEST(paper_runs_in_any_shape)
{
    const struct life_problem problem = soup(131, 70, true, LIFE_MAX_RADIUS, NULL);
    check_problem(&life_cuda_paper, requested_shape(1, 5), problem, 1);
    check_problem(&life_cuda_paper, requested_shape(1024, 100000), problem, 2);
}

UNIT_TEST(a_long_run_takes_several_launches)
{
    check_problem(&life_cuda_tuned, own_shape, soup(40, 40, true, 2, NULL), 9001);
    check_problem(&life_cuda_tuned, own_shape, soup(24, 20, true, 1, "B2/S"), 140001);
}

static uint32_t checksum_after(const struct life_engine *engine, const struct life_problem *problem,
                               int generations)
{
    void *state = NULL;
    struct life_grid grid;
    struct speedup_error error;
    ASSERT_OK(life_grid_create(&grid, problem->width, problem->height, &error) &&
                  engine->open(problem, &own_shape, &state, &error) && engine->sow(state, &error) &&
                  engine->evolve(state, generations, &error) && engine->fetch(state, &grid, &error),
              error);
    engine->close(state);
    assert_true(life_grid_population(&grid) > 0);
    const uint32_t checksum = life_grid_crc32(&grid);
    life_grid_free(&grid);
    return checksum;
}

/* Races between blocks show only on grids that fill the GPU, which the CPU is too slow for. */
UNIT_TEST(the_engines_agree_on_large_grids)
{
    static const struct {
        int width, height;
        bool is_torus;
        int radius;
        const char *rule;
    } cases[] = {
        {1023, 1025, true, 1, "B36/S23"},  {2048, 2048, true, 1, "B3/S23"},
        {4096, 4096, false, 1, "B3/S23"},  {6001, 5000, true, 1, "B3/S23"},
        {12001, 9000, false, 1, "B3/S23"}, {12001, 9000, true, 1, "B3/S23"},
        {12800, 9001, true, 1, "B36/S23"}, {150001, 700, false, 1, "B3/S23"},
        {4097, 4095, true, 2, NULL},       {4096, 4096, false, 5, NULL},
        {2000, 2000, true, 16, NULL},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(cases); i++) {
        const struct life_problem problem = soup(cases[i].width, cases[i].height, cases[i].is_torus,
                                                 cases[i].radius, cases[i].rule);
        assert_int_equal(checksum_after(&life_cuda_tuned, &problem, 203),
                         checksum_after(&life_cuda_paper, &problem, 203));
    }
}

int main(int argument_count, char **arguments)
{
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != 0 || devices == 0)
        return skip_all("no CUDA device");
    const struct CMUnitTest small_cases[] = {
        cmocka_unit_test(every_tile_kernel_is_right),
        cmocka_unit_test(every_pipeline_kernel_is_right),
        cmocka_unit_test(every_radius_is_right),
    };
    const struct CMUnitTest others[] = {
        cmocka_unit_test(a_shape_that_cannot_run_is_skipped),
        cmocka_unit_test(tuned_agrees_with_the_cpu),
        cmocka_unit_test(paper_agrees_with_the_cpu),
        cmocka_unit_test(paper_runs_in_any_shape),
        cmocka_unit_test(paper_gives_the_known_answers),
        cmocka_unit_test(tuned_gives_the_known_answers),
        cmocka_unit_test(a_long_run_takes_several_launches),
        cmocka_unit_test(the_engines_agree_on_large_grids),
    };
    const int failures = cmocka_run_group_tests(small_cases, NULL, NULL);
    if (argument_count == 2 && strcmp(arguments[1], "--short") == 0)
        return failures;
    return failures + cmocka_run_group_tests(others, NULL, NULL);
}
