/* Radius 1. Walking along a row, the kernel adds up each column of three cells once, keeps the last
 * two such sums in registers, and feeds three of them to the rule's circuit. */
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
    vector odd, carry, left, middle, right;
};

INLINE struct column sum_column(const vector *cell, ptrdiff_t stride)
{
    const vector above = cell[-stride];
    const vector below = cell[stride];
    return (struct column){*cell, add_three(above, below, *cell), {above ^ below, above & below}};
}

INLINE struct count count_cells(const struct column *three)
{
    const struct two_bits middle = HAS_TERNARY_LOGIC ? three[1].all : three[1].outer;
    const struct two_bits lows = add_three(three[0].all.low, middle.low, three[2].all.low);
    return (struct count){lows.low, lows.high, three[0].all.high, middle.high, three[2].all.high};
}

/* B3/S23, in 9 instructions with ternary logic and 19 without, the column's sum included. */
INLINE vector conway(struct count count, vector alive)
{
    const struct two_bits highs = add_three(count.left, count.middle, count.right);
#if HAS_TERNARY_LOGIC
    /* An odd count must be 3: one pair. An even count must be 4, two pairs, in a live cell. */
    const vector one_three_or_four_pairs = TERNARY_LOGIC(0xbc, count.carry, highs.low, highs.high);
    const vector too_many_or_alive = choose(count.odd, highs.high, alive);
    return TERNARY_LOGIC(0x42, count.odd, one_three_or_four_pairs, too_many_or_alive);
#else
    const vector one_pair = (count.carry ^ highs.low) & ~highs.high;
    return one_pair & (count.odd | alive);
#endif
}

/* Any other rule leaves its planes in memory and picks some back, so one code without jumps serves
 * them all. A group is settled while the next is counted, or the loads would wait for the stores.
 */
struct planes {
    vector of_pairs[LIFE_PLANE_COUNT][GROUP];
    vector odd[GROUP];
};

struct picker {
    struct planes *planes;
    const vector *picks[LIFE_TERM_COUNT][LIFE_TERM_PLANES];
    bool needs_three;
};

INLINE void leave_planes(struct count count, struct planes *planes, int slot)
{
    const vector left = count.left, middle = count.middle, right = count.right;
    const vector sum = parity(left, middle, right);
    const vector differ = GATE(0x7e, middle, right, left, (left ^ middle) | (middle ^ right));
    const vector one_or_three = sum ^ count.carry;
    const vector two_or_three = differ ^ (sum & ~count.carry);
    const vector none_or_four = ~(one_or_three | two_or_three);
    planes->odd[slot] = count.odd;
    planes->of_pairs[LIFE_AT_1_3][slot] = one_or_three;
    planes->of_pairs[LIFE_AT_2_3][slot] = two_or_three;
    planes->of_pairs[LIFE_AT_3][slot] = one_or_three & two_or_three;
    planes->of_pairs[LIFE_AT_0_4][slot] = none_or_four;
    planes->of_pairs[LIFE_AT_4][slot] = none_or_four & count.carry;
}

INLINE void settle(vector *cell, ptrdiff_t stride, const struct picker *picker, int slot)
{
    vector terms[LIFE_TERM_COUNT];
    UNROLLED
    for (int i = 0; i < LIFE_TERM_COUNT; i++) {
        const vector *const *picks = picker->picks[i];
        if (picker->needs_three && (HAS_TERNARY_LOGIC || i % 2 == 0))
            terms[i] = parity(picks[0][slot], picks[1][slot], picks[2][slot]);
        else
            terms[i] = picks[0][slot] ^ picks[1][slot];
    }
    const vector odd = picker->planes->odd[slot];
    cell[-life_drift(1) * stride] =
        flip_where(flip_where(terms[0], terms[1], odd), flip_where(terms[2], terms[3], odd), *cell);
}

