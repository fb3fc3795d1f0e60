#include "mlp/cuda/held_plan.h"

#include <math.h>
#include <speedup/workload.h>

#define LIST_SIZES(units, outputs) {units, outputs},

static const struct {
    int units, outputs;
} kernels[] = {HELD_KERNELS(LIST_SIZES)};

static void lay_out(struct resident_plan *whole, const struct plan_search *search)
{
    struct held_plan *plan = &whole->held;
    struct epoch_plan *epoch = &whole->epoch;
    const int terms = plan->units + 1, rows = HELD * plan->slices;

    epoch->part_count = plan->slices;
    plan->part_stride = epoch->threads + 4;
    reserve_shared(epoch, (int)search->network->weight_count);
    epoch->table_words = epoch->shared_words;
    plan->weights = reserve_shared(epoch, HELD_STRIDE(HELD * plan->units) << plan->lane_bits);
    plan->output_weights = reserve_shared(epoch, plan->outputs * HELD_STRIDE(terms));
    plan->terms = reserve_shared(epoch, (1 + plan->outputs) * rows * HELD_STRIDE(terms));
    plan->parts = reserve_shared(epoch, terms * plan->part_stride);

    const size_t columns = (size_t)plan->inputs + (size_t)plan->outputs;
    whole->rows =
        (struct row_layout){columns * (size_t)search->row_count, columns, 1, plan->inputs};
}

/* The chain of dependent instructions, or the wait for the scheduler among many warps. */
static double count_cycles(const struct held_plan *plan, int threads)
{
    const double instructions =
        40 + plan->units * (28 + 2 * plan->lane_bits) + plan->outputs * (12 + 4 * plan->units);
    const int warps_per_scheduler = divide_up(threads / WARP_LANES, 4);
    return 350 + 30 * plan->lane_bits + instructions * fmax(1.5, 1.2 * warps_per_scheduler);
}

void offer_held_plans(struct plan_search *search, int threads, int blocks)
{
    const int *widths = search->network->widths;
    if (search->network->layer_count != 2 || threads > HELD_MAX_THREADS)
        return;
    const int lane_bits = bits_for(divide_up(1 + widths[0] + widths[2], HELD));
    const int columns = HELD << lane_bits, slices = threads / columns;
    /* Partial sums are read singly, in pairs or in fours. */
    if (1 << lane_bits > WARP_LANES || threads % columns || (slices > 2 && slices % 4) ||
        HELD * slices * blocks < search->row_count)
        return;
    for (int kernel = 0; kernel < (int)SPEEDUP_COUNT(kernels); kernel++) {
        if (kernels[kernel].units < widths[1] || kernels[kernel].outputs < widths[2])
            continue;
        struct resident_plan plan = {
            .method = METHOD_HELD_ROWS,
            .epoch = {.threads = threads, .blocks = blocks},
            .held = {.kernel = kernel,
                     .inputs = widths[0],
                     .units = kernels[kernel].units,
                     .outputs = kernels[kernel].outputs,
                     .lane_bits = lane_bits,
                     .slices = slices},
        };
        lay_out(&plan, search);
        consider_plan(search, &plan, count_cycles(&plan.held, threads));
    }
}

static struct weight_place place_of(const struct held_plan *plan, int weight, int column, int term)
{
    return (struct weight_place){
        (uint16_t)weight,
        (uint16_t)(plan->parts + term * plan->part_stride + column * plan->slices)};
}

void write_held_tables(const struct held_plan *plan, const struct mlp_network *network,
                       void *tables)
{
    struct weight_place *place = tables;
    const int *widths = network->widths;
    for (int unit = 0; unit < widths[1]; unit++) {
        for (int column = 0; column <= widths[0]; column++) {
            const int lane = plan->weights + column / HELD * HELD_STRIDE(HELD * plan->units);
            *place++ = place_of(plan, lane + column % HELD * plan->units + unit, column, unit);
        }
    }
    for (int output = 0; output < widths[2]; output++) {
        const int first = plan->output_weights + output * HELD_STRIDE(plan->units + 1);
        const int column = 1 + widths[0] + output;
        *place++ = place_of(plan, first + plan->units, column, plan->units);
        for (int unit = 0; unit < widths[1]; unit++)
            *place++ = place_of(plan, first + unit, column, unit);
    }
}
