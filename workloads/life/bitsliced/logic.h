/* Bit-sliced arithmetic for cuda/tuned and opencl/tuned, in three-input logic (NVIDIA's LOP3).
 *
 * A word holds one bit of each of 32 cells; a number is an array of words, lowest bit first.
 * This is CUDA, OpenCL C and plain C alike, so the tests cover it without a GPU. */
#ifndef LIFE_BITSLICED_LOGIC_H
#define LIFE_BITSLICED_LOGIC_H

#ifndef __OPENCL_VERSION__
#include <stdint.h>
#endif

#ifdef __CUDACC__
#define LOGIC_FUNCTION static __device__ __forceinline__
#define LOGIC_UNROLL _Pragma("unroll")
#define LOGIC3(table, a, b, c) logic3<(table)>(a, b, c)

template <int TABLE> LOGIC_FUNCTION uint32_t logic3(uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t result;
    asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(TABLE));
    return result;
}
#elif defined(__OPENCL_VERSION__)
#define LOGIC_FUNCTION INLINE
#define LOGIC_UNROLL UNROLL
#else
#define LOGIC_FUNCTION static inline
#define LOGIC_UNROLL
#endif

#ifdef HAS_PTX
#define LOGIC3(table, a, b, c)                              \
    ({                                                      \
        uint32_t result;                                    \
        __asm__("lop3.b32 %0, %1, %2, %3, %4;"              \
                : "=r"(result)                              \
                : "r"(a), "r"(b), "r"(c), "n"((int)table)); \
        result;                                             \
    })
#elif !defined(__CUDACC__)
#define LOGIC3(table, a, b, c) logic3(table, a, b, c)

/* f(a, b) is f(0, b) ^ (a & (f(0, b) ^ f(1, b))). A constant table folds to a few instructions. */
LOGIC_FUNCTION uint32_t logic1(int table, uint32_t a)
{
    return (table & 1 ? UINT32_MAX : 0) ^ ((table ^ table >> 1) & 1 ? a : 0);
}

LOGIC_FUNCTION uint32_t logic2(int table, uint32_t a, uint32_t b)
{
    return logic1(table, b) ^ (a & logic1(table ^ table >> 2, b));
}

LOGIC_FUNCTION uint32_t logic3(int table, uint32_t a, uint32_t b, uint32_t c)
{
    return logic2(table, b, c) ^ (a & logic2(table ^ table >> 4, b, c));
}
#endif

/* Truth tables: bit 4a + 2b + c is the result. */
enum {
    LOGIC_PARITY = 0x96,
    LOGIC_MAJORITY = 0xe8,
    LOGIC_ALIKE = 0x81,
    LOGIC_SELECT = 0xca,    /* a ? b : c */
    LOGIC_BORROW = 0x8e,    /* out of a - b - c */
    LOGIC_NO_BORROW = 0xb2, /* out of a - b, where c says that none came in */
};

/* ---- Radius 1 -------------------------------------------------------------------------------- */

/* The live cells among three that lie side by side. */
struct triple {
    uint32_t ones, twos;
};

LOGIC_FUNCTION struct triple add_three(uint32_t a, uint32_t b, uint32_t c)
{
    const struct triple sum = {LOGIC3(LOGIC_PARITY, a, b, c), LOGIC3(LOGIC_MAJORITY, a, b, c)};
    return sum;
}

/* B3/S23 in six instructions, found by simulated annealing. Those in the middle mean nothing one by
 * one; the tests try all 512 squares. */
LOGIC_FUNCTION uint32_t next_by_conway(struct triple above, struct triple middle,
                                       struct triple below, uint32_t alive)
{
    const uint32_t ones_odd = LOGIC3(LOGIC_PARITY, above.ones, middle.ones, below.ones);
    const uint32_t ones_alike = LOGIC3(LOGIC_ALIKE, above.ones, middle.ones, below.ones);
    const uint32_t outer = LOGIC3(LOGIC_MAJORITY, above.ones, above.twos, below.twos);
    const uint32_t inner = LOGIC3(0xe6, outer, ones_alike, middle.twos);
    const uint32_t candidate = LOGIC3(0x16, inner, above.twos, below.twos);
    return LOGIC3(0xe0, candidate, ones_odd, alive);
}

/* Any rule of radius 1. For each value of sum / 2, the next state is a function of two bits:
 * whether the cell lives and whether the sum is odd. Written as a polynomial in those, it holds for
 * whole words in integer arithmetic, so it runs on the multipliers, which the logic leaves idle. */
struct polynomial_rule {
    struct {
        uint32_t base, alive, odd, both;
    } by_half_sum[5];
};

