#include "mlp/score.h"

#include "base/error.h"
#include "mlp/network.h"
#include "mlp/paper/backpropagation.h"

#include <stdlib.h>

static size_t class_of(const float *outputs, size_t count)
{
    if (count == 1)
        return outputs[0] > 0.5F;
    size_t largest = 0;
    for (size_t i = 1; i < count; i++)
        largest = outputs[i] > outputs[largest] ? i : largest;
    return largest;
}

bool mlp_score(const struct mlp_network *network, const float *weights, const struct mlp_rows *rows,
               struct mlp_score *score, struct speedup_error *error)
{
    float *activations = calloc(mlp_network_neurons(network), sizeof *activations);
    if (!activations)
        return FAIL_NO_MEMORY(error);
    const size_t input_count = (size_t)network->widths[0];
    const size_t output_count = (size_t)network->widths[network->layer_count];
    double squared_error = 0;
    size_t correct = 0;
    for (size_t row = 0; row < rows->count; row++) {
        const float *targets = rows->targets + row * output_count;
        const float *outputs =
            paper_forward(network, weights, rows->inputs + row * input_count, activations);
        for (size_t i = 0; i < output_count; i++) {
            const double difference = (double)outputs[i] - targets[i];
            squared_error += difference * difference;
        }
        correct += class_of(outputs, output_count) == class_of(targets, output_count);
    }
    free(activations);
    score->mean_squared_error = squared_error / (double)(rows->count * output_count);
    score->accuracy = (double)correct / (double)rows->count;
    return true;
}
