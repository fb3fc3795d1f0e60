/* rle_read_cells behind a problem's cache, so that each worker need not parse a large pattern. */
#ifndef LIFE_CACHED_H
#define LIFE_CACHED_H

#include "life/problem.h"

#include <speedup/workload.h>

/* That the pattern is sound and fits the problem's grid. */
bool life_cached_check(const char *cache, const char *path, const struct life_problem *problem,
                       struct speedup_error *error);

/* Centres it in an empty grid of the problem's size. */
bool life_cached_read(const char *cache, const char *path, const struct life_problem *problem,
                      struct life_grid *grid, struct speedup_error *error);

#endif
