/* The shape of a network, and the weights that it starts from. */
#ifndef MLP_NETWORK_H
#define MLP_NETWORK_H

#include "mlp/problem.h"

#include <speedup/workload.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MLP_MAX_LAYERS = 256, MLP_MAX_WIDTH = 1 << 16, MLP_MAX_WEIGHTS = 1 << 28 };

/* Reads "12" or "32x16". The network points into `widths`, which has MLP_MAX_LAYERS + 1 places. */
bool mlp_network_parse(const char *hidden, int inputs, int outputs, int *widths,
                       struct mlp_network *network, struct speedup_error *error);

/* Of the layers that have weights. */
size_t mlp_network_neurons(const struct mlp_network *network);
int mlp_network_widest(const struct mlp_network *network);

static inline size_t mlp_layer_weights(const struct mlp_network *network, int layer)
{
    return ((size_t)network->widths[layer] + 1) * (size_t)network->widths[layer + 1];
}

void mlp_initial_weights(const struct mlp_problem *problem, float *weights);

#ifdef __cplusplus
}
#endif

#endif
