/* The packed grid in which generations are exchanged, and what is measured on it. */
#ifndef LIFE_GRID_H
#define LIFE_GRID_H

#include "life/problem.h"

#include <speedup/workload.h>

#ifdef __cplusplus
extern "C" {
#endif

size_t life_grid_bytes(int width, int height);

/* Every cell starts dead. A zeroed grid may be freed too. */
bool life_grid_create(struct life_grid *grid, int width, int height, struct speedup_error *error);
void life_grid_free(struct life_grid *grid);

static inline uint64_t *life_grid_row(const struct life_grid *grid, int y)
{
    return grid->words + (size_t)y * grid->words_per_row;
}

static inline bool life_grid_cell(const struct life_grid *grid, int x, int y)
{
    return life_grid_row(grid, y)[x / 64] >> (x % 64) & 1;
}

/* How many cells along each edge are always dead. */
static inline int life_border(const struct life_problem *problem)
{
    return problem->is_torus ? 0 : problem->rule.radius;
}

/* Kills the cells within `border` of an edge. */
void life_grid_clear_border(struct life_grid *grid, int border);

uint64_t life_grid_population(const struct life_grid *grid);

/* zlib's CRC-32 of the cells as one byte each, 0 or 1, row by row. */
uint32_t life_grid_crc32(const struct life_grid *grid);

#ifdef __cplusplus
}
#endif

#endif
