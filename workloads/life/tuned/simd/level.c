/* The table of one instruction-set level, and the work at the edges of a patch and of its tiles. */
#include "life/tuned/simd/level.h"

#include <string.h>

static vector *row_of(const struct life_patch *patch, int radius, int row)
{
    return (vector *)life_patch_row(patch, radius, LANES, row);
}

INLINE vector all_lanes_but(int excluded)
{
    return (vector)(lane_numbers() != (uint64_t)excluded);
}

/* Each lane of `to` takes the lane `offset` (0, 1 or -1) further on in `from`, then the mask. */
INLINE void copy_lanes(vector *to, const vector *from, int columns, int offset, vector mask)
{
    for (int column = 0; column < columns; column++) {
        vector lanes;
        memcpy(&lanes, (const uint64_t *)(from + column) + offset, sizeof lanes);
        to[column] = lanes & mask;
    }
}

/* Above a tile's first row come the last rows of the tile above, which is the lane before. A tile
 * lower than the radius works too: the rows just added then lead on to the next tile. */
static void extend_rows(vector *first, const struct life_patch *patch, int radius)
{
    const struct life_span *y = patch->y;
    const ptrdiff_t stride = life_stride(patch->x);
    const int columns = patch->x->vectors;
    for (int i = 0; i < y->wall_count; i++) {
        vector *row = first + y->wall[i].vector * stride;
        copy_lanes(row, row, columns, 0, all_lanes_but(y->wall[i].tile));
    }
    vector *end = first + y->vectors * stride;
    for (int i = 0; i < radius; i++) {
        copy_lanes(first - (i + 1) * stride, end - (i + 1) * stride, columns, -1, all_lanes_but(0));
        copy_lanes(end + i * stride, first + i * stride, columns, 1, all_lanes_but(LANES - 1));
    }
}

static void evolve(struct life_patch *patch, const struct life_circuit *circuit, int generations)
{
    const ptrdiff_t stride = life_stride(patch->x);
    const int rows = patch->y->vectors;
    for (int done = 0; done < generations; done++) {
        vector *first = row_of(patch, circuit->radius, 0);
        extend_rows(first, patch, circuit->radius);
        const struct sweep sweep = {
            .first_row = patch->is_raised ? first + (rows - 1) * stride : first,
            .stride = patch->is_raised ? -stride : stride,
            .rows = rows,
            .x = patch->x,
        };
        if (circuit->radius > 1)
            AT_LEVEL(sweep_running_sums)(&sweep, circuit);
        else if (circuit->is_usual)
            AT_LEVEL(sweep_conway)(&sweep);
        else
            AT_LEVEL(sweep_any_rule)(&sweep, circuit);
        patch->is_raised = !patch->is_raised;
    }
}

/* Copies `count` columns of cells. Positions count from the start of a patch's first margin. */
static void copy_columns(const struct life_patch *to, int to_position,
                         const struct life_patch *from, int from_position, int count, int radius)
{
    struct life_place target = life_place_of(to->x, to_position);
    struct life_place source = life_place_of(from->x, from_position);
    vector *const to_first = row_of(to, radius, 0);
    const vector *const from_first = row_of(from, radius, 0);
    const ptrdiff_t to_stride = life_stride(to->x);
    const ptrdiff_t from_stride = life_stride(from->x);
    const int rows = to->y->vectors;
    for (int i = 0; i < count; i++) {
        const vector bit = broadcast(UINT64_C(1) << target.tile);
        const vector down = broadcast((uint64_t)source.tile);
        const vector up = broadcast((uint64_t)target.tile);
        for (int row = 0; row < rows; row++) {
            vector *cells = &to_first[row * to_stride + target.vector];
            *cells =
                choose(bit, from_first[row * from_stride + source.vector] >> down << up, *cells);
        }
        target = life_place_after(to->x, target);
        source = life_place_after(from->x, source);
    }
}

static void swap_margins(const struct life_patch *left, const struct life_patch *right, int radius)
{
    const int margin = left->x->after;
    const int left_end = left->x->before + left->x->owned;
    copy_columns(left, left_end, right, margin, margin, radius);
    copy_columns(right, 0, left, left_end - margin, margin, radius);
}

const struct life_kernels AT_LEVEL(kernels) = {
    .lanes = LANES,
    .evolve = evolve,
    .swap_margins = swap_margins,
    .interleave = AT_LEVEL(interleave),
    .deinterleave = AT_LEVEL(deinterleave),
    .draw = AT_LEVEL(draw),
};
