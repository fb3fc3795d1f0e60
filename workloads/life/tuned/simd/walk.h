/* What the kernels of radius 1 share. Walking along a row, they add up each column of three cells
 * once, keep the last two such sums in registers, and feed three of them to the rule. */
#ifndef LIFE_SIMD_WALK_H
#define LIFE_SIMD_WALK_H

#include "life/tuned/simd/level.h"

/* Vectors computed together: as many as the registers hold. */
enum { GROUP = 4 };

struct column {
    vector centre;
    struct two_bits all;
    struct two_bits outer; /* leaves out the centre */
};

/* The count that the rule reads: odd + 2 * (carry + left + middle + right). With ternary logic
 * it is cheapest to count the whole square, and without it the eight neighbours. */
struct count {
    vector alive;
    vector odd, carry, left, middle, right;
};

struct walk {
    struct life_span x; /* a copy, which stores to the cells cannot change */
    ptrdiff_t stride;
    int rows_left;
    vector *row_end, *groups_end; /* of the current row, and of its whole groups */
    vector *cell;                 /* the next to count */
    struct column left, middle;   /* the sums at cell - 1 and at `cell` */
};

INLINE struct column sum_column(const vector *cell, ptrdiff_t stride)
{
    const vector above = cell[-stride];
    const vector below = cell[stride];
    return (struct column){*cell, add_three(above, below, *cell), {above ^ below, above & below}};
}

/* Left of a tile's first column is the last column of the tile before, which is the bit below. */
INLINE void extend_row(vector *row, const struct life_span *x)
{
    clear_wall(row, x->wall, x->wall_count > 0);
    row[-1] = row[x->vectors - 1] << 1;
    row[x->vectors] = row[0] >> 1;
}

/* Starts at the end of the row before the first. */
INLINE struct walk start_walk(const struct sweep *sweep)
{
    const struct life_span *x = sweep->x;
    vector *before = sweep->first_row - sweep->stride;
    extend_row(before, x);
    extend_row(sweep->first_row, x);
    return (struct walk){
        .x = {.vectors = x->vectors, .wall_count = x->wall_count, .wall = {x->wall[0]}},
        .stride = sweep->stride,
        .rows_left = sweep->rows,
        .row_end = before + x->vectors,
    };
}

INLINE bool next_row(struct walk *walk)
{
    if (walk->rows_left-- == 0)
        return false;
    walk->row_end += walk->stride;
    walk->groups_end = walk->row_end - walk->x.vectors % GROUP;
    walk->cell = walk->row_end - walk->x.vectors;
    extend_row(walk->cell + walk->stride, &walk->x);
    walk->left = sum_column(walk->cell - 1, walk->stride);
    walk->middle = sum_column(walk->cell, walk->stride);
    return true;
}

/* Where the next state of walk->cell goes. */
INLINE vector *result_of(const struct walk *walk)
{
    return walk->cell - life_drift(1) * walk->stride;
}

/* Counts around walk->cell, and moves on. */
INLINE struct count count_next(struct walk *walk)
{
    const struct column left = walk->left, middle = walk->middle;
    const struct column right = sum_column(++walk->cell, walk->stride);
    const struct two_bits inner = HAS_TERNARY_LOGIC ? middle.all : middle.outer;
    const struct two_bits lows = add_three(left.all.low, inner.low, right.all.low);
    walk->left = middle;
    walk->middle = right;
    return (struct count){middle.centre, lows.low,   lows.high,
                          left.all.high, inner.high, right.all.high};
}

#endif
