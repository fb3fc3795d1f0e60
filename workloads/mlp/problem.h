/* One training problem, as every implementation sees it. */
#ifndef MLP_PROBLEM_H
#define MLP_PROBLEM_H

#include <stddef.h>
#include <stdint.h>

/* Weights are stored layer by layer, neuron by neuron, bias first. */
struct mlp_network {
    int layer_count;   /* the layers that have weights: the hidden ones and the output */
    const int *widths; /* layer_count + 1 of them: inputs, hidden layers, outputs */
    size_t weight_count;
};

/* Row-major, scaled and ready to train on. */
struct mlp_rows {
    size_t count;
    const float *inputs;  /* count by widths[0] */
    const float *targets; /* count by widths[layer_count] */
};

struct mlp_problem {
    struct mlp_network network;
    struct mlp_rows training;
    float learning_rate, momentum;
    uint64_t seed;
};

#endif
