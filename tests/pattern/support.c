#include "support.h"

#include "base/file.h"
#include "life/grid.h"
#include "life/pattern/rle_read.h"
#include "life/pattern/rle_write.h"
#include "life/soup.h"
#include "support/unit.h"

#include <ftw.h>
#include <unistd.h>

static char scratch[] = "/tmp/speedup-pattern-XXXXXX";

int enter_scratch_folder(void **state)
{
    (void)state;
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch_folder(void **state)
{
    (void)state;
    return nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

void write_file(const char *path, const void *bytes, size_t length)
{
    struct speedup_error error;
    struct buffer contents = {0};
    buffer_add_bytes(&contents, bytes, length);
    ASSERT_OK(file_write(path, &contents, &error), error);
    buffer_free(&contents);
}

struct life_grid soup_of(const struct life_problem *problem)
{
    struct speedup_error error;
    struct life_grid grid;
    ASSERT_OK(life_grid_create(&grid, problem->width, problem->height, &error), error);
    ASSERT_OK(life_soup_draw(problem, &grid, &error), error);
    return grid;
}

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

bool grids_equal(const struct life_grid *first, const struct life_grid *second)
{
    return memcmp(first->words, second->words, life_grid_bytes(first->width, first->height)) == 0;
}
