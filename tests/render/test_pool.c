/* Which cells a pixel shows as the camera moves, and pooling them on the CPU. */
#include "common/random.h"
#include "fixtures.h"
#include "life/grid.h"
#include "life/render/pool.h"
#include "support/unit.h"

UNIT_TEST(a_fitted_frame_shows_every_cell)
{
    static const int sides[] = {3, 32, 599, 600, 601, 1200, 4096, 1000003, LIFE_MAX_SIDE};
    for (size_t i = 0; i < SPEEDUP_COUNT(sides); i++) {
        const struct camera camera = camera_fit(600, 600, sides[i], sides[i]);
        int shown = 0;
        for (int x = 0; x < 600; x++) {
            const struct span cells = camera_cells(camera.x, x);
            assert_true(cells.first < cells.end);
            assert_true(cells.first == shown || (sides[i] < 600 && cells.first == shown - 1));
            shown = cells.end;
        }
        assert_int_equal(shown, sides[i]);
    }
}

UNIT_TEST(an_oblong_grid_keeps_its_shape)
{
    const struct camera camera = camera_fit(600, 600, 3000, 1000);
    assert_int_equal(camera_covered(camera.y).first, 200);
    assert_int_equal(camera_covered(camera.y).end, 400);
    assert_int_equal(camera_covered(camera.x).end, 600);
}

UNIT_TEST(zooming_keeps_the_cell_under_the_pointer_and_panning_keeps_the_grid)
{
    struct camera camera = camera_fit(600, 400, 300, 200);
    camera_zoom(&camera, 4, 101, 51);
    assert_int_equal(camera_cells(camera.x, 101).first, 50);
    assert_int_equal(camera_cells(camera.x, 109).first, 51);
    assert_int_equal(camera_cells(camera.y, 51).first, 25);
    camera_pan(&camera, 80, 0);
    assert_int_equal(camera_cells(camera.x, 101).first, 40);
    camera_pan(&camera, 1e6, -1e6);
    assert_int_equal(camera_covered(camera.x).first, 300);
    assert_int_equal(camera_covered(camera.y).end, 200);
}

static void assert_pooled(const struct life_grid *grid, const struct camera *camera, int threads)
{
    struct speedup_error error;
    uint8_t *tiles = test_malloc(camera_tile_count(camera) * TILE_BYTES);
    ASSERT_OK(pool_grid(grid, camera, threads, tiles, &error), error);
    for (int y = 0; y < camera->y.pixels; y++) {
        for (int x = 0; x < camera->x.pixels; x++) {
            const struct span columns = camera_cells(camera->x, x);
            const struct span rows = camera_cells(camera->y, y);
            bool alive = false;
            for (int row = rows.first; row < rows.end; row++)
                for (int column = columns.first; column < columns.end; column++)
                    alive |= life_grid_cell(grid, column, row);
            const int tile = y / TILE_SIDE * camera_tiles(camera->x) + x / TILE_SIDE;
            assert_int_equal(tiles[tile * TILE_BYTES + y % TILE_SIDE] >> x % TILE_SIDE & 1, alive);
        }
    }
    test_free(tiles);
}

UNIT_TEST(a_pixel_is_lit_if_any_of_its_cells_is_alive)
{
    /* The last has pixels of more than two words. */
    static const int sizes[][2] = {{9, 7}, {64, 45}, {333, 190}, {6007, 900}};
    for (size_t i = 0; i < SPEEDUP_COUNT(sizes); i++) {
        const double cells_per_pixel = sizes[i][0] / 37.0 * sizes[i][0] / 37.0;
        const struct life_problem problem = {
            .width = sizes[i][0],
            .height = sizes[i][1],
            .is_torus = true,
            .density_threshold = random_threshold(0.5 / (1 + cells_per_pixel)),
        };
        struct life_grid grid = soup_of(&problem);
        struct camera camera = camera_fit(37, 29, grid.width, grid.height);
        assert_pooled(&grid, &camera, 1);
        camera_zoom(&camera, 0.6, 3, 20);
        assert_pooled(&grid, &camera, 2);
        camera_zoom(&camera, 5, 18, 15);
        assert_pooled(&grid, &camera, 3);
        life_grid_free(&grid);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fitted_frame_shows_every_cell),
        cmocka_unit_test(an_oblong_grid_keeps_its_shape),
        cmocka_unit_test(zooming_keeps_the_cell_under_the_pointer_and_panning_keeps_the_grid),
        cmocka_unit_test(a_pixel_is_lit_if_any_of_its_cells_is_alive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