LOGIC_FUNCTION uint32_t next_by_polynomials(const struct polynomial_rule *rule, struct triple above,
                                            struct triple middle, struct triple below,
                                            uint32_t alive)
{
    const struct triple ones = add_three(above.ones, middle.ones, below.ones);
    const struct triple twos = add_three(above.twos, middle.twos, below.twos);
    uint32_t next[5];
    LOGIC_UNROLL
    for (int half_sum = 0; half_sum < 5; half_sum++) {
        next[half_sum] = rule->by_half_sum[half_sum].base +
                         rule->by_half_sum[half_sum].both * (alive & ones.ones) +
                         (half_sum == 0 ? 0 : rule->by_half_sum[half_sum].alive * alive) +
                         (half_sum == 4 ? 0 : rule->by_half_sum[half_sum].odd * ones.ones);
    }
    /* sum / 2 is ones.twos + twos.ones + 2 twos.twos. */
    const uint32_t if_extreme = LOGIC3(LOGIC_SELECT, twos.twos, next[4], next[0]);
    const uint32_t if_even = LOGIC3(LOGIC_SELECT, ones.twos ^ twos.twos, next[2], if_extreme);
    const uint32_t if_odd = LOGIC3(LOGIC_SELECT, twos.twos, next[3], next[1]);
    return LOGIC3(LOGIC_SELECT, ones.twos ^ twos.ones, if_odd, if_even);
}

/* ---- Larger radii ---------------------------------------------------------------------------- */

enum { LOGIC_MAX_SUM_BITS = 11 };

LOGIC_FUNCTION int bits_to_hold(int value)
{
    int bits = 0;
    LOGIC_UNROLL
    for (int bit = 0; bit < LOGIC_MAX_SUM_BITS; bit++)
        bits += value >> bit != 0;
    return bits;
}

/* Counts the ones among `count` words, which it overwrites, in a tree of carry-save adders. */
LOGIC_FUNCTION void add_words(uint32_t *words, int count, uint32_t *sum)
{
    LOGIC_UNROLL
    for (int bit = 0; bit < bits_to_hold(count); bit++) {
        const int terms = count >> bit;
        sum[bit] = words[0];
        LOGIC_UNROLL
        for (int term = 1; term < count; term += 2) {
            if (term >= terms) /* nvcc unrolls only with a bound that the outer loop leaves alone */
                continue;
            const uint32_t third = term + 1 < terms ? words[term + 1] : 0;
            const struct triple added = add_three(sum[bit], words[term], third);
            sum[bit] = added.ones;
            words[term / 2] = added.twos;
        }
    }
}

/* Adds one bit of each of a square's `span` row sums to its sum, which has only the bits below. */
LOGIC_FUNCTION void add_plane(uint32_t *sum, uint32_t *words, int plane, int span)
{
    uint32_t count[LOGIC_MAX_SUM_BITS] = {0}, carry = 0;
    add_words(words, span, count);
    LOGIC_UNROLL
    for (int bit = 0; bit < bits_to_hold(span * span); bit++) {
        if (bit < plane || bit > plane + bits_to_hold(span))
            continue;
        const uint32_t term = count[bit - plane], before = sum[bit];
        sum[bit] = before ^ term ^ carry;
        carry = (before & term) | ((before ^ term) & carry);
    }
}

/* Moves the sum of a square of side `span` down a row: adds one row's sum and drops another's. */
LOGIC_FUNCTION void slide_sum(uint32_t *sum, const uint32_t *entering, const uint32_t *leaving,
                              int span)
{
    uint32_t borrow = 0, carry = 0;
    LOGIC_UNROLL
    for (int bit = 0; bit < bits_to_hold(span * span); bit++) {
        uint32_t change = borrow; /* the sign, once past the rows' bits */
        if (bit < bits_to_hold(span)) {
            change = LOGIC3(LOGIC_PARITY, entering[bit], leaving[bit], borrow);
            borrow = LOGIC3(LOGIC_BORROW, entering[bit], leaving[bit], borrow);
        }
        const struct triple added = add_three(sum[bit], change, carry);
        sum[bit] = added.ones;
        carry = added.twos;
    }
}

/* One bit of a bound that differs for live and dead cells: the word alive * slope + base. */
struct bound_bit {
    uint32_t slope, base;
};

/* A rule is a union of intervals: a cell lives on if first <= sum < end. */
struct sum_interval {
    struct __attribute__((aligned(16))) {
        struct bound_bit first, end;
    } bits[LOGIC_MAX_SUM_BITS];
};

LOGIC_FUNCTION uint32_t is_in_interval(const struct sum_interval *interval, const uint32_t *sum,
                                       uint32_t alive, int span)
{
    uint32_t reaches_first = UINT32_MAX, reaches_end = UINT32_MAX;
    LOGIC_UNROLL
    for (int bit = 0; bit < bits_to_hold(span * span); bit++) {
        const struct bound_bit first = interval->bits[bit].first, end = interval->bits[bit].end;
        reaches_first =
            LOGIC3(LOGIC_NO_BORROW, sum[bit], alive * first.slope + first.base, reaches_first);
        reaches_end = LOGIC3(LOGIC_NO_BORROW, sum[bit], alive * end.slope + end.base, reaches_end);
    }
    return reaches_first & ~reaches_end;
}

#endif
