/* B3/S23, in 9 instructions with ternary logic and 19 without, the count included. */
#include "life/tuned/simd/walk.h"

INLINE vector conway(struct count count)
{
    const struct two_bits highs = add_three(count.left, count.middle, count.right);
#if HAS_TERNARY_LOGIC
    /* An odd count must be 3: one pair. An even count must be 4, two pairs, in a live cell. */
    const vector one_three_or_four_pairs = TERNARY_LOGIC(0xbc, count.carry, highs.low, highs.high);
    const vector too_many_or_alive = choose(count.odd, highs.high, count.alive);
    return TERNARY_LOGIC(0x42, count.odd, one_three_or_four_pairs, too_many_or_alive);
#else
    const vector one_pair = (count.carry ^ highs.low) & ~highs.high;
    return one_pair & (count.odd | count.alive);
#endif
}

INLINE void step(struct walk *walk, int size)
{
    vector *result = result_of(walk);
    UNROLLED
    for (int i = 0; i < size; i++)
        result[i] = conway(count_next(walk));
}

void AT_LEVEL(sweep_conway)(const struct sweep *sweep)
{
    for (struct walk walk = start_walk(sweep); next_row(&walk);) {
        while (walk.cell < walk.groups_end)
            step(&walk, GROUP);
        while (walk.cell < walk.row_end)
            step(&walk, 1);
    }
}
