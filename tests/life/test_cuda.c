/* The CUDA engines on a GPU. With --short, only the small cases, which still reach every kernel:
 * that is the run for compute-sanitizer. */
#include "common/random.h"
#include "devices.h"
#include "fixtures.h"
#include "known_answers.h"
#include "life/cuda/plan.h"
#include "support/dice.h"
#include "support/unit.h"

/* From the CUDA runtime, whose headers the host compiler need not find. 0 is success. */
int cudaGetDeviceCount(int *count);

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

/* With the blocks requested, and a small tile, the plan is the same on every GPU. */
static const struct life_gpu any_gpu = {12, 48 << 10};

static struct life_plan plan_of(struct life_problem problem, struct life_tuning tuning)
{
    struct life_plan plan;
    struct speedup_error error;
    ASSERT_OK(life_plan_choose(&plan, &problem, &tuning, any_gpu, &error), error);
    return plan;
}

/* Each has its own kernels. */
static const char *const radius_1_rules[] = {"B3/S23", "B36/S23"};

/* On several blocks, so that they exchange halos. Strips of every width come up by chance. */
static void check_tile_kernel(struct dice *dice, int thread_rows, bool is_torus, const char *rule)
{
    for (int tries = 0; tries < 100000; tries++) {
        const int width = roll(dice, 3, 1100), height = roll(dice, 3, 400);
        const int threads = LIFE_WARP << roll(dice, 0, 4);
        const struct life_tuning tuning = requested_shape(threads, roll(dice, 2, 12));
        const struct life_problem problem = busy_soup(width, height, is_torus, 1, rule);
        struct life_plan plan;
        struct speedup_error error;
        if (life_plan_choose(&plan, &problem, &tuning, any_gpu, &error) &&
            plan.kernel == LIFE_KERNEL_TILES && plan.thread_rows == thread_rows &&
            plan.strips > 1) {
            check_problem(&life_cuda_tuned, tuning, problem, 3 * plan.depth + 3);
            return;
        }
    }
    REQUIRE(false, "no plan has %d rows per thread", thread_rows);
}

UNIT_TEST(every_tile_kernel_is_right)
{
    static const int heights[] = {LIFE_TILE_HEIGHTS};
    struct dice dice = {.seed = 3};
    for (size_t i = 0; i < 4 * SPEEDUP_COUNT(heights); i++)
        check_tile_kernel(&dice, heights[i / 4], i & 1, radius_1_rules[i >> 1 & 1]);
}

/* Many grids, as a fault in a halo lane seldom reaches the strip's own cells within a round. */
UNIT_TEST(tiles_keep_the_side_borders_dead)
{
    struct dice dice = {.seed = 4};
    for (int example = 0; example < 400; example++) {
        const int columns = roll(&dice, 1, 12), width = 32 * columns + roll(&dice, -1, 1);
        const int height = roll(&dice, 3, 300), threads = LIFE_WARP << roll(&dice, 0, 2);
        const struct life_tuning tuning = requested_shape(threads, roll(&dice, 1, 12));
        struct life_problem problem = busy_soup(width, height, false, 1, "B3/S23");
        problem.density_threshold = random_threshold(roll(&dice, 20, 70) / 100.0);
        check_problem(&life_cuda_tuned, tuning, problem, plan_of(problem, tuning).depth + 2);
    }
}

