#include "life/soup.h"

#include "life/grid.h"
#include "life/tuned/bits.h"

#include <string.h>

bool life_soup_draw(const struct life_problem *problem, struct life_grid *grid,
                    struct speedup_error *error)
{
    const struct life_kernels *kernels = life_kernels_select(error);
    if (!kernels)
        return false;
    const struct life_chance alive = {problem->seed, 0, problem->density_threshold};
    memset(grid->words, 0, life_grid_bytes(grid->width, grid->height));
    for (int y = 0; y < grid->height; y++)
        life_bits_draw(life_grid_row(grid, y), 0, kernels, &alive,
                       (uint64_t)y * (uint64_t)grid->width, grid->width);
    life_grid_clear_border(grid, life_border(problem));
    return true;
}
