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
INLINE vector conway(struct count count, vector alive)
{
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

/* Half of a count, from 0 to 4, and the function of it whose values are the bits of a table. */
#if HAS_TERNARY_LOGIC
struct pairs {
    vector two, one, another_one;
};

INLINE struct pairs count_pairs(struct count count)
{
    return (struct pairs){count.highs.high, count.highs.low, count.carry};
}

#define IF_BIT(table, bit, rows) (((table) >> (bit)&1) * (rows))
#define PAIRS_LOGIC(table, pairs)                                                            \
    TERNARY_LOGIC(IF_BIT(table, 0, 0x01) | IF_BIT(table, 1, 0x06) | IF_BIT(table, 2, 0x18) | \
                      IF_BIT(table, 3, 0x60) | IF_BIT(table, 4, 0x80),                       \
                  (pairs).two, (pairs).one, (pairs).another_one)
#else
struct pairs {
    vector four, two, one;
};

INLINE struct pairs count_pairs(struct count count)
{
    const vector both = count.carry & count.highs.low;
    return (struct pairs){count.highs.high & both, count.highs.high ^ both,
                          count.carry ^ count.highs.low};
}

/* The two lower bits take four for zero, which is put right where the table tells them apart. */
#define PAIRS_LOGIC(table, pairs)                    \
    (binary_logic(table, (pairs).two, (pairs).one) ^ \
     ((pairs).four & (((table) ^ (table) >> 4) & 1 ? UINT64_MAX : 0)))
#endif

/* Which side is masked when a term is added. */
enum masked { NEITHER, SUM_SO_FAR, NEW_TERM };

INLINE vector combine(vector sum, vector term, vector mask, enum masked masked)
{
    if (masked == NEITHER)
        return term;
    return masked == SUM_SO_FAR ? flip_where(term, sum, mask) : flip_where(sum, term, mask);
}

#define TERM_CASE(table)                                                                \
    case table:                                                                         \
        UNROLLED                                                                        \
        for (int i = 0; i < size; i++)                                                  \
            next[i] = combine(next[i], PAIRS_LOGIC(table, pairs[i]), masks[i], masked); \
        break;
#define FOUR_CASES(first) \
    TERM_CASE(first) TERM_CASE((first) + 1) TERM_CASE((first) + 2) TERM_CASE((first) + 3)
#define SIXTEEN_CASES(first) \
    FOUR_CASES(first) FOUR_CASES((first) + 4) FOUR_CASES((first) + 8) FOUR_CASES((first) + 12)

/* Adds one of the rule's terms to a group of vectors. A table must be a constant to become an
 * instruction, so there is code for each of the 32, and a jump that always goes the same way. */
INLINE void add_term(vector *next, unsigned table, const vector *masks, enum masked masked,
                     const struct pairs *pairs, int size)
{
    switch (table & 31) {
        SIXTEEN_CASES(0)
        SIXTEEN_CASES(16)
    }
}

/* Computes `size` vectors from `cell` on. `columns` starts with the sums at cell - 1 and at `cell`,
 * and is left ready for the next group. `terms` is NULL for B3/S23. */
INLINE void step_group(vector *cell, ptrdiff_t stride, struct column *columns,
                       const struct life_terms *terms, int size)
{
    vector *result = cell - life_drift(1) * stride;
    struct pairs pairs[GROUP];
    vector odd[GROUP];
    UNROLLED
    for (int i = 0; i < size; i++) {
        columns[i + 2] = sum_column(cell + i + 1, stride);
        const struct count count = count_cells(columns + i);
        if (!terms)
            result[i] = conway(count, columns[i + 1].centre);
        pairs[i] = count_pairs(count);
        odd[i] = count.odd;
    }
    if (terms) {
        /* Horner's scheme: ((f3 & odd ^ f2) & alive ^ f0) ^ f1 & odd */
        vector next[GROUP] = {{0}};
        add_term(next, terms->tables[3], odd, NEITHER, pairs, size);
        add_term(next, terms->tables[2], odd, SUM_SO_FAR, pairs, size);
        add_term(next, terms->tables[0], cell, SUM_SO_FAR, pairs, size);
        add_term(next, terms->tables[1], odd, NEW_TERM, pairs, size);
        UNROLLED
        for (int i = 0; i < size; i++)
            result[i] = next[i];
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
