#include "cuda_paths.h"

#include "mlp/network.h"
#include "support/dice.h"
#include "support/unit.h"

#define NAME_KERNEL(inputs, units, outputs) KERNEL_##inputs##_##units##_##outputs,
#define NAME_TWO_LAYERS(inputs, units, outputs) TWO_LAYERS_##inputs##_##units##_##outputs,
#define NAME_HELD(units, outputs) HELD_##units##_##outputs,

/* What the sum over blocks may do. Each method is to be seen with each. */
enum exchange { ONE_BLOCK, SINGLE_TALLIES, BATCHES_OF_TALLIES, EXCHANGE_COUNT };

enum { TWO_LAYER_KERNELS(NAME_TWO_LAYERS) TWO_LAYER_KERNEL_COUNT };
enum { HELD_KERNELS(NAME_HELD) HELD_KERNEL_COUNT };

enum path {
    REGISTER_KERNELS(NAME_KERNEL) LANE_BITS,
    SEVERAL_PASSES = LANE_BITS + 6, /* with one hidden layer, then two */
    TWO_LAYER_KERNEL = SEVERAL_PASSES + 2,
    TILES_KEPT = TWO_LAYER_KERNEL + TWO_LAYER_KERNEL_COUNT,
    /* Kept and fetched tiles each come with one row per thread, then four. */
    TILES_FETCHED = TILES_KEPT + 2,
    BLOCK_WITHOUT_TILE = TILES_FETCHED + 2,
    SLICE_BITS,
    HELD_KERNEL = SLICE_BITS + 6,
    HELD_LANES = HELD_KERNEL + HELD_KERNEL_COUNT,
    GLOBAL_SHARES = HELD_LANES + 6,
    FAR_TALLIES,
    EXCHANGES,
    PATH_COUNT = EXCHANGES + 4 * EXCHANGE_COUNT,
};

enum { MOST_CASES = 20000, MOST_LAYERS = 4 };

static enum exchange exchange_of(const struct epoch_plan *epoch)
{
    if (epoch->blocks == 1)
        return ONE_BLOCK;
    return epoch->weight_count <= epoch->threads ? SINGLE_TALLIES : BATCHES_OF_TALLIES;
}

static void mark_tile_paths(const struct resident_plan *plan, bool *taken)
{
    const struct tile_plan *tiles = &plan->tiles;
    const int supply = tiles->tile_count > plan->epoch.blocks ? TILES_FETCHED : TILES_KEPT;
    taken[supply + (tiles->rows_per_thread > 1)] = true;
    taken[SLICE_BITS + (tiles->slice_bits < 5 ? tiles->slice_bits : 5)] = true;
    taken[BLOCK_WITHOUT_TILE] |= tiles->tile_count < plan->epoch.blocks;
}

static void mark_paths(const struct resident_plan *plan, bool *taken)
{
    const struct register_plan *registers = &plan->registers;
    taken[EXCHANGES + (int)plan->method * EXCHANGE_COUNT + (int)exchange_of(&plan->epoch)] = true;
    taken[GLOBAL_SHARES] |= plan->epoch.blocks > 1 && !plan->epoch.shares;
    taken[FAR_TALLIES] |= plan->epoch.tally_stride == FAR_TALLY_STRIDE;
    if (registers->iterations > PASS_ITERATIONS)
        taken[SEVERAL_PASSES + (int)plan->method] = true;
    if (plan->method == METHOD_REGISTERS)
        taken[registers->kernel] = taken[LANE_BITS + registers->lane_bits] = true;
    else if (plan->method == METHOD_TWO_LAYERS)
        taken[TWO_LAYER_KERNEL + registers->kernel] = true;
    else if (plan->method == METHOD_HELD_ROWS)
        taken[HELD_KERNEL + plan->held.kernel] = taken[HELD_LANES + plan->held.lane_bits] = true;
    else
        mark_tile_paths(plan, taken);
}

static int count_taken(const bool *taken)
{
    int count = 0;
    for (int path = 0; path < PATH_COUNT; path++)
        count += taken[path];
    return count;
}

/* From 1 to 2^bits, with small numbers as likely as large ones. */
static int random_size(int bits, struct dice *dice)
{
    return roll(dice, 1, 1 << roll(dice, 0, bits));
}

void visit_resident_paths(const struct gpu_limits *gpu, void (*visit)(const struct planned_case *))
{
    bool taken[PATH_COUNT] = {false};
    taken[FAR_TALLIES] = gpu->concurrent_blocks < 64;
    for (int example = 0; count_taken(taken) < PATH_COUNT && example < MOST_CASES; example++) {
        struct dice dice = {.seed = 11, .stream = (uint64_t)example};
        int widths[MOST_LAYERS + 2] = {0};
        struct mlp_problem problem = {.network = {example % 4 ? 2 : 2 + example % 3, widths, 0}};
        const int layers = problem.network.layer_count;
        for (int layer = 0; layer <= layers; layer++)
            widths[layer] = random_size(layer == 0 ? 8 : layer < layers ? 7 : 3, &dice);
        for (int layer = 0; layer < layers; layer++)
            problem.network.weight_count += mlp_layer_weights(&problem.network, layer);
        problem.training.count = 8 * (size_t)random_size(11, &dice) - (size_t)example % 8;

        struct planned_case planned = {.problem = &problem, .gpu = gpu};
        planned.tuning.threads_per_block = WARP_LANES * random_size(4, &dice);
        planned.tuning.blocks = random_size(6, &dice);
        if (!plan_resident(&problem, &planned.tuning, gpu, &planned.plan))
            continue;
        const int before = count_taken(taken);
        mark_paths(&planned.plan, taken);
        planned.takes_new_path = count_taken(taken) > before;
        visit(&planned);
    }
    for (int path = 0; path < PATH_COUNT; path++)
        REQUIRE(taken[path], "no case takes path %d", path);
}
