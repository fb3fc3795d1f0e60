#include "reference.h"

#include "common/random.h"
#include "support/unit.h"

#include <math.h>

static double *zeros(size_t count)
{
    double *values = calloc(count, sizeof *values);
    REQUIRE(values, "out of memory");
    return values;
}

/* Inputs and neurons are numbered together as units, layer by layer. */
static size_t count_units(const struct mlp_network *network)
{
    size_t units = (size_t)network->widths[0];
    for (int layer = 1; layer <= network->layer_count; layer++)
        units += (size_t)network->widths[layer];
    return units;
}

/* Fills the value of each unit, and the loss's derivative by the value of each output. */
static double forward(const struct mlp_problem *problem, const double *weights, size_t row,
                      double *values, double *derivatives)
{
    const int *widths = problem->network.widths;
    size_t unit = 0;
    for (; unit < (size_t)widths[0]; unit++)
        values[unit] = problem->training.inputs[row * (size_t)widths[0] + unit];
    for (int layer = 0; layer < problem->network.layer_count; layer++) {
        const double *below = values + unit - widths[layer];
        for (int neuron = 0; neuron < widths[layer + 1]; neuron++, weights += widths[layer] + 1) {
            double sum = weights[0];
            for (int i = 0; i < widths[layer]; i++)
                sum += weights[i + 1] * below[i];
            values[unit++] = 1 / (1 + exp(-sum));
        }
    }

    const size_t outputs = (size_t)widths[problem->network.layer_count];
    memset(derivatives, 0, unit * sizeof *derivatives);
    double loss = 0;
    for (size_t i = 0; i < outputs; i++) {
        const size_t output = unit - outputs + i;
        derivatives[output] = values[output] - problem->training.targets[row * outputs + i];
        loss += derivatives[output] * derivatives[output] / 2;
    }
    return loss;
}

static void backward(const struct mlp_network *network, const double *weights, const double *values,
                     double *derivatives, double *gradient)
{
    size_t unit = count_units(network);
    size_t weight = network->weight_count;
    for (int layer = network->layer_count - 1; layer >= 0; layer--) {
        const size_t inputs = (size_t)network->widths[layer];
        const size_t below = unit - (size_t)network->widths[layer + 1] - inputs;
        while (unit > below + inputs) {
            unit--;
            weight -= inputs + 1;
            const double delta = derivatives[unit] * values[unit] * (1 - values[unit]);
            gradient[weight] += delta;
            for (size_t i = 0; i < inputs; i++) {
                gradient[weight + 1 + i] += delta * values[below + i];
                derivatives[below + i] += delta * weights[weight + 1 + i];
            }
        }
    }
}

/* Adds the rows' gradients to `gradient` unless it is NULL. */
static double visit_rows(const struct mlp_problem *problem, const double *weights, double *gradient)
{
    const size_t units = count_units(&problem->network);
    double *values = zeros(2 * units);
    double loss = 0;
    for (size_t row = 0; row < problem->training.count; row++) {
        loss += forward(problem, weights, row, values, values + units);
        if (gradient)
            backward(&problem->network, weights, values, values + units, gradient);
    }
    free(values);
    return loss / (double)problem->training.count;
}

double reference_loss(const struct mlp_problem *problem, const double *weights)
{
    return visit_rows(problem, weights, NULL);
}

double *reference_initial_weights(const struct mlp_problem *problem)
{
    double *weights = zeros(problem->network.weight_count);
    for (size_t i = 0; i < problem->network.weight_count; i++)
        weights[i] = (ldexp(random_draw(problem->seed, 0, i), -31) - 1) * 1.2;
    return weights;
}

double *reference_train(const struct mlp_problem *problem, int epochs)
{
    const size_t count = problem->network.weight_count;
    double *weights = reference_initial_weights(problem);
    double *steps = zeros(count);
    for (int epoch = 0; epoch < epochs; epoch++) {
        double *gradient = zeros(count);
        (void)visit_rows(problem, weights, gradient);
        for (size_t i = 0; i < count; i++) {
            steps[i] = problem->momentum * steps[i] -
                       problem->learning_rate * gradient[i] / (double)problem->training.count;
            weights[i] += steps[i];
        }
        free(gradient);
    }
    free(steps);
    return weights;
}
