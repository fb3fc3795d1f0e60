/* The three products of a layer (forward, backward, gradient), each cut into blocks whose sums stay
 * in registers. Every size of block is compiled on its own, so no width of layer needs padding. */
#include "mlp/tuned/kernel.h"

#include "mlp/network.h"
#include "mlp/tuned/sigmoid.h"

#if ISA_VECTOR_BYTES == 64 || defined(__aarch64__)
enum { SUM_REGISTERS = 24 }; /* of 32 */
#else
enum { SUM_REGISTERS = 12 }; /* of 16 */
#endif

enum {
    /* A block of the forward or backward product is units by slices. */
    BLOCK_UNITS = 6,
    BLOCK_SLICES = SUM_REGISTERS / BLOCK_UNITS,
    /* A block of the gradient is neurons by columns: the bias, then a column for each input. */
    STRIP_NEURONS = SUM_REGISTERS / 4,
    MAX_BLOCK_COLUMNS = 8,
};

_Static_assert(GROUP_SLICES % BLOCK_SLICES == 0 && GROUP_SLICES % SIGMOID_BATCH == 0,
               "a tile is a whole number of blocks and batches");
_Static_assert((int)STRIP_NEURONS <= MAX_STRIP_NEURONS && (int)LANES <= MAX_LANES,
               "the scratch space is large enough");

/* Runs the statement with `constant` set to `variable`, which is from 1 to `limit`, at most 8. */
#define WITH_CONSTANT(constant, variable, limit, statement)    \
    do {                                                       \
        CONSTANT_CASE(constant, variable, limit, 1, statement) \
        CONSTANT_CASE(constant, variable, limit, 2, statement) \
        CONSTANT_CASE(constant, variable, limit, 3, statement) \
        CONSTANT_CASE(constant, variable, limit, 4, statement) \
        CONSTANT_CASE(constant, variable, limit, 5, statement) \
        CONSTANT_CASE(constant, variable, limit, 6, statement) \
        CONSTANT_CASE(constant, variable, limit, 7, statement) \
        CONSTANT_CASE(constant, variable, limit, 8, statement) \
    } while (0)
#define CONSTANT_CASE(constant, variable, limit, value, statement) \
    if ((value) <= (limit) && (variable) == (value)) {             \
        const int(constant) = value;                               \
        statement;                                                 \
    }

/* One layer's weights, and the values of a tile on both sides of them. */
struct layer {
    const float *weights;
    ptrdiff_t slices;
    int input_count, neuron_count;
    ptrdiff_t input_stride, neuron_stride;
    /* Activations on the way forward. On the way back, each gives way to its delta. */
    vector *inputs, *neurons;
};

/* The size of the next of as few blocks as possible, kept even so that the last is not tiny. */
INLINE int next_block(int remaining, int limit)
{
    return remaining <= limit ? remaining : remaining < 2 * limit ? (remaining + 1) / 2 : limit;
}

/* Adds to each sum its row of weights times the sources of its slice. */
INLINE void accumulate(vector sums[BLOCK_UNITS][BLOCK_SLICES], int units, const float *weights,
                       ptrdiff_t unit_step, ptrdiff_t source_step, const vector *sources,
                       ptrdiff_t source_stride, int source_count)
{
    for (int source = 0; source < source_count; source++, weights += source_step, sources++) {
        UNROLLED (unit, units) {
            UNROLLED (slice, BLOCK_SLICES)
                sums[unit][slice] += weights[unit * unit_step] * sources[slice * source_stride];
        }
    }
}

INLINE void forward_block(struct layer layer, int first, int units)
{
    const ptrdiff_t columns = layer.input_count + 1;
    const float *weights = layer.weights + first * columns;
    for (ptrdiff_t at = 0; at < layer.slices; at += BLOCK_SLICES) {
        vector sums[BLOCK_UNITS][BLOCK_SLICES];
        const vector *inputs = layer.inputs + at * layer.input_stride;
        UNROLLED (unit, units) {
            UNROLLED (slice, BLOCK_SLICES)
                sums[unit][slice] =
                    weights[unit * columns] +
                    weights[unit * columns + 1] * inputs[slice * layer.input_stride];
        }
        accumulate(sums, units, weights + 2, columns, 1, inputs + 1, layer.input_stride,
                   layer.input_count - 1);
        UNROLLED (slice, BLOCK_SLICES) {
            UNROLLED (unit, units)
                layer.neurons[(at + slice) * layer.neuron_stride + first + unit] =
                    sums[unit][slice];
        }
    }
}