static void check_shared_tiles(int examples)
{
    for (int example = 0; example < examples; example++) {
        struct dice dice = {.seed = 6, .stream = (uint64_t)example};
        const int radius = 1 + example % LIFE_SHARED_MAX_RADIUS;
        struct life_problem problem;
        struct life_tuning tuning;
        do {
            const int width = 2 * radius + roll(&dice, 1, 4 << roll(&dice, 0, 7));
            const int height = 2 * radius + roll(&dice, 1, 4 << roll(&dice, 0, 6));
            const int threads = LIFE_WARP * roll(&dice, 1, 1 << roll(&dice, 0, 4));
            tuning = requested_shape(threads, roll(&dice, 1, 12));
            problem = busy_soup(width, height, example & 1, radius, "B36/S23");
            problem.noise_threshold = radius == 1 || example & 2 ? random_threshold(0.01) : 0;
        } while (tuning.threads_per_block > LIFE_SLIDING_MAX_THREADS(radius) ||
                 plan_of(problem, tuning).kernel != LIFE_KERNEL_SHARED_TILES);
        check_problem(&life_cuda_tuned, tuning, problem, 3 * plan_of(problem, tuning).depth + 2);
    }
}

/* On a torus and within borders, with noise and without. */
UNIT_TEST(every_shared_tile_kernel_is_right)
{
    check_shared_tiles(4 * LIFE_SHARED_MAX_RADIUS);
}

UNIT_TEST(shared_tiles_of_any_shape_are_right)
{
    check_shared_tiles(400);
}

UNIT_TEST(every_pipeline_kernel_is_right)
{
    static const struct {
        int width, threads, blocks;
        bool is_torus;
        int column_words;
    } cases[] = {
        {1501, 32, 2, false, LIFE_INTERLEAVED_WORDS},
        {1502, 32, 2, false, LIFE_INTERLEAVED_WORDS},
        {1503, 32, 2, false, LIFE_INTERLEAVED_WORDS},
        {1536, 32, 2, false, LIFE_INTERLEAVED_WORDS},
        {128, 32, 1, false, LIFE_INTERLEAVED_WORDS},
        {4000, 32, 1, false, LIFE_INTERLEAVED_WORDS},
        {640, 64, 1, true, LIFE_INTERLEAVED_WORDS},
        {1501, 32, 2, true, 1},
        {21, 64, 1, true, 1},
    };
    for (size_t i = 0; i < 2 * SPEEDUP_COUNT(cases); i++) {
        const struct life_tuning tuning =
            requested_shape(cases[i / 2].threads, cases[i / 2].blocks);
        struct life_problem problem =
            busy_soup(cases[i / 2].width, 31, cases[i / 2].is_torus, 1, radius_1_rules[i % 2]);
        while (plan_of(problem, tuning).kernel != LIFE_KERNEL_PIPELINE)
            problem.height += 2;
        const struct life_plan plan = plan_of(problem, tuning);
        assert_int_equal(plan.column_words, cases[i / 2].column_words);
        check_problem(&life_cuda_tuned, tuning, problem, 2 * plan.depth + 3);
        problem.noise_threshold = random_threshold(0.01);
        while (plan_of(problem, tuning).kernel != LIFE_KERNEL_PIPELINE)
            problem.height += 2;
        check_problem(&life_cuda_tuned, tuning, problem, 2);
    }
}

/* The rows beyond one border then reach past the other. */
UNIT_TEST(a_pipeline_deeper_than_the_grid_is_right)
{
    const struct life_tuning tuning = requested_shape(64, 2);
    for (int height = 3; height <= 10; height++) {
        const struct life_problem problem = busy_soup(8192, height, false, 1, "B3/S23");
        const struct life_plan plan = plan_of(problem, tuning);
        assert_int_equal(plan.kernel, LIFE_KERNEL_PIPELINE);
        check_problem(&life_cuda_tuned, tuning, problem, plan.depth + 2);
    }
}

UNIT_TEST(every_radius_is_right)
{
    for (int radius = 1; radius <= LIFE_MAX_RADIUS; radius++) {
        for (int is_torus = 0; is_torus <= 1; is_torus++) {
            struct life_problem problem =
                busy_soup(200 + 7 * radius, 61, is_torus, radius, "B3/S23");
            problem.noise_threshold = radius % 4 == 1 ? random_threshold(0.01) : 0;
            check_problem(&life_cuda_paper, odd_shape, problem, 3);
            check_problem(&life_cuda_texture, odd_shape, problem, 3);
            const struct life_tuning tuning = requested_shape(32, 2);
            const enum life_kernel walk = radius > 1 ? LIFE_KERNEL_SLIDING : LIFE_KERNEL_PIPELINE;
            while (plan_of(problem, tuning).kernel != walk)
                problem.height += 20;
            check_problem(&life_cuda_tuned, tuning, problem, 3);
        }
    }
}

