/* Shared memory holds the tables, the partial sums, the weights, and then the lines. A line has one
 * value for each row of the tile. For each layer there is a line of ones, for the bias, and a line
 * per input; then come the targets, and then each layer's deltas. */
#include "mlp/cuda/tile_plan.h"

#include <math.h>
#include <stdbool.h>

enum {
    PATCH_WEIGHTS = 16,
    LAYER_WORDS = sizeof(struct tile_layer) / sizeof(float),
    PATCH_WORDS = sizeof(struct tile_patch) / sizeof(float),
    MAX_SLICE_BITS = 6,
};

struct network_sizes {
    int weight_words;
    int value_lines, delta_lines;
    int patch_count;
};

/* A quad is a group of four, which one 16-byte load fetches. */
static int quads(int count)
{
    return divide_up(count, 4);
}

static int weight_stride(int input_count)
{
    return 4 * (1 + round_up(input_count, 4));
}

static struct network_sizes measure(const struct mlp_network *network)
{
    struct network_sizes sizes = {.value_lines = network->widths[network->layer_count]};
    for (int layer = 0; layer < network->layer_count; layer++) {
        const int inputs = network->widths[layer], neurons = network->widths[layer + 1];
        sizes.weight_words += quads(neurons) * weight_stride(inputs);
        sizes.value_lines += 1 + inputs;
        sizes.delta_lines += round_up(neurons, 4);
        sizes.patch_count += quads(1 + inputs) * quads(neurons);
    }
    return sizes;
}

/* Cycles of one phase in which each of `quad_count` quads of neurons sums `terms` products. */
static double count_phase_cycles(const struct tile_plan *plan, int threads, int quad_count,
                                 int terms)
{
    const int rows = plan->rows_per_thread, row_threads = plan->tile_rows / rows;
    const int rounds = divide_up(quad_count, threads / row_threads);
    const double chain = rounds * (150 + 40 * rows + terms * (6 + 6 * rows));
    const double loads =
        divide_up(quad_count * row_threads, WARP_LANES) * (terms + 6) * (2.0 + rows);
    return 60 + fmax(chain, loads + 100);
}

static double count_cycles(const struct tile_plan *plan, const struct mlp_network *network,
                           const struct epoch_plan *epoch)
{
    double tile = 0;
    for (int layer = 0; layer < network->layer_count; layer++) {
        const int inputs = network->widths[layer], neurons = network->widths[layer + 1];
        tile += count_phase_cycles(plan, epoch->threads, quads(neurons), inputs);
        if (layer > 0)
            tile += count_phase_cycles(plan, epoch->threads, quads(inputs), round_up(neurons, 4));
    }
    const int items = plan->patch_count << plan->slice_bits;
    const int steps = divide_up(plan->tile_rows / 4, 1 << plan->slice_bits);
    tile += fmax(divide_up(items, epoch->threads) * (150.0 + 130 * steps),
                 100 + divide_up(items, WARP_LANES) * (24.0 + 30 * steps));
    const int passes = divide_up(plan->tile_count, epoch->blocks);
    const int columns = network->widths[0] + network->widths[network->layer_count];
    return 1.5 * passes * (tile + (passes > 1 ? 600 + columns * plan->tile_rows / 10.0 : 0));
}

/* With few slices, neighbouring lanes read neighbouring lines, which must start in other banks. */
static int line_stride(int tile_rows, int slice_bits)
{
    const int skew = 4 << slice_bits;
    return skew >= 32 ? tile_rows : round_up(tile_rows + 32 - skew, 32) - 32 + skew;
}

/* Takes the largest tiles that fit, then evens them out over the blocks. */
static bool choose_tiles(struct resident_plan *whole, int row_count, int words_per_line)
{
    struct tile_plan *plan = &whole->tiles;
    int most_rows = whole->epoch.threads * plan->rows_per_thread;
    if (most_rows > words_per_line)
        most_rows = words_per_line / 4 * 4;
    while (most_rows > 0 && line_stride(most_rows, plan->slice_bits) > words_per_line)
        most_rows -= 4;
    if (most_rows <= 0)
        return false;
    const int block_rows = divide_up(row_count, whole->epoch.blocks);
    plan->tile_rows = round_up(divide_up(block_rows, divide_up(block_rows, most_rows)), 4);
    /* If a whole warp works on one quad of neurons, it reads their weights as one broadcast. */
    if (round_up(plan->tile_rows, WARP_LANES) <= most_rows && plan->tile_rows > WARP_LANES)
        plan->tile_rows = round_up(plan->tile_rows, WARP_LANES);
    plan->tile_count = divide_up(row_count, plan->tile_rows);
    plan->line_stride = line_stride(plan->tile_rows, plan->slice_bits);
    return true;
}