static void forward_layer(const struct layer *layer)
{
    for (int first = 0, size = 0; first < layer->neuron_count; first += size) {
        size = next_block(layer->neuron_count - first, BLOCK_UNITS);
        WITH_CONSTANT(units, size, BLOCK_UNITS, forward_block(*layer, first, units));
    }
    vector *const end = layer->neurons + layer->slices * layer->neuron_stride;
    for (vector *batch = layer->neurons; batch < end; batch += SIGMOID_BATCH)
        sigmoid_batch(batch);
}

INLINE vector sigmoid_slope(vector activation)
{
    return activation - activation * activation;
}

INLINE void backward_block(struct layer layer, int first, int units)
{
    const ptrdiff_t columns = layer.input_count + 1;
    const float *weights = layer.weights + 1 + first;
    for (ptrdiff_t at = 0; at < layer.slices; at += BLOCK_SLICES) {
        vector sums[BLOCK_UNITS][BLOCK_SLICES];
        const vector *deltas = layer.neurons + at * layer.neuron_stride;
        UNROLLED (unit, units) {
            UNROLLED (slice, BLOCK_SLICES)
                sums[unit][slice] = weights[unit] * deltas[slice * layer.neuron_stride];
        }
        accumulate(sums, units, weights + columns, 1, columns, deltas + 1, layer.neuron_stride,
                   layer.neuron_count - 1);
        UNROLLED (slice, BLOCK_SLICES) {
            vector *inputs = layer.inputs + (at + slice) * layer.input_stride + first;
            UNROLLED (unit, units)
                inputs[unit] = sums[unit][slice] * sigmoid_slope(inputs[unit]);
        }
    }
}

static void backward_layer(const struct layer *layer)
{
    for (int first = 0, size = 0; first < layer->input_count; first += size) {
        size = next_block(layer->input_count - first, BLOCK_UNITS);
        WITH_CONSTANT(units, size, BLOCK_UNITS, backward_block(*layer, first, units));
    }
}

/* Sums delta times input over the tile, lane by lane. The bias is an input that is always 1. */
INLINE void gradient_block(struct layer layer, const vector *deltas, int neurons, int first,
                           int columns, vector *strip_sums)
{
    const vector one = splat(1);
    const vector *leading = first == 0 ? &one : layer.inputs + first - 1;
    const ptrdiff_t leading_stride = first == 0 ? 0 : layer.input_stride;
    const vector *others = layer.inputs + first;

    vector sums[STRIP_NEURONS][MAX_BLOCK_COLUMNS];
    UNROLLED (neuron, neurons) {
        UNROLLED (column, columns)
            sums[neuron][column] = splat(0);
    }
    for (ptrdiff_t at = 0; at < layer.slices; at++) {
        UNROLLED (column, columns) {
            const vector input = column == 0 ? leading[at * leading_stride]
                                             : others[at * layer.input_stride + column - 1];
            UNROLLED (neuron, neurons)
                sums[neuron][column] += deltas[at * layer.neuron_stride + neuron] * input;
        }
    }
    UNROLLED (neuron, neurons) {
        UNROLLED (column, columns)
            strip_sums[neuron * (layer.input_count + 1) + first + column] = sums[neuron][column];
    }
}

INLINE void gradient_strip(struct layer layer, int first_neuron, int neurons, vector *strip_sums)
{
    const int fitting = SUM_REGISTERS / neurons;
    const int limit = fitting < MAX_BLOCK_COLUMNS ? fitting : MAX_BLOCK_COLUMNS;
    const vector *deltas = layer.neurons + first_neuron;
    for (int first = 0, size = 0; first <= layer.input_count; first += size) {
        size = next_block(layer.input_count + 1 - first, limit);
        WITH_CONSTANT(columns, size, limit,
                      gradient_block(layer, deltas, neurons, first, columns, strip_sums));
    }
}

/* A lane has summed one row of each slice, few enough for a float. From here on, sums are double.
 */
