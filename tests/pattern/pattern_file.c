#include "pattern_file.h"

#include "base/file.h"
#include "life/grid.h"
#include "life/pattern/rle_read.h"
#include "life/pattern/rle_write.h"
#include "support/unit.h"

void save_pattern(const char *path, const struct life_problem *problem,
                  const struct life_grid *grid)
{
    struct speedup_error error;
    struct buffer text = {0};
    rle_write(problem, grid, 0, &text);
    ASSERT_OK(file_write(path, &text, &error), error);
    buffer_free(&text);
}

struct life_grid load_pattern(const char *path, const struct life_problem *problem)
{
    struct speedup_error error;
    struct life_grid grid;
    ASSERT_OK(life_grid_create(&grid, problem->width, problem->height, &error), error);
    ASSERT_OK(rle_read_cells(path, problem, &grid, &error), error);
    return grid;
}
