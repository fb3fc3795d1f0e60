/* A patch: a rectangle of the grid that fits in cache and evolves on its own for some generations.
 *
 * The patch is cut into as many equal tiles as a vector has bits: 64 across, one for each bit of a
 * lane, and one down for each lane. Vector (column, row) holds the cell at that place in every
 * tile. A cell's neighbours are then the same bit of the neighbouring vectors, and the kernels
 * shift nothing, except past the edge of a tile, where the next tile begins. */
#ifndef LIFE_TUNED_PATCH_H
#define LIFE_TUNED_PATCH_H

#include "life/problem.h"

enum {
    LIFE_TILES_ACROSS = 64,
    LIFE_MAX_LANES = 8,
    LIFE_MAX_COLUMNS = 96, /* of vectors in a patch, so that a few rows fit in the level 1 cache */
    LIFE_MAX_MARGIN = 64,
};

/* Where a position along one side of a patch is stored. */
struct life_place {
    int vector; /* the column or the row */
    int tile;   /* the bit or the lane */
};

/* One side of a patch: a margin of cells copied from the patch before it, the cells that it owns,
 * and a margin from the patch after it. Each generation spoils `radius` more cells of a margin. */
struct life_span {
    int start, owned;  /* in the grid */
    int before, after; /* 0 at a dead border */
    int vectors;       /* the side of a tile */

    /* The tiles may reach past the dead border. Its cells are then cleared in each generation, and
     * they wall off whatever lies beyond. */
    int wall_count;
    struct life_place wall[LIFE_MAX_RADIUS];
};

struct life_patch {
    const struct life_span *x, *y;
    uint64_t *memory;
    /* A generation is written over the rows just consumed, so the patch moves up and down in its
     * memory by turns. */
    bool is_raised;
};

/* `position` counts from the start of the first margin. */
static inline struct life_place life_place_of(const struct life_span *span, int position)
{
    return (struct life_place){position % span->vectors, position / span->vectors};
}

static inline struct life_place life_place_after(const struct life_span *span,
                                                 struct life_place place)
{
    if (++place.vector == span->vectors)
        return (struct life_place){0, place.tile + 1};
    return place;
}

/* Vectors from one row to the next: a row has a spare one at either end. */
static inline ptrdiff_t life_stride(const struct life_span *x)
{
    return x->vectors + 2;
}

/* Rows by which a generation moves the patch. */
static inline int life_drift(int radius)
{
    return radius + 1;
}

/* Besides its own rows, a patch has `radius` rows of the next tiles at either end, and room to
 * move. */
static inline size_t life_patch_vectors(const struct life_span *x, int rows, int radius)
{
    return (size_t)life_stride(x) * (size_t)(rows + 2 * radius + life_drift(radius));
}

/* The first lane of the first vector in a row. */
static inline uint64_t *life_patch_row(const struct life_patch *patch, int radius, int lanes,
                                       int row)
{
    const int first = radius + (patch->is_raised ? 0 : life_drift(radius));
    return patch->memory + ((first + row) * life_stride(patch->x) + 1) * lanes;
}

#endif
