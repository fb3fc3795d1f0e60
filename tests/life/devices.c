#include "devices.h"

#include "common/random.h"
#include "fixtures.h"
#include "life/grid.h"
#include "life/rule.h"
#include "property.h"
#include "support/unit.h"

#include <stdio.h>

/* Only the default launch shape of cuda/paper depends on the core count, and any shape is right. */
const struct life_tuning own_shape = {.threads = 1, .cuda_cores = 8704};
const struct life_tuning odd_shape = {
    .threads = 1, .threads_per_block = 96, .blocks = 7, .cuda_cores = 8704};

struct life_problem busy_soup(int width, int height, bool is_torus, int radius,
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

struct life_tuning requested_shape(int threads_per_block, int blocks)
{
    return (struct life_tuning){
        .threads = 1, .threads_per_block = threads_per_block, .blocks = blocks};
}

void check_problem(const struct life_engine *engine, struct life_tuning tuning,
                   struct life_problem problem, int generations)
{
    struct speedup_error error;
    ASSERT_OK(property_check_problem(engine, tuning, &problem, generations, &error), error);
}

void check_random_problems(const struct life_engine *engine, struct life_tuning tuning)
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

void check_large_grids(const struct life_engine *engine, const struct life_engine *other)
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
        {8192, 9001, false, 1, "B3/S23"},  {4097, 4095, true, 2, NULL},
        {4096, 4096, false, 5, NULL},      {2000, 2000, true, 16, NULL},
    };
    for (size_t i = 0; i < SPEEDUP_COUNT(cases); i++) {
        const struct life_problem problem = busy_soup(
            cases[i].width, cases[i].height, cases[i].is_torus, cases[i].radius, cases[i].rule);
        assert_int_equal(checksum_after(engine, &problem, 203),
                         checksum_after(other, &problem, 203));
    }
}
