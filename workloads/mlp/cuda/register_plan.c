/* Both methods number the weights that a lane (a thread of a warp) keeps in its registers.
 * Such a number is called a slot. */
#include "mlp/cuda/register_plan.h"

#include <math.h>
#include <speedup/workload.h>

#define LIST_SIZES(inputs, units, outputs) {inputs, units, outputs},

struct kernel_size {
    int inputs, units, outputs;
};

static struct register_plan plan_for(const struct kernel_size *sizes, int kernel, int lanes)
{
    return (struct register_plan){.kernel = kernel,
                                  .inputs = sizes[kernel].inputs,
                                  .units = sizes[kernel].units,
                                  .outputs = sizes[kernel].outputs,
                                  .lane_bits = bits_for(lanes)};
}

static void lay_out(struct resident_plan *whole, const struct plan_search *search, int lane_slots)
{
    const int row_count = search->row_count;
    struct register_plan *plan = &whole->registers;
    struct epoch_plan *epoch = &whole->epoch;
    const int groups = epoch->threads >> plan->lane_bits;
    const int groups_per_warp = WARP_LANES >> plan->lane_bits;
    const int slots = lane_slots << plan->lane_bits;

    plan->iterations = divide_up(row_count, groups * epoch->blocks);
    epoch->part_count = round_up(groups, 4);
    /* The padding spreads the lanes of a warp over the banks. */
    plan->part_stride = epoch->part_count + (groups_per_warp % 32 > 4 ? groups_per_warp : 4);
    reserve_shared(epoch, (int)search->network->weight_count);
    epoch->table_words = epoch->shared_words;
    /* A stride of an odd multiple of four words puts the lanes' weights in different banks. */
    plan->weight_stride = round_up(lane_slots, 4) | 4;
    plan->weights = reserve_shared(epoch, plan->weight_stride << plan->lane_bits);
    plan->parts = reserve_shared(epoch, slots * plan->part_stride);

    const int columns = plan->inputs + plan->outputs;
    const size_t record_words = (size_t)(columns == 2 ? 2 : round_up(columns, 4));
    whole->rows =
        (struct row_layout){record_words * (size_t)row_count, record_words, 1, plan->inputs};
}

static struct weight_place place_of_slot(const struct register_plan *plan, int slot, int lane)
{
    const int index = (slot << plan->lane_bits) + lane;
    return (struct weight_place){(uint16_t)(plan->weights + lane * plan->weight_stride + slot),
                                 (uint16_t)(plan->parts + index * plan->part_stride)};
}

/* A block's epoch: `row` cycles for each row of a group, plus loading the weights and writing the
 * partial sums. */
static double block_cycles(const struct register_plan *plan, double row, int slots, int warps)
{
    return plan->iterations * row + slots * (14 + 1.5 * warps);
}

/* ---- One hidden layer ------------------------------------------------------------------------ */

static const struct kernel_size kernels[] = {REGISTER_KERNELS(LIST_SIZES)};

/* The slots are, for each unit, its bias, its inputs and its outputs; then the output biases. */
static int slots_per_unit(const struct register_plan *plan)
{
    return 1 + plan->inputs + plan->outputs;
}

static int slot_count(const struct register_plan *plan)
{
    return plan->units * slots_per_unit(plan) + plan->outputs;
}

/* A row takes the longer of two times: that of its chain of dependent instructions, and that of
 * waiting with other warps for the scheduler or for the special function unit. */
static double count_cycles(const struct register_plan *plan, int threads)
{
    const int warps = threads / WARP_LANES;
    const int slots = slot_count(plan);
    const double instructions =
        20 + 2.3 * slots + 5 * plan->units + plan->outputs * (6 + 4 * plan->lane_bits);
    const double special = 8 * (ceil(1.5 * plan->units) + 2 * plan->outputs);
    const double chain = 170 + 35 * plan->lane_bits + instructions;
    const double row =
        fmax(chain, divide_up(warps, 4) * fmax(instructions, special) * (1 + 2.0 / warps));
    return block_cycles(plan, row, slots, warps);
}

