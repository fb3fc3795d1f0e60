#include "life/soup.h"

#include "life/grid.h"
#include "life/tuned/bits.h"

#include <string.h>

/* A smaller grid is drawn before a team would have started. */
enum { SHARED_FROM_BYTES = 1 << 18 };

bool life_soup_draw(const struct life_problem *problem, struct life_grid *grid,
                    struct speedup_error *error)
{
    const struct life_kernels *kernels = life_kernels_select(error);
    if (!kernels)
        return false;
    const struct life_chance alive = {problem->seed, 0, problem->density_threshold};
    const bool is_large = life_grid_bytes(grid->width, grid->height) >= SHARED_FROM_BYTES;
#pragma omp parallel for schedule(static) if (is_large)
    for (int y = 0; y < grid->height; y++) {
        uint64_t *row = life_grid_row(grid, y);
        memset(row, 0, grid->words_per_row * sizeof *row);
        life_bits_draw(row, 0, kernels, &alive, (uint64_t)y * (uint64_t)grid->width, grid->width);
    }
    life_grid_clear_border(grid, life_border(problem));
    return true;
}
