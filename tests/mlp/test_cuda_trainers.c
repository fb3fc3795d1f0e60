/* The CUDA trainers against the reference, on a GPU.
 * With the argument `short`, only the small cases run: few enough for compute-sanitizer. */
#include "cuda_paths.h"
#include "properties.h"
#include "support/unit.h"

static const struct subject paper = {&mlp_cuda_paper, {0}};
static const struct subject tuned = {&mlp_cuda_tuned, {0}};
static const struct subject on_tensor_cores = {&mlp_cuda_tuned, {.allows_tf32 = true}};

/* Too large for any GPU's shared memory. */
static const int layered_widths[] = {150, 130, 3, 0};

static struct gpu_limits gpu;

static void check_requested(const struct subject *subject, int threads_per_block, int blocks,
                            const int *widths, size_t rows)
{
    const struct subject launched = requesting(subject, threads_per_block, blocks);
    check_shape(&launched, widths, rows);
}

UNIT_TEST(the_paper_kernels_stride_over_rows_and_neurons)
{
    static const int widths[] = {5, 7, 6, 3, 0};
    check_shape(&paper, widths, 45);
    check_requested(&paper, 1, 1, widths, 45);
    check_requested(&paper, 4, 8, widths, 301);
    check_requested(&paper, 33, 64, widths, 45);
}

static void check_new_path(const struct planned_case *planned)
{
    if (planned->takes_new_path)
        check_shape(&(struct subject){&mlp_cuda_tuned, planned->tuning},
                    planned->problem->network.widths, planned->problem->training.count);
}

UNIT_TEST(every_resident_path_is_right)
{
    visit_resident_paths(&gpu, check_new_path);
}

UNIT_TEST(a_launch_carries_on_where_the_last_one_ended)
{
    check_parts(&tuned, (const int[]){9, 6, 1, 0}, 44, 1, 4);
    check_parts(&tuned, (const int[]){57, 6, 1, 0}, 3681, 3, 3);
    check_parts(&tuned, (const int[]){6, 8, 8, 4, 0}, 1023, 2, 3);
}

UNIT_TEST(a_long_run_takes_several_launches)
{
    check_parts(&tuned, (const int[]){6, 6, 4, 0}, 1383, 1001, 120);
}

UNIT_TEST(a_network_that_does_not_fit_is_right)
{
    check_shape(&tuned, layered_widths, 21);
    check_requested(&tuned, 256, 3, layered_widths, 67);
    check_requested(&tuned, 128, 2, layered_widths, 203);
    check_requested(&tuned, 64, 5, layered_widths, 131);
}

UNIT_TEST(a_last_layer_of_any_width_is_right)
{
    check_shape(&tuned, (const int[]){1500, 13, 1, 0}, 301);
    check_shape(&tuned, (const int[]){150, 130, 10, 0}, 67);
    check_shape(&tuned, (const int[]){20, 1024, 16, 0}, 21);
    check_shape(&tuned, (const int[]){150, 130, 17, 0}, 67);
}

/* With one hidden layer and two, every kind of last layer, and widths that need padding. */
UNIT_TEST(a_fused_network_is_right)
{
    const struct subject subjects[] = {tuned, on_tensor_cores};
    for (int i = 0; i <= gpu.has_tf32; i++) {
        check_shape(&subjects[i], (const int[]){3, 64, 50, 1, 0}, 16400);
        check_shape(&subjects[i], (const int[]){57, 49, 3, 0}, 16513);
        check_shape(&subjects[i], (const int[]){64, 64, 10, 0}, 16384);
        check_shape(&subjects[i], (const int[]){50, 48, 7, 16, 0}, 17001);
    }
}

static void require_cublas(void)
{
    struct mlp_problem problem = {.network = network_of(layered_widths), .training = {.count = 9}};
    struct speedup_error error = {0};
    void *state = NULL;
    assert_int_equal(setenv("SPEEDUP_CUBLAS", "always", 1), 0);
    const bool has_cublas = mlp_cuda_tuned.open(&problem, &tuned.tuning, &state, &error);
    if (has_cublas)
        ASSERT_CONTAINS(mlp_cuda_tuned.shape(state).library, "cuBLAS 1");
    if (state)
        mlp_cuda_tuned.close(state);
    if (!has_cublas) {
        ASSERT_CONTAINS(error.message, "cannot be loaded");
        skip();
    }
}

static int forget_cublas(void **state)
{
    (void)state;
    return unsetenv("SPEEDUP_CUBLAS");
}

/* With a narrow last layer and a wide one, rows that slices leave over, and two batches. */
UNIT_TEST(layers_by_cublas_are_right)
{
    require_cublas();
    check_shape(&tuned, layered_widths, 9001);
    check_shape(&tuned, (const int[]){3, 150, 131, 17, 0}, 203);
    check_shape(&tuned, (const int[]){2, 40000, 1, 0}, 1801);
    if (gpu.has_tf32)
        check_shape(&on_tensor_cores, (const int[]){3, 150, 131, 3, 0}, 203);
}

