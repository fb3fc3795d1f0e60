/* Any rule of radius 1 with ternary logic, where each of its terms is one instruction. A table must
 * be a constant to become one, so there is code for each of the 32, and a jump that always goes the
 * same way. */
#include "life/tuned/simd/walk.h"

#if HAS_TERNARY_LOGIC

/* Half of a count, from 0 to 4. */
struct pairs {
    vector two, one, another_one;
};

#define IF_BIT(table, bit, rows) (((table) >> (bit)&1) * (rows))
#define PAIRS_LOGIC(table, pairs)                                                            \
    TERNARY_LOGIC(IF_BIT(table, 0, 0x01) | IF_BIT(table, 1, 0x06) | IF_BIT(table, 2, 0x18) | \
                      IF_BIT(table, 3, 0x60) | IF_BIT(table, 4, 0x80),                       \
                  (pairs).two, (pairs).one, (pairs).another_one)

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

/* Adds one of the rule's terms to a group of vectors. */
INLINE void add_term(vector *next, unsigned table, const vector *masks, enum masked masked,
                     const struct pairs *pairs, int size)
{
    switch (table & 31) {
        SIXTEEN_CASES(0)
        SIXTEEN_CASES(16)
    }
}

INLINE void step(struct walk *walk, struct life_tables terms, int size)
{
    const vector *alive = walk->cell;
    vector *result = result_of(walk);
    struct pairs pairs[GROUP];
    vector odd[GROUP];
    UNROLLED
    for (int i = 0; i < size; i++) {
        const struct count count = count_next(walk);
        const struct two_bits highs = add_three(count.left, count.middle, count.right);
        pairs[i] = (struct pairs){highs.high, highs.low, count.carry};
        odd[i] = count.odd;
    }
    /* Horner's scheme: ((f3 & odd ^ f2) & alive ^ f0) ^ f1 & odd */
    vector next[GROUP] = {{0}};
    add_term(next, terms.tables[3], odd, NEITHER, pairs, size);
    add_term(next, terms.tables[2], odd, SUM_SO_FAR, pairs, size);
    add_term(next, terms.tables[0], alive, SUM_SO_FAR, pairs, size);
    add_term(next, terms.tables[1], odd, NEW_TERM, pairs, size);
    UNROLLED
    for (int i = 0; i < size; i++)
        result[i] = next[i];
}

void AT_LEVEL(sweep_any_rule)(const struct sweep *sweep, const struct life_circuit *circuit)
{
    const struct life_tables terms = circuit->of_square;
    for (struct walk walk = start_walk(sweep); next_row(&walk);) {
        while (walk.cell < walk.groups_end)
            step(&walk, terms, GROUP);
        while (walk.cell < walk.row_end)
            step(&walk, terms, 1);
    }
}

#endif
