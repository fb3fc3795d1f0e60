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

/* The count that the rule reads: odd + 2 * (carry + highs.low + 2 * highs.high). With ternary logic
 * it is cheapest to count the whole square, and without it the eight neighbours. */
struct count {
    vector odd, carry;
    struct two_bits highs;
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
    return (struct count){lows.low, lows.high,
                          add_three(three[0].all.high, middle.high, three[2].all.high)};
}

/* B3/S23, in 9 instructions with ternary logic and 19 without, the column's sum included. */
INLINE vector conway(const struct column *three)
{
    const struct count count = count_cells(three);
    const vector alive = three[1].centre;
#if HAS_TERNARY_LOGIC
    /* An odd count must be 3: one pair. An even count must be 4, two pairs, in a live cell. */
    const vector one_three_or_four_pairs =
        TERNARY_LOGIC(0xbc, count.carry, count.highs.low, count.highs.high);
    const vector too_many_or_alive = choose(count.odd, count.highs.high, alive);
    return TERNARY_LOGIC(0x42, count.odd, one_three_or_four_pairs, too_many_or_alive);
#else
    const vector one_pair = (count.carry ^ count.highs.low) & ~count.highs.high;
    return one_pair & (count.odd | alive);
#endif
}

/* A table over 0 to 4 pairs as a ternary table over (highs.high, highs.low, carry). */
#define OVER_PAIRS(table)                                                         \
    (((table)&1) * 0x01 | ((table) >> 1 & 1) * 0x06 | ((table) >> 2 & 1) * 0x18 | \
     ((table) >> 3 & 1) * 0x60 | ((table) >> 4 & 1) * 0x80)
#define TERM_CASE(table)                                                                           \
    case table:                                                                                    \
        UNROLLED for (int i = 0; i < size; i++) next[i] =                                          \
            flip_where(next[i], factors[i],                                                        \
                       TERNARY_LOGIC(OVER_PAIRS(table), counts[i].highs.high, counts[i].highs.low, \
                                     counts[i].carry));                                            \
        break;
#define FOUR_CASES(first) \
    TERM_CASE(first) TERM_CASE((first) + 1) TERM_CASE((first) + 2) TERM_CASE((first) + 3)
#define SIXTEEN_CASES(first) \
    FOUR_CASES(first) FOUR_CASES((first) + 4) FOUR_CASES((first) + 8) FOUR_CASES((first) + 12)

/* Adds one of the rule's terms to a group of vectors. A table must be a constant to become an
 * instruction, so there is code for each of the 32, and a jump that goes the same way every time.
 */
INLINE void add_term(vector *next, unsigned table, const vector *factors,
                     const struct count *counts, int size)
{
    switch (table) {
        SIXTEEN_CASES(0)
        SIXTEEN_CASES(16)
    default:
        __builtin_unreachable();
    }
}

INLINE void apply_terms(vector *next, const struct column *columns, struct life_terms terms,
                        int size)
{
    struct count counts[GROUP];
    vector factors[LIFE_TERM_COUNT][GROUP];
    UNROLLED for (int i = 0; i < size; i++)
    {
        counts[i] = count_cells(columns + i);
        next[i] = broadcast(0);
        factors[0][i] = broadcast(UINT64_MAX);
        factors[1][i] = counts[i].odd;
        factors[2][i] = columns[i + 1].centre;
        factors[3][i] = columns[i + 1].centre & counts[i].odd;
    }
    UNROLLED for (int term = 0; term < LIFE_TERM_COUNT; term++)
        add_term(next, terms.tables[term], factors[term], counts, size);
}

/* Computes `size` vectors from `cell` on. `columns` starts with the sums at cell - 1 and at `cell`,
 * and is left ready for the next group. `terms` is NULL for B3/S23. */
INLINE void step_group(vector *cell, ptrdiff_t stride, struct column *columns,
                       const struct life_terms *terms, int size)
{
    vector *result = cell - life_drift(1) * stride;
    vector next[GROUP];
    UNROLLED for (int i = 0; i < size; i++)
    {
        columns[i + 2] = sum_column(cell + i + 1, stride);
        if (!terms)
            result[i] = conway(columns + i);
    }
    if (terms) {
        apply_terms(next, columns, *terms, size);
        UNROLLED for (int i = 0; i < size; i++) result[i] = next[i];
    }
    columns[0] = columns[size];
    columns[1] = columns[size + 1];
}

/* Left of a tile's first column is the last column of the tile before, which is the bit below. */
INLINE void extend_row(vector *row, const struct life_span *x)
{
    clear_wall(row, x->wall, x->wall_count > 0);
    row[-1] = row[x->vectors - 1] << 1;
    row[x->vectors] = row[0] >> 1;
}

INLINE void sweep_rows(struct sweep sweep, const struct life_terms *terms)
{
    const struct life_span x = {
        .vectors = sweep.x->vectors, .wall_count = sweep.x->wall_count, .wall = {sweep.x->wall[0]}};
    const ptrdiff_t stride = sweep.stride;
    vector *row = sweep.first_row;
    extend_row(row - stride, &x);
    extend_row(row, &x);
    for (int done = 0; done < sweep.rows; done++, row += stride) {
        extend_row(row + stride, &x);
        struct column columns[GROUP + 2];
        columns[0] = sum_column(row - 1, stride);
        columns[1] = sum_column(row, stride);
        vector *cell = row;
        for (int left = x.vectors / GROUP; left > 0; left--, cell += GROUP)
            step_group(cell, stride, columns, terms, GROUP);
        for (int left = x.vectors % GROUP; left > 0; left--, cell++)
            step_group(cell, stride, columns, terms, 1);
    }
}

void AT_LEVEL(sweep_radius_one)(const struct sweep *sweep, const struct life_circuit *circuit)
{
    const struct life_terms terms = HAS_TERNARY_LOGIC ? circuit->of_square : circuit->of_neighbours;
    if (circuit->is_usual)
        sweep_rows(*sweep, NULL);
    else
        sweep_rows(*sweep, &terms);
}
