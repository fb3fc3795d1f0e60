/* Plans what all methods share, the sums that end an epoch, and keeps the fastest candidate. */
#include "mlp/cuda/plan_search.h"

enum {
    MESSAGES_PER_LINE = 16, /* in a cache line; no two blocks write to the same one */
    HOP_CYCLES = 1200,      /* a hop lasts from one block's store until another has read it */
};

/* 2^result lanes share each sum: as many as wanted, if the block can still do all sums at once. */
static int choose_lane_bits(int sum_count, int lanes_wanted, int threads)
{
    int bits = bits_for(lanes_wanted < WARP_LANES ? lanes_wanted : WARP_LANES);
    while (bits > 0 && sum_count << bits > threads)
        bits--;
    return bits;
}

/* Cycles for a block to add up its own partial sums. */
static double plan_sum_of_parts(struct epoch_plan *epoch)
{
    const int lanes = divide_up(epoch->part_count, 4 * PART_BATCH);
    const int bits = choose_lane_bits(epoch->weight_count, lanes, epoch->threads);
    epoch->part_lane_bits = bits;
    const int rounds = divide_up(epoch->weight_count << bits, epoch->threads);
    return rounds * (400.0 + 60 * bits) + epoch->weight_count * epoch->part_count / 12.0;
}

/* Cycles until a block has received and added up `share` weights from every block. */
static double plan_hop(struct epoch_plan *epoch, int share)
{
    const int bits =
        choose_lane_bits(share, divide_up(epoch->blocks, RECEIVE_BATCH), epoch->threads);
    epoch->share = share;
    epoch->block_lane_bits = bits;
    const int waits =
        divide_up(share << bits, epoch->threads) * divide_up(epoch->blocks, RECEIVE_BATCH << bits);
    return HOP_CYCLES * (1 + 0.4 * (waits - 1)) + 100 * bits + epoch->blocks * (3 + share / 2.0);
}

/* Cycles to add up the sums of all blocks, the faster of two ways: every block adds up everything
 * (one hop), or each adds up a share of the weights and publishes the totals (two hops). */
static double plan_sum_of_blocks(struct epoch_plan *epoch)
{
    if (epoch->blocks == 1)
        return 0;
    const int share = divide_up(epoch->weight_count, epoch->blocks);
    const double two_hops =
        plan_hop(epoch, share) + HOP_CYCLES + epoch->weight_count * (0.5 + epoch->blocks / 100.0);
    const double one_hop = plan_hop(epoch, epoch->weight_count);
    if (one_hop <= two_hops)
        return one_hop;
    plan_hop(epoch, share);
    return two_hops;
}

void consider_plan(struct plan_search *search, struct resident_plan *plan, double cycles)
{
    struct epoch_plan *epoch = &plan->epoch;
    epoch->row_count = search->row_count;
    epoch->weight_count = (int)search->network->weight_count;
    epoch->message_stride = round_up(epoch->weight_count, MESSAGES_PER_LINE);
    epoch->steps = reserve_shared(epoch, epoch->weight_count);
    if (epoch->shared_words > search->gpu->shared_words || epoch->shared_words > SHARED_WORDS)
        return;
    cycles += plan_sum_of_parts(epoch) + plan_sum_of_blocks(epoch);
    if (cycles < search->best_cycles) {
        search->best = *plan;
        search->best_cycles = cycles;
    }
}
