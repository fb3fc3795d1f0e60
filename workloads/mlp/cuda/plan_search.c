/* Plans what all methods share, the sums that end an epoch, and keeps the fastest candidate. */
#include "mlp/cuda/plan_search.h"

enum { MOST_WEIGHTS_WITH_SHARES = 1024, MOST_BLOCKS_WITH_NEAR_TALLIES = 48 };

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

/* Cycles from the blocks' adding to the tallies until all have read them. */
static double plan_sum_of_blocks(struct epoch_plan *epoch)
{
    if (epoch->blocks == 1)
        return 0;
    /* A large network needs the room for its rows. */
    if (epoch->weight_count <= MOST_WEIGHTS_WITH_SHARES)
        epoch->shares = reserve_shared(epoch, 2 * epoch->weight_count);
    /* A slice of the cache adds one group at a time, so many blocks gain from using many slices.
     * Few blocks would only wait for the farthest. */
    epoch->tally_stride =
        epoch->blocks > MOST_BLOCKS_WITH_NEAR_TALLIES ? FAR_TALLY_STRIDE : NEAR_TALLY_STRIDE;
    return 1300 + epoch->blocks * (3 + epoch->weight_count / 100.0) + epoch->weight_count / 2.0;
}

void consider_plan(struct plan_search *search, struct resident_plan *plan, double cycles)
{
    struct epoch_plan *epoch = &plan->epoch;
    epoch->row_count = search->row_count;
    epoch->weight_count = (int)search->network->weight_count;
    epoch->steps = reserve_shared(epoch, epoch->weight_count);
    cycles += plan_sum_of_parts(epoch) + plan_sum_of_blocks(epoch);
    if (epoch->shared_words > search->gpu->shared_words || epoch->shared_words > SHARED_WORDS)
        return;
    plan->cycles = cycles;
    if (cycles < search->best.cycles)
        search->best = *plan;
}