void offer_register_plans(struct plan_search *search, int threads, int blocks)
{
    const int *widths = search->network->widths;
    if (search->network->layer_count != 2 || threads > REGISTER_MAX_THREADS)
        return;
    for (int kernel = 0; kernel < (int)SPEEDUP_COUNT(kernels); kernel++) {
        const int lanes = divide_up(widths[1], kernels[kernel].units);
        if (kernels[kernel].inputs < widths[0] || kernels[kernel].outputs < widths[2] ||
            lanes > WARP_LANES)
            continue;
        struct resident_plan plan = {
            .method = METHOD_REGISTERS,
            .epoch = {.threads = threads, .blocks = blocks},
            .registers = plan_for(kernels, kernel, lanes),
        };
        lay_out(&plan, search, slot_count(&plan.registers));
        consider_plan(search, &plan, count_cycles(&plan.registers, threads));
    }
}

static struct weight_place place_in_neuron(const struct register_plan *plan, int neuron, int slot)
{
    const int unit = neuron % plan->units;
    return place_of_slot(plan, unit * slots_per_unit(plan) + slot, neuron / plan->units);
}

void write_register_tables(const struct register_plan *plan, const struct mlp_network *network,
                           void *tables)
{
    struct weight_place *place = tables;
    const int *widths = network->widths;
    for (int neuron = 0; neuron < widths[1]; neuron++)
        for (int slot = 0; slot <= widths[0]; slot++)
            *place++ = place_in_neuron(plan, neuron, slot);
    for (int output = 0; output < widths[2]; output++) {
        /* The other lanes' slots stay zero, so the group adds the bias once. */
        *place++ = place_of_slot(plan, plan->units * slots_per_unit(plan) + output, 0);
        for (int neuron = 0; neuron < widths[1]; neuron++)
            *place++ = place_in_neuron(plan, neuron, 1 + plan->inputs + output);
    }
}

/* ---- Two hidden layers ----------------------------------------------------------------------- */

static const struct kernel_size two_layer_kernels[] = {TWO_LAYER_KERNELS(LIST_SIZES)};

/* The slots are in the order of the weights, with every layer padded. `layer` may be 3, the end. */
static int two_layer_slot(const struct register_plan *plan, int layer, int neuron)
{
    const int widths[] = {plan->inputs, plan->units, plan->units, plan->outputs};
    int slot = neuron * (1 + widths[layer]);
    for (int before = 0; before < layer; before++)
        slot += (1 + widths[before]) * widths[before + 1];
    return slot;
}

static double count_two_layer_cycles(const struct register_plan *plan, int slots, int threads)
{
    const int warps = threads / WARP_LANES;
    const double instructions = 10 + 2.6 * slots + 5 * (2 * plan->units + plan->outputs);
    const double row = fmax(300 + instructions, divide_up(warps, 4) * instructions * 1.2);
    return block_cycles(plan, row, slots, warps);
}

void offer_two_layer_plans(struct plan_search *search, int threads, int blocks)
{
    const int *widths = search->network->widths;
    if (search->network->layer_count != 3 || threads > TWO_LAYER_MAX_THREADS)
        return;
    for (int kernel = 0; kernel < (int)SPEEDUP_COUNT(two_layer_kernels); kernel++) {
        const struct kernel_size *size = &two_layer_kernels[kernel];
        if (size->inputs < widths[0] || size->units < widths[1] || size->units < widths[2] ||
            size->outputs < widths[3])
            continue;
        struct resident_plan plan = {
            .method = METHOD_TWO_LAYERS,
            .epoch = {.threads = threads, .blocks = blocks},
            .registers = plan_for(two_layer_kernels, kernel, 1),
        };
        const int slots = two_layer_slot(&plan.registers, 3, 0);
        lay_out(&plan, search, slots);
        consider_plan(search, &plan, count_two_layer_cycles(&plan.registers, slots, threads));
    }
}

void write_two_layer_tables(const struct register_plan *plan, const struct mlp_network *network,
                            void *tables)
{
    struct weight_place *place = tables;
    for (int layer = 0; layer < network->layer_count; layer++)
        for (int neuron = 0; neuron < network->widths[layer + 1]; neuron++)
            for (int slot = 0; slot <= network->widths[layer]; slot++)
                *place++ = place_of_slot(plan, two_layer_slot(plan, layer, neuron) + slot, 0);
}
