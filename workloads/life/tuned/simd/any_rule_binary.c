/* Any rule of radius 1 with two-input logic, in 31 or 33 instructions and without a jump. The
 * kernel leaves the planes of a count in memory, and picks back those that the rule names. */
#include "life/tuned/simd/walk.h"

#if !HAS_TERNARY_LOGIC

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
    const vector differ = (left ^ middle) | (middle ^ right);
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

/* Writes the next state of the cell `back` places behind the walk. */
INLINE void settle(const struct walk *walk, int back, const struct picker *picker, int slot)
{
    vector terms[LIFE_TERM_COUNT];
    UNROLLED
    for (int i = 0; i < LIFE_TERM_COUNT; i++) {
        terms[i] = picker->picks[i][0][slot] ^ picker->picks[i][1][slot];
        if (picker->needs_three && i % 2 == 0)
            terms[i] ^= picker->picks[i][2][slot];
    }
    const vector odd = picker->planes->odd[slot];
    result_of(walk)[-back] = flip_where(flip_where(terms[0], terms[1], odd),
                                        flip_where(terms[2], terms[3], odd), walk->cell[-back]);
}

/* A group is settled while the next is counted, or the loads would wait for the stores. */
INLINE void settle_and_count(struct walk *walk, const struct picker *picker)
{
    UNROLLED
    for (int slot = 0; slot < GROUP; slot++) {
        settle(walk, GROUP, picker, slot);
        leave_planes(count_next(walk), picker->planes, slot);
    }
}

INLINE void step_groups(struct walk *walk, const struct picker *picker)
{
    UNROLLED
    for (int slot = 0; slot < GROUP; slot++)
        leave_planes(count_next(walk), picker->planes, slot);
    while (walk->cell < walk->groups_end)
        settle_and_count(walk, picker);
    UNROLLED
    for (int slot = 0; slot < GROUP; slot++)
        settle(walk, GROUP - slot, picker, slot);
}

INLINE void sweep_rows(const struct sweep *sweep, const struct life_picks *terms, bool needs_three)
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
    for (struct walk walk = start_walk(sweep); next_row(&walk);) {
        if (walk.cell < walk.groups_end)
            step_groups(&walk, &picker);
        while (walk.cell < walk.row_end) {
            leave_planes(count_next(&walk), &planes, 0);
            settle(&walk, 1, &picker, 0);
        }
    }
}

void AT_LEVEL(sweep_any_rule)(const struct sweep *sweep, const struct life_circuit *circuit)
{
    if (circuit->of_neighbours.needs_three)
        sweep_rows(sweep, &circuit->of_neighbours, true);
    else
        sweep_rows(sweep, &circuit->of_neighbours, false);
}

#endif