UNIT_TEST(a_requested_shape_is_not_left_to_cublas)
{
    if (!gpu.has_tf32)
        skip();
    struct mlp_problem problem = {.network = network_of((const int[]){784, 512, 10, 0}),
                                  .training = {.count = 6000}};
    const struct subject subject = requesting(&on_tensor_cores, 256, 7);
    struct speedup_error error = {0};
    void *trainer = NULL;
    ASSERT_OK(mlp_cuda_tuned.open(&problem, &subject.tuning, &trainer, &error), error);
    const struct mlp_shape shape = mlp_cuda_tuned.shape(trainer);
    assert_true(shape.threads == 256 && shape.blocks == 7 && !shape.library);
    mlp_cuda_tuned.close(trainer);
}

UNIT_TEST(the_tensor_cores_are_right)
{
    if (!gpu.has_tf32)
        skip();
    check_shape(&on_tensor_cores, layered_widths, 21);
    check_requested(&on_tensor_cores, 256, 3, layered_widths, 203);
}

UNIT_TEST(the_gradient_is_the_slope_of_the_loss)
{
    check_gradient(&paper);
    check_gradient(&tuned);
}

static void check_skipped(struct subject subject, const int *widths, const char *reason)
{
    struct mlp_problem problem = {.network = network_of(widths), .training = {.count = 10}};
    struct speedup_error error = {0};
    void *state = NULL;
    assert_false(subject.trainer->open(&problem, &subject.tuning, &state, &error));
    if (state)
        subject.trainer->close(state);
    assert_true(error.skip);
    ASSERT_CONTAINS(error.message, reason);
}

UNIT_TEST(a_launch_shape_that_cannot_run_is_skipped_with_the_reason)
{
    static const int widths[] = {1, 12, 1, 0};
    check_skipped(requesting(&paper, 1025, 0), widths, "at most 1024 threads");
    check_skipped(requesting(&tuned, 3, 0), widths, "a multiple of 32 threads");
    check_skipped(requesting(&tuned, 1024, 0), widths, "up to 512");
    check_skipped(requesting(&tuned, 0, gpu.concurrent_blocks + 1), widths, "blocks on this GPU");
    check_skipped(requesting(&tuned, 96, 0), layered_widths, "64, 128 or 256 threads per block");
}

UNIT_TEST(any_shape_trains_like_the_reference)
{
    check_shapes(&paper, 24);
    check_shapes(&tuned, 120);
}

/* Between them: each size of tile in each phase, and several batches of rows. */
UNIT_TEST(large_products_are_right)
{
    const struct subject subjects[] = {tuned, on_tensor_cores};
    for (int i = 0; i <= gpu.has_tf32; i++) {
        check_shape(&subjects[i], layered_widths, 301);
        check_shape(&subjects[i], (const int[]){250, 255, 120, 2, 0}, 8200);
        check_shape(&subjects[i], (const int[]){3, 60, 400, 1, 0}, 8200);
        check_shape(&subjects[i], (const int[]){2, 48, 48, 2, 0}, 140001);
    }
    check_shape(&tuned, (const int[]){2, 40000, 1, 0}, 1801);
    check_shape(&tuned, (const int[]){2, 40000, 2, 2, 0}, 1801);
}

UNIT_TEST(long_sums_and_extreme_values_stay_accurate)
{
    const struct subject subjects[] = {paper, tuned, requesting(&tuned, 32, 1)};
    for (size_t i = 0; i < SPEEDUP_COUNT(subjects); i++) {
        check_long_sums(&subjects[i]);
        check_extremes(&subjects[i]);
    }
}

int main(int argc, char **argv)
{
    struct speedup_error error = {0};
    if (!read_gpu_limits(&gpu, &error)) {
        if (error.skip)
            return skip_all(error.message);
        print_error("%s\n", error.message);
        return 1;
    }
    const struct CMUnitTest small[] = {
        cmocka_unit_test(the_paper_kernels_stride_over_rows_and_neurons),
        cmocka_unit_test(a_network_that_does_not_fit_is_right),
        cmocka_unit_test(a_last_layer_of_any_width_is_right),
        cmocka_unit_test(a_fused_network_is_right),
        cmocka_unit_test(a_requested_shape_is_not_left_to_cublas),
        cmocka_unit_test(the_tensor_cores_are_right),
        cmocka_unit_test(the_gradient_is_the_slope_of_the_loss),
        cmocka_unit_test(a_launch_shape_that_cannot_run_is_skipped_with_the_reason),
        cmocka_unit_test(a_launch_carries_on_where_the_last_one_ended),
        cmocka_unit_test(every_resident_path_is_right),
    };
    const struct CMUnitTest large[] = {
        cmocka_unit_test(any_shape_trains_like_the_reference),
        cmocka_unit_test(a_long_run_takes_several_launches),
        cmocka_unit_test(large_products_are_right),
        cmocka_unit_test_teardown(layers_by_cublas_are_right, forget_cublas),
        cmocka_unit_test(long_sums_and_extreme_values_stay_accurate),
    };
    const int failures = cmocka_run_group_tests(small, NULL, NULL);
    if (argc > 1 && strcmp(argv[1], "short") == 0)
        return failures;
    return failures + cmocka_run_group_tests(large, NULL, NULL);
}