static void add_across_lanes(vector *strip_sums, int count, double *gradient)
{
    UNROLLED (i, LANES - 1)
        strip_sums[count + i] = splat(0);
    for (int first = 0; first < count; first += LANES) {
        const vector sums = sum_lanes_of_each(strip_sums + first);
        for (int lane = 0; lane < LANES; lane++)
            gradient[first + lane] += sums[lane];
    }
}

static void add_layer_gradient(const struct layer *layer, vector *strip_sums, double *gradient)
{
    const int columns = layer->input_count + 1;
    for (int first = 0, size = 0; first < layer->neuron_count; first += size) {
        size = next_block(layer->neuron_count - first, STRIP_NEURONS);
        WITH_CONSTANT(neurons, size, STRIP_NEURONS,
                      gradient_strip(*layer, first, neurons, strip_sums));
        add_across_lanes(strip_sums, size * columns, gradient + (ptrdiff_t)first * columns);
    }
}

/* The rows that pad the last slices get a delta of zero, and so add nothing to any gradient. */
static void find_output_deltas(const struct layer *layer, const struct tile *tile)
{
    const vector *targets = (const vector *)tile->targets;
    vector *const outputs = layer->neurons;
    const ptrdiff_t stride = layer->neuron_stride;
    const ptrdiff_t count = layer->slices * stride;
    for (ptrdiff_t i = 0; i < count; i++)
        outputs[i] = (outputs[i] - targets[i]) * sigmoid_slope(outputs[i]);

    vector lanes;
    UNROLLED (lane, LANES)
        lanes[lane] = (float)lane;
    for (ptrdiff_t at = (ptrdiff_t)tile->rows / LANES; at < layer->slices; at++) {
        const vector_bits is_row =
            (vector_bits)(lanes < (float)((ptrdiff_t)tile->rows - at * LANES));
        for (ptrdiff_t i = at * stride; i < (at + 1) * stride; i++)
            outputs[i] = (vector)((vector_bits)outputs[i] & is_row);
    }
}

/* Describes every layer and takes the tile through it. Returns the last. */
static const struct layer *forward(const struct mlp_network *network, const float *weights,
                                   const struct tile *tile, struct layer *layers)
{
    const ptrdiff_t slices = (ptrdiff_t)(sliced_floats(tile->rows, 1, LANES) / LANES);
    vector *inputs = (vector *)tile->inputs; /* the first layer's are only read */
    vector *neurons = (vector *)tile->scratch;
    for (int i = 0;; i++) {
        layers[i] = (struct layer){
            .weights = weights,
            .slices = slices,
            .input_count = network->widths[i],
            .neuron_count = network->widths[i + 1],
            .input_stride = (ptrdiff_t)slice_stride(network->widths[i]),
            .neuron_stride = (ptrdiff_t)slice_stride(network->widths[i + 1]),
            .inputs = inputs,
            .neurons = neurons,
        };
        forward_layer(&layers[i]);
        if (i == network->layer_count - 1)
            return &layers[i];
        weights += mlp_layer_weights(network, i);
        inputs = neurons;
        neurons += slices * layers[i].neuron_stride;
    }
}

static const float *predict(const struct mlp_network *network, const float *weights,
                            const struct tile *tile)
{
    struct layer layers[MLP_MAX_LAYERS];
    return (const float *)forward(network, weights, tile, layers)->neurons;
}

static void add_gradient(const struct mlp_network *network, const float *weights,
                         const struct tile *tile, double *gradient)
{
    struct layer layers[MLP_MAX_LAYERS];
    const struct layer *output = forward(network, weights, tile, layers);
    vector *strip_sums = output->neurons + output->slices * output->neuron_stride;
    find_output_deltas(output, tile);
    for (const struct layer *layer = output; layer > layers; layer--) {
        add_layer_gradient(layer, strip_sums, gradient + (layer->weights - weights));
        backward_layer(layer);
    }
    add_layer_gradient(layers, strip_sums, gradient);
}

#define KERNEL_NAME(suffix) KERNEL_NAME_OF(suffix)
#define KERNEL_NAME_OF(suffix) mlp_kernel_##suffix

const struct mlp_kernel KERNEL_NAME(ISA_SUFFIX) = {LANES, predict, add_gradient};