/* Counts `size` vectors from `cell` on. `columns` starts with the sums at cell - 1 and at `cell`,
 * and is left ready for the next group. `picker` is NULL for B3/S23, which is settled at once. */
INLINE void step_group(vector *cell, ptrdiff_t stride, struct column *columns,
                       const struct picker *picker, int size, bool follows_group)
{
    UNROLLED
    for (int i = 0; i < size; i++) {
        if (picker && follows_group)
            settle(cell + i - GROUP, stride, picker, i);
        columns[i + 2] = sum_column(cell + i + 1, stride);
        const struct count count = count_cells(columns + i);
        if (picker)
            leave_planes(count, picker->planes, i);
        else
            cell[i - life_drift(1) * stride] = conway(count, columns[i + 1].centre);
    }
    columns[0] = columns[size];
    columns[1] = columns[size + 1];
}

INLINE void step_row(vector *cell, ptrdiff_t stride, int vectors, const struct picker *picker)
{
    struct column columns[GROUP + 2];
    columns[0] = sum_column(cell - 1, stride);
    columns[1] = sum_column(cell, stride);
    const vector *const groups_end = cell + vectors - vectors % GROUP;
    const bool lags = picker && cell < groups_end;
    if (lags) {
        step_group(cell, stride, columns, picker, GROUP, false);
        cell += GROUP;
    }
    for (; cell < groups_end; cell += GROUP)
        step_group(cell, stride, columns, picker, GROUP, true);
    for (int i = 0; lags && i < GROUP; i++)
        settle(cell + i - GROUP, stride, picker, i);
    for (int left = vectors % GROUP; left > 0; left--, cell++) {
        step_group(cell, stride, columns, picker, 1, false);
        if (picker)
            settle(cell, stride, picker, 0);
    }
}

/* Left of a tile's first column is the last column of the tile before, which is the bit below. */
INLINE void extend_row(vector *row, const struct life_span *x)
{
    clear_wall(row, x->wall, x->wall_count > 0);
    row[-1] = row[x->vectors - 1] << 1;
    row[x->vectors] = row[0] >> 1;
}

INLINE void sweep_rows(struct sweep sweep, const struct picker *picker)
{
    const struct life_span x = {
        .vectors = sweep.x->vectors, .wall_count = sweep.x->wall_count, .wall = {sweep.x->wall[0]}};
    const ptrdiff_t stride = sweep.stride;
    vector *row = sweep.first_row;
    extend_row(row - stride, &x);
    extend_row(row, &x);
    for (int done = 0; done < sweep.rows; done++, row += stride) {
        extend_row(row + stride, &x);
        step_row(row, stride, x.vectors, picker);
    }
}

INLINE void sweep_any_rule(const struct sweep *sweep, const struct life_terms *terms,
                           bool needs_three)
{
    struct planes planes;
    for (int slot = 0; slot < GROUP; slot++) {
        planes.of_pairs[LIFE_AT_NONE][slot] = broadcast(0);
        planes.of_pairs[LIFE_AT_ALL][slot] = broadcast(UINT64_MAX);
    }
    struct picker picker = {.planes = &planes, .needs_three = needs_three};
    UNROLLED
    for (int term = 0; term < LIFE_TERM_COUNT; term++) {
        UNROLLED
        for (int i = 0; i < LIFE_TERM_PLANES; i++)
            picker.picks[term][i] = planes.of_pairs[terms->planes[term][i]];
    }
    sweep_rows(*sweep, &picker);
}

void AT_LEVEL(sweep_radius_one)(const struct sweep *sweep, const struct life_circuit *circuit)
{
    const struct life_terms *terms =
        HAS_TERNARY_LOGIC ? &circuit->of_square : &circuit->of_neighbours;
    if (circuit->is_usual)
        sweep_rows(*sweep, NULL);
    else if (terms->needs_three)
        sweep_any_rule(sweep, terms, true);
    else
        sweep_any_rule(sweep, terms, false);
}