/* Only rows that are nearly full reach the highest bit of the largest radius's sums. */
UNIT_TEST(a_dense_grid_is_right_at_the_largest_radius)
{
    struct life_problem problem = busy_soup(300, 150, true, LIFE_MAX_RADIUS, NULL);
    problem.density_threshold = random_threshold(0.95);
    problem.rule = rule_of("R16,C0,M1,S1000..1035,B1000..1035,NM", LIFE_MAX_RADIUS);
    check_problem(&life_cuda_tuned, requested_shape(64, 2), problem, 1);
}

UNIT_TEST(a_shape_that_cannot_run_is_skipped)
{
    const struct life_problem problem = busy_soup(300, 300, false, 1, "B3/S23");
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
    const struct life_problem problem = busy_soup(131, 70, true, LIFE_MAX_RADIUS, NULL);
    check_problem(&life_cuda_paper, requested_shape(1, 5), problem, 1);
    check_problem(&life_cuda_paper, requested_shape(1024, 100000), problem, 2);
}

UNIT_TEST(a_long_run_takes_several_launches)
{
    check_problem(&life_cuda_tuned, own_shape, busy_soup(40, 40, true, 8, NULL), 9001);
    struct life_problem noisy = busy_soup(20, 20, true, 5, NULL);
    noisy.noise_threshold = random_threshold(0.01);
    check_problem(&life_cuda_tuned, own_shape, noisy, 25001);
    check_problem(&life_cuda_tuned, own_shape, busy_soup(24, 20, true, 1, "B2/S"), 140001);
}

UNIT_TEST(texture_is_right)
{
    check_known_answers("cuda/texture", own_shape);
    check_random_problems(&life_cuda_texture, odd_shape);
}

UNIT_TEST(the_engines_agree_on_large_grids)
{
    check_large_grids(&life_cuda_tuned, &life_cuda_paper);
}

int main(int argument_count, char **arguments)
{
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != 0 || devices == 0)
        return skip_all("no CUDA device");
    const struct CMUnitTest small_cases[] = {
        cmocka_unit_test(every_tile_kernel_is_right),
        cmocka_unit_test(every_shared_tile_kernel_is_right),
        cmocka_unit_test(every_pipeline_kernel_is_right),
        cmocka_unit_test(a_pipeline_deeper_than_the_grid_is_right),
        cmocka_unit_test(every_radius_is_right),
        cmocka_unit_test(a_dense_grid_is_right_at_the_largest_radius),
    };
    const struct CMUnitTest others[] = {
        cmocka_unit_test(a_shape_that_cannot_run_is_skipped),
        cmocka_unit_test(tuned_agrees_with_the_cpu),
        cmocka_unit_test(tiles_keep_the_side_borders_dead),
        cmocka_unit_test(shared_tiles_of_any_shape_are_right),
        cmocka_unit_test(paper_agrees_with_the_cpu),
        cmocka_unit_test(paper_runs_in_any_shape),
        cmocka_unit_test(paper_gives_the_known_answers),
        cmocka_unit_test(tuned_gives_the_known_answers),
        cmocka_unit_test(texture_is_right),
        cmocka_unit_test(a_long_run_takes_several_launches),
        cmocka_unit_test(the_engines_agree_on_large_grids),
    };
    const int failures = cmocka_run_group_tests(small_cases, NULL, NULL);
    if (argument_count == 2 && strcmp(arguments[1], "--short") == 0)
        return failures;
    return failures + cmocka_run_group_tests(others, NULL, NULL);
}
