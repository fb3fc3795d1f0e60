/* Radius 2 to 16, with sums that slide, so that the cost grows only with their number of bits.
 * Each column keeps the sum of its 2 radius + 1 cells: a new row adds one cell and drops one. Along
 * the row, the sum of the square likewise adds one column and drops one. All numbers are
 * bit-sliced: an array of vectors, lowest bit first. */
#include "life/tuned/simd/level.h"
#include "life/usual_rules.h"

#include <string.h>

enum { MAX_COLUMN_BITS = 6, GROUP = 4 };

/* Constants in each copy of the kernel. */
struct form {
    int column_bits, square_bits;
    const struct life_usual_rule *usual; /* NULL: follow the circuit's thresholds */
};

/* sum += entering - leaving */
INLINE void slide_column(vector *sum, vector entering, vector leaving, int bits)
{
    vector ripple = entering ^ leaving;
    UNROLLED
    for (int bit = 0; bit < bits; bit++) {
        const vector old = sum[bit];
        sum[bit] = old ^ ripple;
        ripple = GATE(0x60, ripple, old, leaving, ripple & (old ^ leaving));
    }
}

/* `extension` stands for every bit of the addend above those of a column. */
INLINE void add_to_square(vector *square, const vector *addend, vector extension, struct form form)
{
    vector carry = {0};
    UNROLLED
    for (int bit = 0; bit < form.square_bits; bit++) {
        const vector term = bit < form.column_bits ? addend[bit] : extension;
        const struct two_bits sum = add_three(square[bit], term, carry);
        square[bit] = sum.low;
        carry = sum.high;
    }
}

/* square += entering - leaving */
INLINE void slide_square(vector *square, const vector *entering, const vector *leaving,
                         struct form form)
{
    vector difference[MAX_COLUMN_BITS];
    vector borrow = {0};
    UNROLLED
    for (int bit = 0; bit < form.column_bits; bit++) {
        const struct two_bits result = subtract_two(entering[bit], leaving[bit], borrow);
        difference[bit] = result.low;
        borrow = result.high;
    }
    add_to_square(square, difference, borrow, form);
}

INLINE vector is_above_constant(const vector *square, int threshold, int bits)
{
    vector above = {0};
    UNROLLED
    for (int bit = 0; bit < bits; bit++)
        above = threshold >> bit & 1 ? square[bit] & above : square[bit] | above;
    return above;
}

INLINE vector is_within(const vector *square, struct life_range range, int bits)
{
    return is_above_constant(square, range.low - 1, bits) &
           ~is_above_constant(square, range.high, bits);
}

INLINE vector apply_usual_rule(const vector *square, vector alive, struct form form)
{
    return choose(alive, is_within(square, form.usual->survival, form.square_bits),
                  is_within(square, form.usual->birth, form.square_bits));
}

/* The sums of a few neighbouring squares, which share the cost of reading a threshold. */
struct group {
    vector bits[LIFE_MAX_SUM_BITS][GROUP];
};

INLINE void keep_square(struct group *squares, int member, const vector *square, int bits)
{
    UNROLLED
    for (int bit = 0; bit < bits; bit++)
        squares->bits[bit][member] = square[bit];
}

/* Without ternary logic, a branch on the threshold's bit leaves one instruction per vector. */
INLINE void compare_bit(vector *above, const vector *sum_bits, uint64_t threshold_bit)
{
    if (HAS_TERNARY_LOGIC) {
        UNROLLED
        for (int i = 0; i < GROUP; i++)
            above[i] = TERNARY_LOGIC(0xd4, above[i], sum_bits[i], broadcast(threshold_bit));
    } else if (threshold_bit) {
        UNROLLED
        for (int i = 0; i < GROUP; i++)
            above[i] &= sum_bits[i];
    } else {
        UNROLLED
        for (int i = 0; i < GROUP; i++)
            above[i] |= sum_bits[i];
    }
}

INLINE void follow_flips(vector *next, const struct group *squares, const struct life_flips *flips,
                         int bits)
{
    UNROLLED
    for (int i = 0; i < GROUP; i++)
        next[i] = broadcast(flips->at_zero);
    for (int flip = 0; flip < flips->count; flip++) {
        vector above[GROUP] = {{0}};
        UNROLLED
        for (int bit = 0; bit < bits; bit++)
            compare_bit(above, squares->bits[bit], flips->above[flip].bits[bit]);
        UNROLLED
        for (int i = 0; i < GROUP; i++)
            next[i] ^= above[i];
    }
}

INLINE void apply_any_rule(vector *result, const vector *alive, int count,
                           const struct group *squares, const struct life_circuit *circuit,
                           int bits)
{
    vector born[GROUP];
    vector survives[GROUP];
    follow_flips(born, squares, &circuit->flips[0], bits);
    follow_flips(survives, squares, &circuit->flips[1], bits);
    UNROLLED
    for (int i = 0; i < GROUP; i++)
        if (i < count)
            result[i] = choose(alive[i], survives[i], born[i]);
}

