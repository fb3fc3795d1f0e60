/* The random first generation. */
#ifndef LIFE_SOUP_H
#define LIFE_SOUP_H

#include "life/problem.h"

#include <speedup/workload.h>

/* Overwrites a grid of the problem's size with its soup, the dead border clear. */
bool life_soup_draw(const struct life_problem *problem, struct life_grid *grid,
                    struct speedup_error *error);

#endif
