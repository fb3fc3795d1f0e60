/* The planner of cuda/tuned, on described GPUs: this needs no real one. */
#include "cuda_paths.h"
#include "mlp/network.h"
#include "support/unit.h"

static const struct gpu_limits hopper = {.shared_words = 227 * 256, .concurrent_blocks = 132};
static const struct gpu_limits turing = {.shared_words = 64 * 256, .concurrent_blocks = 40};

static void claim(bool *taken, const struct epoch_plan *epoch, int first, int count)
{
    assert_in_range(first + count, count, epoch->shared_words);
    for (int word = first; word < first + count; word++) {
        assert_false(taken[word]);
        taken[word] = true;
    }
}

static void check_places(const struct planned_case *planned)
{
    const struct epoch_plan *epoch = &planned->plan.epoch;
    assert_in_range(epoch->shared_words, 1, planned->gpu->shared_words);
    assert_int_equal(epoch->threads, planned->tuning.threads_per_block);
    assert_int_equal(epoch->blocks, planned->tuning.blocks);

    struct weight_place *places = malloc((size_t)epoch->table_words * sizeof *places);
    bool *taken = calloc((size_t)epoch->shared_words, sizeof *taken);
    REQUIRE(places && taken, "out of memory");
    write_resident_tables(&planned->plan, &planned->problem->network, places);
    claim(taken, epoch, 0, epoch->table_words);
    claim(taken, epoch, epoch->steps, epoch->weight_count);
    for (int weight = 0; weight < epoch->weight_count; weight++) {
        claim(taken, epoch, places[weight].weight, 1);
        claim(taken, epoch, places[weight].first_part, epoch->part_count);
        /* Parts are read 16 bytes at a time. */
        assert_true(epoch->part_count < 4 || places[weight].first_part % 4 == 0);
    }
    free(places);
    free(taken);
}

UNIT_TEST(on_every_path_each_weight_has_places_of_its_own)
{
    visit_resident_paths(&hopper, check_places);
    visit_resident_paths(&turing, check_places);
}

/* Returns the blocks of the plan for one hidden layer, or 0 if there is none. */
static int planned_blocks(const struct gpu_limits *gpu, const int *widths, size_t rows,
                          struct mlp_tuning tuning)
{
    struct mlp_problem problem = {.network = {2, widths, 0}, .training = {.count = rows}};
    problem.network.weight_count =
        mlp_layer_weights(&problem.network, 0) + mlp_layer_weights(&problem.network, 1);
    struct resident_plan plan;
    return plan_resident(&problem, &tuning, gpu, &plan) ? plan.epoch.blocks : 0;
}

UNIT_TEST(few_rows_get_one_block_and_many_the_whole_gpu)
{
    const struct mlp_tuning automatic = {0};
    assert_int_equal(planned_blocks(&hopper, (const int[]){9, 6, 1}, 44, automatic), 1);
    assert_in_range(planned_blocks(&hopper, (const int[]){300, 30, 1}, 16000, automatic), 100, 132);
    assert_in_range(planned_blocks(&hopper, (const int[]){1, 12, 1}, 1000001, automatic), 120, 132);
    assert_in_range(planned_blocks(&turing, (const int[]){57, 6, 1}, 1000001, automatic), 36, 40);
}

UNIT_TEST(what_does_not_fit_or_could_hang_gets_no_plan)
{
    static const int small[] = {1, 12, 1}, large[] = {60, 100, 1};
    const struct gpu_limits uncooperative = {.shared_words = turing.shared_words,
                                             .concurrent_blocks = 1};
    const struct mlp_tuning automatic = {0};
    assert_int_equal(planned_blocks(&uncooperative, small, 1000001, automatic), 1);
    assert_int_equal(planned_blocks(&turing, small, 100, (struct mlp_tuning){.blocks = 40}), 40);
    assert_int_equal(planned_blocks(&turing, small, 100, (struct mlp_tuning){.blocks = 41}), 0);
    assert_int_equal(
        planned_blocks(&turing, small, 100, (struct mlp_tuning){.threads_per_block = 48}), 0);
    assert_int_not_equal(planned_blocks(&hopper, large, 100, automatic), 0);
    assert_int_equal(planned_blocks(&turing, large, 100, automatic), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_every_path_each_weight_has_places_of_its_own),
        cmocka_unit_test(few_rows_get_one_block_and_many_the_whole_gpu),
        cmocka_unit_test(what_does_not_fit_or_could_hang_gets_no_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