static bool lay_out(struct resident_plan *whole, const struct plan_search *search,
                    const struct network_sizes *sizes)
{
    struct tile_plan *plan = &whole->tiles;
    struct epoch_plan *epoch = &whole->epoch;
    const struct mlp_network *network = search->network;
    const int weight_count = (int)network->weight_count;

    plan->layer_count = network->layer_count;
    plan->patch_count = sizes->patch_count;
    epoch->part_count = 1 << plan->slice_bits;
    plan->part_stride = round_up(plan->patch_count << plan->slice_bits, 8) + 4;
    reserve_shared(epoch, weight_count);
    plan->layers = reserve_shared(epoch, plan->layer_count * LAYER_WORDS);
    plan->patches = reserve_shared(epoch, plan->patch_count * PATCH_WORDS);
    epoch->table_words = epoch->shared_words;
    plan->parts = reserve_shared(epoch, PATCH_WEIGHTS * plan->part_stride);
    reserve_shared(epoch, sizes->weight_words);

    const int lines = sizes->value_lines + sizes->delta_lines;
    const int room = search->gpu->shared_words - epoch->shared_words - round_up(weight_count, 4);
    if (!choose_tiles(whole, search->row_count, room / lines))
        return false;
    reserve_shared(epoch, lines * plan->line_stride);

    const size_t padded_rows = (size_t)plan->tile_count * (size_t)plan->tile_rows;
    const int columns = network->widths[0] + network->widths[network->layer_count];
    whole->rows =
        (struct row_layout){padded_rows * (size_t)columns, 1, padded_rows, network->widths[0]};
    return true;
}

void offer_tile_plans(struct plan_search *search, int threads, int blocks)
{
    if (threads > TILE_MAX_THREADS)
        return;
    const struct network_sizes sizes = measure(search->network);
    for (int rows_per_thread = 1; rows_per_thread <= 4; rows_per_thread *= 4) {
        for (int slice_bits = 0; slice_bits <= MAX_SLICE_BITS; slice_bits++) {
            struct resident_plan plan = {
                .method = METHOD_TILES,
                .epoch = {.threads = threads, .blocks = blocks},
                .tiles = {.rows_per_thread = rows_per_thread, .slice_bits = slice_bits},
            };
            if (!lay_out(&plan, search, &sizes))
                break;
            consider_plan(search, &plan, count_cycles(&plan.tiles, search->network, &plan.epoch));
        }
    }
}

static void write_layers(const struct tile_plan *plan, const struct mlp_network *network,
                         struct tile_layer *layers)
{
    const struct network_sizes sizes = measure(network);
    int weights = plan->parts + PATCH_WEIGHTS * plan->part_stride;
    int ones = weights + sizes.weight_words;
    int deltas = ones + sizes.value_lines * plan->line_stride;
    for (int index = 0; index < network->layer_count; index++) {
        const int inputs = network->widths[index], neurons = network->widths[index + 1];
        const int next_ones = ones + (1 + inputs) * plan->line_stride;
        const bool is_last = index == network->layer_count - 1;
        layers[index] = (struct tile_layer){
            .input_count = inputs,
            .neuron_count = neurons,
            .weights = weights,
            .inputs = ones + plan->line_stride,
            .outputs = is_last ? next_ones : next_ones + plan->line_stride,
            .deltas = deltas,
            .input_deltas = index > 0 ? layers[index - 1].deltas : 0,
            .weight_stride = weight_stride(inputs),
        };
        weights += quads(neurons) * weight_stride(inputs);
        ones = next_ones;
        deltas += round_up(neurons, 4) * plan->line_stride;
    }
}

/* A patch may run past its layer's inputs into the lines that follow. No weight is placed there. */
static void write_patches(const struct tile_plan *plan, const struct tile_layer *layer,
                          struct tile_patch *patch)
{
    const int input_quads = quads(1 + layer->input_count),
              neuron_quads = quads(layer->neuron_count);
    for (int neuron = 0; neuron < neuron_quads; neuron++)
        for (int input = 0; input < input_quads; input++)
            *patch++ = (struct tile_patch){
                .inputs = (uint16_t)(layer->inputs + (input - 1) * plan->line_stride),
                .input_step = (uint16_t)(input_quads * plan->line_stride),
                .deltas = (uint16_t)(layer->deltas + neuron * plan->line_stride),
                .delta_step = (uint16_t)(neuron_quads * plan->line_stride),
            };
}

static void write_places(const struct tile_plan *plan, const struct tile_layer *layer,
                         int first_patch, struct weight_place *place)
{
    const int input_quads = quads(1 + layer->input_count),
              neuron_quads = quads(layer->neuron_count);
    for (int neuron = 0; neuron < layer->neuron_count; neuron++) {
        for (int input = 0; input <= layer->input_count; input++) {
            const int patch =
                first_patch + neuron % neuron_quads * input_quads + input % input_quads;
            const int within = input / input_quads * 4 + neuron / neuron_quads;
            *place++ = (struct weight_place){
                (uint16_t)(layer->weights + neuron / 4 * layer->weight_stride + 4 * input +
                           neuron % 4),
                (uint16_t)(plan->parts + within * plan->part_stride + (patch << plan->slice_bits)),
            };
        }
    }
}

void write_tile_tables(const struct tile_plan *plan, const struct mlp_network *network,
                       void *tables)
{
    uint32_t *words = tables;
    struct weight_place *places = tables;
    struct tile_layer *layers = (struct tile_layer *)(words + plan->layers);
    struct tile_patch *patches = (struct tile_patch *)(words + plan->patches);
    write_layers(plan, network, layers);
    int first_patch = 0;
    for (const struct tile_layer *layer = layers; layer < layers + plan->layer_count; layer++) {
        write_patches(plan, layer, patches + first_patch);
        write_places(plan, layer, first_patch, places);
        first_patch += quads(1 + layer->input_count) * quads(layer->neuron_count);
        places += (1 + layer->input_count) * layer->neuron_count;
    }
}
