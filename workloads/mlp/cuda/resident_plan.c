/* Searches launch shapes and methods, and plans what they share: the sums that end an epoch. */
#include "mlp/cuda/planning.h"

#include <math.h>
#include <string.h>

enum {
    MAX_ROWS = 1 << 30,     /* the kernels count rows in an int */
    MESSAGES_PER_LINE = 16, /* of the cache; no two blocks write to one */
    HOP_CYCLES = 1200,      /* from one block's store until another has read it */
};

/* Enough lanes per sum that each has only a few terms, as long as all sums fit in one round. */
static int choose_lane_bits(int sum_count, int lanes_wanted, int threads)
{
    int bits = bits_for(lanes_wanted < WARP_LANES ? lanes_wanted : WARP_LANES);
    while (bits > 0 && sum_count << bits > threads)
        bits--;
    return bits;
}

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

/* Either every block adds up everything, or each adds up a share and publishes the totals. */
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

static void offer_plans(struct plan_search *search, int threads, int blocks)
{
    if (threads % WARP_LANES != 0 || blocks > search->gpu->concurrent_blocks)
        return;
    offer_register_plans(search, threads, blocks);
    offer_two_layer_plans(search, threads, blocks);
    offer_tile_plans(search, threads, blocks);
}

static void offer_block_counts(struct plan_search *search, int threads, int told_blocks)
{
    if (told_blocks) {
        offer_plans(search, threads, told_blocks);
        return;
    }
    for (int blocks = 1; blocks <= search->gpu->concurrent_blocks; blocks++)
        offer_plans(search, threads, blocks);
}

bool plan_resident(const struct mlp_problem *problem, const struct mlp_tuning *tuning,
                   const struct gpu_limits *gpu, struct resident_plan *plan)
{
    if (problem->training.count > MAX_ROWS || problem->network.weight_count > RESIDENT_MAX_WEIGHTS)
        return false;
    struct plan_search search = {
        .network = &problem->network,
        .gpu = gpu,
        .row_count = (int)problem->training.count,
        .best_cycles = INFINITY,
    };
    if (tuning->threads_per_block)
        offer_block_counts(&search, tuning->threads_per_block, tuning->blocks);
    else
        for (int threads = 128; threads <= TILE_MAX_THREADS; threads += 128)
            offer_block_counts(&search, threads, tuning->blocks);
    *plan = search.best;
    return isfinite(search.best_cycles);
}

void write_resident_tables(const struct resident_plan *plan, const struct mlp_network *network,
                           void *tables)
{
    memset(tables, 0, (size_t)plan->epoch.table_words * sizeof(float));
    if (plan->method == METHOD_REGISTERS)
        write_register_tables(&plan->registers, network, tables);
    else if (plan->method == METHOD_TWO_LAYERS)
        write_two_layer_tables(&plan->registers, network, tables);
    else
        write_tile_tables(&plan->tiles, network, tables);
}
