#include "life/soup.h"

#include "common/random.h"
#include "life/grid.h"

#include <string.h>

bool life_soup_draw(const struct life_problem *problem, struct life_grid *grid,
                    struct speedup_error *error)
{
    (void)error;
    memset(grid->words, 0, life_grid_bytes(grid->width, grid->height));
    struct random_block block = {0};
    uint64_t index = 0;
    for (int y = 0; y < grid->height; y++) {
        uint64_t *row = life_grid_row(grid, y);
        for (int x = 0; x < grid->width; x++, index++) {
            if (index % 4 == 0)
                block = random_block(problem->seed, 0, index / 4);
            row[x / 64] |= (uint64_t)(block.draws[index % 4] < problem->density_threshold)
                           << x % 64;
        }
    }
    life_grid_clear_border(grid, life_border(problem));
    return true;
}
