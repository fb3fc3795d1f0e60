#include "life/cached.h"

#include "base/cache.h"
#include "life/grid.h"
#include "life/pattern/rle_read.h"

#include <string.h>
#include <sys/stat.h>

/* A grid of more than this many times the file's size is quicker to parse than to read back. */
enum { MOST_EXPANSION = 16 };

static uint64_t key_of(const char *path, const struct life_problem *problem)
{
    uint64_t key = cache_key_text((uint64_t)life_border(problem), path);
    key = cache_key_number(key, (uint64_t)problem->width);
    return cache_key_number(key, (uint64_t)problem->height);
}

/* An entry without bytes says that the check has passed. */
bool life_cached_check(const char *cache, const char *path, const struct life_problem *problem,
                       struct speedup_error *error)
{
    if (cache_get(cache, key_of(path, problem), NULL, 0))
        return true;
    if (!rle_read_cells(path, problem, NULL, error))
        return false;
    cache_put(cache, key_of(path, problem), NULL, 0);
    return true;
}

bool life_cached_read(const char *cache, const char *path, const struct life_problem *problem,
                      struct life_grid *grid, struct speedup_error *error)
{
    const size_t bytes = life_grid_bytes(grid->width, grid->height);
    struct stat file;
    if (stat(path, &file) != 0 || bytes / MOST_EXPANSION > (size_t)file.st_size)
        return rle_read_cells(path, problem, grid, error);
    if (cache_get(cache, key_of(path, problem), grid->words, bytes))
        return true;
    memset(grid->words, 0, bytes);
    if (!rle_read_cells(path, problem, grid, error))
        return false;
    cache_put(cache, key_of(path, problem), grid->words, bytes);
    return true;
}
