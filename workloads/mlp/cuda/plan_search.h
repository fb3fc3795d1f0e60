/* What the planners of cuda/tuned share among themselves. */
#ifndef MLP_CUDA_PLAN_SEARCH_H
#define MLP_CUDA_PLAN_SEARCH_H

#include "mlp/cuda/plan.h"
#include "mlp/problem.h"

/* A search for the plan with the shortest epoch, by a rough count of cycles. The count depends on
 * sizes alone, never on a clock, so on one model of GPU a case always gives the same bits. */
struct plan_search {
    const struct mlp_network *network;
    const struct gpu_limits *gpu;
    int row_count;
    struct resident_plan best;
};

/* Adds the end of the epoch to a candidate whose method takes `cycles` to write its partial sums of
 * the gradient. Keeps it if it fits in shared memory and is the fastest so far. */
void consider_plan(struct plan_search *search, struct resident_plan *plan, double cycles);

static inline int divide_up(int count, int divisor)
{
    return (count + divisor - 1) / divisor;
}

static inline int round_up(int count, int multiple)
{
    return divide_up(count, multiple) * multiple;
}

/* The least b with 2^b >= count. */
static inline int bits_for(int count)
{
    int bits = 0;
    while (1 << bits < count)
        bits++;
    return bits;
}

/* Takes the next words of a block's shared memory, aligned for 16-byte loads. */
static inline int reserve_shared(struct epoch_plan *epoch, int words)
{
    const int offset = epoch->shared_words;
    epoch->shared_words += round_up(words, 4);
    return offset;
}

#endif
