/* Which cells a lane holds, and which of them the tiles send each other. This is
 * CUDA and plain C alike, so the tests cover it without a GPU. */
#ifndef LIFE_CUDA_LANE_H
#define LIFE_CUDA_LANE_H

#include "life/cuda/plan.h"

#ifdef __CUDACC__
#define LANE_FUNCTION static __device__ __forceinline__
#else
#define LANE_FUNCTION static inline

static inline int min(int a, int b)
{
    return a < b ? a : b;
}

static inline int max(int a, int b)
{
    return a > b ? a : b;
}
#endif

/* A lane's part of a strip: one column of one band. */
struct life_lane {
    int x; /* of its first cell, before wrapping */
    int first_row, band_rows;
    int owned_rows;                 /* 0 in a halo lane */
    bool is_in_a_halo;              /* that of another lane, for the whole band */
    unsigned offset, second_offset; /* bytes into a row; the second word continues the first */
    int cells_after;                /* of the first word that lie past the width of a torus */
    int cells_missing;              /* that the second word supplies */
};

LANE_FUNCTION struct life_lane life_lane_of(const struct life_plan *plan, int strip, int lane,
                                            int lanes, int column_words)
{
    const int cells = 32 * column_words;
    const int position = max(strip * (lanes - 2) + lane - 1, 0);
    const int band = position / plan->band_columns;
    const int x = (position % plan->band_columns - (plan->border ? 0 : 1)) * cells;
    const bool is_halo = lane == 0 || lane == lanes - 1 || x < 0 || x >= plan->width;
    struct life_lane part;
    part.x = x;
    part.first_row = band * plan->band_rows;
    part.band_rows = max(min(plan->band_rows, plan->height - part.first_row), 0);
    part.owned_rows = is_halo ? 0 : part.band_rows;
    const bool is_wrapped = !plan->border && (x < 2 * cells || x + 2 * cells >= plan->width);
    part.is_in_a_halo = lane == 1 || lane == lanes - 2 || is_wrapped;

    const int source = x < 0 ? x + plan->width : x >= plan->width ? x - plan->width : x;
    part.offset = (unsigned)(source / cells * (cells / 8));
    part.cells_after = plan->border ? 0 : max(source / cells * cells + cells - plan->width, 0);
    part.cells_missing = source % cells + part.cells_after;
    part.second_offset = part.cells_after ? 0 : part.offset + (unsigned)sizeof(uint32_t);
    return part;
}

/* Here `row` counts from the top of the band. */
LANE_FUNCTION bool life_lane_sends(const struct life_plan *plan, const struct life_lane *part,
                                   int row)
{
    const int from_edge = min(row, part->band_rows - 1 - row);
    return part->owned_rows > 0 && from_edge >= 0 &&
           (part->is_in_a_halo || from_edge < plan->halo_rows);
}

LANE_FUNCTION bool life_lane_receives(const struct life_plan *plan, const struct life_lane *part,
                                      int row)
{
    const int from_edge = min(row, part->band_rows - 1 - row);
    const bool is_owned = part->owned_rows > 0 && from_edge >= 0;
    return !is_owned && part->band_rows > 0 && from_edge >= -plan->halo_rows;
}

/* The rows, a bit each, whose second word is received. A row's last word has its wrapped cells
 * renewed even by its owner, who would otherwise need a block that does not wait for it. */
LANE_FUNCTION uint32_t life_lane_second_rows(const struct life_lane *part, uint32_t sent,
                                             uint32_t received)
{
    return (part->cells_missing ? received : 0) | (part->cells_after ? sent : 0);
}

#endif
