/* Tries every method with every launch shape (threads per block, and blocks) that the tuning
 * leaves open. */
#include "mlp/cuda/resident_plan.h"

#include "mlp/cuda/held_plan.h"
#include "mlp/cuda/plan_search.h"
#include "mlp/cuda/register_plan.h"
#include "mlp/cuda/tile_plan.h"

#include <math.h>
#include <string.h>

enum { MAX_ROWS = 1 << 30 }; /* the kernels count rows in an int */

static void offer_plans(struct plan_search *search, int threads, int blocks)
{
    if (threads % WARP_LANES != 0 || blocks > search->gpu->concurrent_blocks)
        return;
    offer_register_plans(search, threads, blocks);
    offer_two_layer_plans(search, threads, blocks);
    offer_tile_plans(search, threads, blocks);
    offer_held_plans(search, threads, blocks);
}

/* With no number of blocks requested (0), tries every number that can run at once. */
static void offer_block_counts(struct plan_search *search, int threads, int requested_blocks)
{
    if (requested_blocks) {
        offer_plans(search, threads, requested_blocks);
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
        .best = {.cycles = INFINITY},
    };
    if (tuning->threads_per_block)
        offer_block_counts(&search, tuning->threads_per_block, tuning->blocks);
    else
        for (int threads = 128; threads <= TILE_MAX_THREADS; threads += 128)
            offer_block_counts(&search, threads, tuning->blocks);
    *plan = search.best;
    return isfinite(plan->cycles);
}

void write_resident_tables(const struct resident_plan *plan, const struct mlp_network *network,
                           void *tables)
{
    memset(tables, 0, (size_t)plan->epoch.table_words * sizeof(float));
    if (plan->method == METHOD_REGISTERS)
        write_register_tables(&plan->registers, network, tables);
    else if (plan->method == METHOD_TWO_LAYERS)
        write_two_layer_tables(&plan->registers, network, tables);
    else if (plan->method == METHOD_HELD_ROWS)
        write_held_tables(&plan->held, network, tables);
    else
        write_tile_tables(&plan->tiles, network, tables);
}