/* Left of a tile's first column are the last columns of the tile before, which is the bit below. In
 * a tile narrower than the radius, the columns just added lead on to the next tile. */
INLINE void extend_sums(vector *sums, int columns, int radius, int bits)
{
    vector *end = sums + columns * bits;
    for (int i = 0; i < radius * bits; i++) {
        sums[-1 - i] = end[-1 - i] << 1;
        end[i] = sums[i] >> 1;
    }
}

INLINE void compute_row(vector *result, const vector *row, const vector *sums, int columns,
                        struct group *squares, const struct life_circuit *circuit, struct form form)
{
    const int bits = form.column_bits;
    const vector *leaving = sums - (circuit->radius + 1) * bits;
    const vector *entering = leaving + bits;
    vector square[LIFE_MAX_SUM_BITS] = {{0}};
    for (; entering < sums + circuit->radius * bits; entering += bits)
        add_to_square(square, entering, broadcast(0), form);
    const int group = form.usual ? columns : GROUP;
    for (int first = 0; first < columns; first += group) {
        const int count = columns - first < group ? columns - first : group;
        for (int i = 0; i < count; i++, entering += bits, leaving += bits) {
            slide_square(square, entering, leaving, form);
            if (form.usual)
                result[first + i] = apply_usual_rule(square, row[first + i], form);
            else
                keep_square(squares, i, square, form.square_bits);
        }
        if (!form.usual)
            apply_any_rule(result + first, row + first, count, squares, circuit, form.square_bits);
    }
}

INLINE void sweep_rows(struct sweep sweep, const struct life_circuit *circuit, vector *storage,
                       struct form form)
{
    const int radius = circuit->radius;
    const int columns = sweep.x->vectors;
    const int bits = form.column_bits;
    struct group squares = {0};
    /* The first column that a square drops was never added, and stays 0. */
    vector *sums = storage + (radius + 1) * bits;
    memset(storage, 0, (size_t)((radius + 1 + columns) * bits) * sizeof *storage);

    /* Likewise the first row that the sums drop. Each result replaces the row just dropped. */
    memset(sweep.first_row - life_drift(radius) * sweep.stride, 0,
           (size_t)columns * sizeof(vector));
    for (int y = -2 * radius; y < sweep.rows; y++) {
        vector *entering = sweep.first_row + (y + radius) * sweep.stride;
        vector *leaving = sweep.first_row + ((y < 0 ? 0 : y) - life_drift(radius)) * sweep.stride;
        clear_wall(entering, sweep.x->wall, sweep.x->wall_count);
        for (int column = 0; column < columns; column++)
            slide_column(sums + column * bits, entering[column], leaving[column], bits);
        if (y >= 0) {
            extend_sums(sums, columns, radius, bits);
            compute_row(leaving, sweep.first_row + y * sweep.stride, sums, columns, &squares,
                        circuit, form);
        }
    }
}

INLINE struct form form_at(int radius, const struct life_usual_rule *usual)
{
    const unsigned side = 2 * (unsigned)radius + 1;
    return (struct form){32 - __builtin_clz(side), 32 - __builtin_clz(side * side), usual};
}

/* The kernel for any rule whose sums need as many bits as at this radius, or for its usual rule. */
#define SWEEP_ANY(radius) sweep_rows(*sweep, circuit, storage, form_at(radius, NULL))
#define SWEEP_USUAL(radius) \
    sweep_rows(*sweep, circuit, storage, form_at(radius, &life_usual_rules[(radius)-1]))

static void sweep_usual_rule(const struct sweep *sweep, const struct life_circuit *circuit,
                             vector *storage)
{
    _Static_assert(LIFE_MAX_USUAL_RADIUS == 5, "each usual rule needs a kernel");
    if (circuit->radius == 2)
        SWEEP_USUAL(2);
    else if (circuit->radius == 3)
        SWEEP_USUAL(3);
    else if (circuit->radius == 4)
        SWEEP_USUAL(4);
    else
        SWEEP_USUAL(5);
}

static void sweep_any_rule(const struct sweep *sweep, const struct life_circuit *circuit,
                           vector *storage)
{
    if (circuit->radius <= 2)
        SWEEP_ANY(2);
    else if (circuit->radius <= 3)
        SWEEP_ANY(3);
    else if (circuit->radius <= 5)
        SWEEP_ANY(5);
    else if (circuit->radius <= 7)
        SWEEP_ANY(7);
    else if (circuit->radius <= 10)
        SWEEP_ANY(10);
    else if (circuit->radius <= 15)
        SWEEP_ANY(15);
    else
        SWEEP_ANY(LIFE_MAX_RADIUS);
}

void AT_LEVEL(sweep_running_sums)(const struct sweep *sweep, const struct life_circuit *circuit)
{
    vector storage[(LIFE_MAX_COLUMNS + 2 * LIFE_MAX_RADIUS + 1) * MAX_COLUMN_BITS];
    if (circuit->is_usual)
        sweep_usual_rule(sweep, circuit, storage);
    else
        sweep_any_rule(sweep, circuit, storage);
}
