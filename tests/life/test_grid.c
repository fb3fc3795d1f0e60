/* The soup, the population and the checksum, against their definitions cell by cell. */
#include "common/random.h"
#include "fixtures.h"
#include "life/grid.h"
#include "life/tuned/bits.h"
#include "support/isa.h"
#include "support/unit.h"

#include <zlib.h>

static const int widths[] = {7, 63, 64, 65, 130, 8192, 20001};

static struct life_problem soup_problem(int width, double density, bool is_torus)
{
    return (struct life_problem){
        .width = width,
        .height = 9,
        .is_torus = is_torus,
        .rule.radius = 3,
        .seed = UINT64_C(0xfedcba9876543210) + (uint64_t)width,
        .density_threshold = random_threshold(density),
    };
}

static bool starts_alive(const struct life_problem *problem, int x, int y)
{
    const int border = life_border(problem);
    if (x < border || x >= problem->width - border || y < border || y >= problem->height - border)
        return false;
    const uint64_t index = (uint64_t)y * (uint64_t)problem->width + (uint64_t)x;
    return random_draw(problem->seed, 0, index) < problem->density_threshold;
}

static void check_soup(struct life_problem problem)
{
    struct life_grid grid = soup_of(&problem);
    uint64_t population = 0;
    uLong crc = 0;
    for (int y = 0; y < problem.height; y++) {
        for (int x = 0; x < problem.width; x++) {
            const unsigned char cell = starts_alive(&problem, x, y);
            assert_int_equal(life_grid_cell(&grid, x, y), cell);
            population += cell;
            crc = crc32(crc, &cell, 1);
        }
    }
    assert_int_equal(life_grid_population(&grid), population);
    assert_int_equal(life_grid_crc32(&grid), crc);
    life_grid_free(&grid);
}

/* The known answer that Philox's authors give for the digits of pi, which fill every word. */
UNIT_TEST(the_generator_is_philox)
{
    const struct random_draws block =
        random_block(0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88);
    const uint32_t expected[] = {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1};
    assert_memory_equal(block.draws, expected, sizeof expected);
}

UNIT_TEST(the_stream_is_that_of_curand)
{
    const uint32_t expected[] = {0x600f6196, 0x8fcdf8f1, 0x2c8ed839, 0x24ecfc6e};
    for (uint64_t i = 0; i < SPEEDUP_COUNT(expected); i++)
        assert_int_equal(random_draw(42, 7, 5 + i), expected[i]);
}

/* Grids of more than 2^34 cells, and late generations, reach the counter's upper words. */
static void check_distant_draws(void)
{
    enum { COUNT = 256 };
    const struct life_chance chance = {3, UINT64_C(5) << 32 | 9, random_threshold(0.5)};
    const uint64_t first = (UINT64_C(1) << 34) - 101;
    struct speedup_error error;
    const struct life_kernels *kernels = life_kernels_select(&error);
    ASSERT_OK(kernels, error);
    uint64_t bits[COUNT / 64] = {0};
    life_bits_draw(bits, 0, kernels, &chance, first, COUNT);
    for (unsigned i = 0; i < COUNT; i++)
        assert_int_equal(bits[i / 64] >> i % 64 & 1,
                         random_draw(chance.seed, chance.stream, first + i) < chance.threshold);
}

UNIT_TEST(every_level_draws_that_stream)
{
    for (enum isa_level level = ISA_PORTABLE; level <= isa_supported(); level++) {
        cap_level(level);
        for (size_t i = 0; i < SPEEDUP_COUNT(widths); i++) {
            check_soup(soup_problem(widths[i], 0.3, false));
            check_soup(soup_problem(widths[i], 0.5, true));
        }
        check_soup(soup_problem(240001, 0.5, false)); /* large enough for a team of threads */
        check_soup(soup_problem(100, 0, true));
        check_soup(soup_problem(100, 1, true));
        check_distant_draws();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generator_is_philox),
        cmocka_unit_test(the_stream_is_that_of_curand),
        cmocka_unit_test(every_level_draws_that_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
