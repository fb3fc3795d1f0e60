/* Batch backpropagation as published: one row at a time, in scalar arithmetic. */
#ifndef MLP_PAPER_BACKPROPAGATION_H
#define MLP_PAPER_BACKPROPAGATION_H

#include "mlp/problem.h"

/* What one thread works in. */
struct paper_workspace {
    float *activations, *deltas; /* one for each neuron */
    float *block_gradient;       /* one for each weight */
    double *gradient;
};

/* Sets the workspace's gradient to the sum over the training rows from `first` to before `end`. */
void paper_sum_gradient(const struct mlp_problem *problem, const float *weights, size_t first,
                        size_t end, const struct paper_workspace *workspace);

#endif
