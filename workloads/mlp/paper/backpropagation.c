#include "mlp/paper/backpropagation.h"

#include "mlp/network.h"

#include <math.h>
#include <string.h>

/* Rows summed in float32 before the sum moves to a double. */
enum { BLOCK_ROWS = 128 };

/* Fills the activations, and returns those of the output layer. */
static const float *forward(const struct mlp_network *network, const float *weights,
                            const float *inputs, float *activations)
{
    for (int layer = 0; layer < network->layer_count; layer++) {
        const int input_count = network->widths[layer];
        const int neuron_count = network->widths[layer + 1];
        for (int neuron = 0; neuron < neuron_count; neuron++) {
            float sum = *weights++;
            for (int input = 0; input < input_count; input++)
                sum += *weights++ * inputs[input];
            activations[neuron] = 1 / (1 + expf(-sum));
        }
        inputs = activations;
        activations += neuron_count;
    }
    return inputs;
}

static void add_layer_gradient(const float *inputs, int input_count, const float *deltas,
                               int neuron_count, float *gradient)
{
    for (int neuron = 0; neuron < neuron_count; neuron++) {
        const float delta = deltas[neuron];
        *gradient++ += delta;
        for (int input = 0; input < input_count; input++)
            *gradient++ += delta * inputs[input];
    }
}

static void propagate_deltas(const float *weights, const float *inputs, int input_count,
                             const float *deltas, int neuron_count, float *input_deltas)
{
    const size_t stride = (size_t)input_count + 1;
    for (int input = 0; input < input_count; input++) {
        float sum = 0;
        for (int neuron = 0; neuron < neuron_count; neuron++)
            sum += weights[(size_t)neuron * stride + 1 + (size_t)input] * deltas[neuron];
        input_deltas[input] = sum * inputs[input] * (1 - inputs[input]);
    }
}

static void add_row_gradient(const struct mlp_problem *problem, const float *weights, size_t row,
                             const struct paper_workspace *workspace)
{
    const struct mlp_network *network = &problem->network;
    const int *widths = network->widths;
    const int output_count = widths[network->layer_count];
    const float *inputs = problem->training.inputs + row * (size_t)widths[0];
    const float *targets = problem->training.targets + row * (size_t)output_count;

    const float *activations = forward(network, weights, inputs, workspace->activations);
    float *deltas = workspace->deltas + (activations - workspace->activations);
    for (int i = 0; i < output_count; i++)
        deltas[i] = (activations[i] - targets[i]) * activations[i] * (1 - activations[i]);

    size_t first_weight = network->weight_count;
    for (int layer = network->layer_count - 1; layer > 0; layer--) {
        first_weight -= mlp_layer_weights(network, layer);
        activations -= widths[layer];
        add_layer_gradient(activations, widths[layer], deltas, widths[layer + 1],
                           workspace->block_gradient + first_weight);
        propagate_deltas(weights + first_weight, activations, widths[layer], deltas,
                         widths[layer + 1], deltas - widths[layer]);
        deltas -= widths[layer];
    }
    add_layer_gradient(inputs, widths[0], deltas, widths[1], workspace->block_gradient);
}

void paper_sum_gradient(const struct mlp_problem *problem, const float *weights, size_t first,
                        size_t end, const struct paper_workspace *workspace)
{
    const size_t weight_count = problem->network.weight_count;
    memset(workspace->gradient, 0, weight_count * sizeof *workspace->gradient);
    for (size_t block = first; block < end; block += BLOCK_ROWS) {
        memset(workspace->block_gradient, 0, weight_count * sizeof *workspace->block_gradient);
        for (size_t row = block; row < end && row < block + BLOCK_ROWS; row++)
            add_row_gradient(problem, weights, row, workspace);
        for (size_t i = 0; i < weight_count; i++)
            workspace->gradient[i] += workspace->block_gradient[i];
    }
}
