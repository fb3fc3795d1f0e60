/* What the planners of cuda/tuned share among themselves. */
#ifndef MLP_CUDA_PLANNING_H
#define MLP_CUDA_PLANNING_H

#include "mlp/cuda/resident_plan.h"

/* A search for the plan with the shortest epoch, by a rough count of cycles. The count depends on
 * sizes alone, never on a clock, so on one model of GPU a case always gives the same bits. */
struct plan_search {
    const struct mlp_network *network;
    const struct gpu_limits *gpu;
    int row_count;
    struct resident_plan best;
    double best_cycles;
};

/* Each method offers its candidates for one launch shape. */
void offer_register_plans(struct plan_search *search, int threads, int blocks);
void offer_two_layer_plans(struct plan_search *search, int threads, int blocks);
void offer_tile_plans(struct plan_search *search, int threads, int blocks);

/* Completes a candidate whose method takes `cycles` to leave its partial sums, and keeps it if it
 * fits and is the best so far. */
void consider_plan(struct plan_search *search, struct resident_plan *plan, double cycles);

void write_register_tables(const struct register_plan *plan, const struct mlp_network *network,
                           void *tables);
void write_two_layer_tables(const struct register_plan *plan, const struct mlp_network *network,
                            void *tables);
void write_tile_tables(const struct tile_plan *plan, const struct mlp_network *network,
                       void *tables);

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
